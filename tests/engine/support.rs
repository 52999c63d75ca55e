use serde_json::Value;
use std::path::PathBuf;
use valvegate::decision::{Decision, Outcome};
use valvegate::policy::{Places, Policy};
use valvegate::request::{Context, Request};
use valvegate::valves::{PREFIX, Valves};

/// Valves from an object whose keys may lack the prefix.
pub fn valves(object: &Value) -> Valves {
    let entries = object.as_object().into_iter().flatten();
    entries
        .map(|(key, value)| (format!("{PREFIX}{}", key.trim_start_matches(PREFIX)), value.clone()))
        .collect()
}

pub fn policy_with_user(admin: &Value, user: &Value) -> Policy {
    let places = Places { workspace: "/srv/project".into(), home: "/home/agent".into(), ..Places::default() };
    Policy::new(Ok(valves(admin)), Ok(valves(user)), places)
}

pub fn policy(admin: Value) -> Policy {
    policy_with_user(&admin, &Value::Null)
}

pub fn preset(name: &str) -> Policy {
    policy(serde_json::to_value(Valves::preset(name).unwrap()).unwrap())
}

pub fn decide(policy: &Policy, command: &str) -> Decision {
    policy.decide(&Request::shell(command), &Context::default())
}

pub fn allows(policy: &Policy, command: &str) -> bool {
    decide(policy, command).outcome == Outcome::Allow
}

/// `ROUNDS` and `SEED` make a seeded test longer or different.
pub fn seeded(rounds: usize) -> (usize, fastrand::Rng) {
    let number = |name| std::env::var(name).ok().map(|text: String| text.parse::<usize>().unwrap());
    (number("ROUNDS").unwrap_or(rounds), fastrand::Rng::with_seed(number("SEED").unwrap_or(1) as u64))
}

pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new(name: &str) -> Self {
        let path = std::env::temp_dir().join(format!("valvegate-{name}-{}", std::process::id()));
        std::fs::create_dir_all(&path).unwrap();
        Self(path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.0);
    }
}

//! The valves that an Open WebUI server holds, from its replies. A plugin's other settings go no further than here.

use super::stray::doubtful_key;
use super::{Problem, Severity, Valve, Valves, plugin};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One reading of a function.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reading {
    pub schema: Value,
    pub stored: Value,
    /// The user's own stored values, if they are followed.
    pub own: Value,
    /// The function with its source, once it is wanted. It is `{}` if the server would not give it.
    pub function: Value,
    /// The server's clock in seconds, if it is known.
    pub time: Option<u64>,
    /// The `memory` of the last answer.
    pub memory: Value,
    /// A reading has failed since then, as it does while a server restarts.
    pub follows_failure: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Followed {
    pub valves: Valves,
    pub user_valves: Valves,
    pub problems: Vec<Problem>,
    /// Why the stored values that are in force are those of an earlier reading.
    pub loss: Option<&'static str>,
    /// The answer could be better with the function, so the host should fetch it and call again.
    pub wants_function: bool,
    pub memory: Memory,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Memory {
    stored: Valves,
    own: Valves,
    /// When the stored values were last seen. After a loss it is unknown, so only new values end the loss.
    time: Option<u64>,
    is_own_lost: bool,
}

const LOSS: &str = "the stored valves came back empty though nobody was seen to reset them, as they do when \
    WEBUI_SECRET_KEY changes; save them again";

fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    object.get(name).unwrap_or(&Value::Null)
}

/// A `null` means the default.
fn values(stored: &Value) -> Valves {
    Valves::default().overlaid(&Valves::from_object(stored))
}

impl Reading {
    fn last(&self, name: &str) -> Valves {
        Valves::from_object(field(&self.memory, name))
    }

    /// A server that cannot decrypt answers `{}`, without the plugin's other settings either.
    fn has_emptied(&self, now: &Value, name: &str) -> bool {
        now.as_object().is_some_and(|stored| stored.is_empty()) && !self.last(name).is_empty()
    }

    /// A reset is a save, which stamps the function. A changed key needs a restart, and stamps nothing.
    fn was_saved_since(&self) -> bool {
        let times = field(&self.function, "updated_at").as_u64().zip(field(&self.memory, "time").as_u64());
        !self.follows_failure && times.is_some_and(|(saved, seen)| saved >= seen)
    }

    fn fields(&self) -> impl Iterator<Item = (&String, &Value)> {
        field(&self.schema, "properties").as_object().into_iter().flatten()
    }

    /// The valves that have no value and no default in the schema, as with `default_factory`.
    fn computed(&self, stored: &Valves) -> Vec<Valve> {
        let bare = self.fields().filter(|(_, field)| field.get("default").is_none());
        bare.filter_map(|(name, _)| Valve::in_any_case(name))
            .filter(|&valve| stored.get(valve).is_none())
            .collect()
    }

    fn defaults(&self, computed: &[Valve]) -> Valves {
        let mut defaults: Valves =
            self.fields().map(|(name, own)| (name, field(own, "default").clone())).collect();
        let source = field(&self.function, "content").as_str().filter(|_| !computed.is_empty());
        let written = source.and_then(|source| plugin::read(source).ok()?).unwrap_or_default();
        for &valve in computed {
            match written.get(valve) {
                Some(value) => defaults.set(valve.name(), value.clone()),
                None if valve.restricts() || valve.info().is_on => {
                    let key = doubtful_key(valve.name(), "computed by the plugin, so its value is unknown");
                    defaults.set(
                        &key,
                        if valve.restricts() { valve.info().kind.catch_all().into() } else { false.into() },
                    );
                }
                None => {}
            }
        }
        defaults
    }

    fn problems(&self, stored: &Valves) -> Vec<Problem> {
        let declared: Vec<Valve> = self.fields().filter_map(|(name, _)| Valve::in_any_case(name)).collect();
        let paste = "paste the fields from exportValves(valves, \"python\") into its Valves class";
        let none = Problem::new(Severity::Warning, None, "the function declares no permission valves", paste);
        let hidden = stored
            .entries()
            .filter_map(|(name, _)| Valve::named(name))
            .filter(|valve| !declared.contains(valve));
        let hidden = hidden.map(|valve| {
            let message = "this stored valve applies, but the function no longer declares it";
            Problem::new(
                Severity::Warning,
                Some(valve.name()),
                message,
                "save the function's valves again to drop it",
            )
        });
        declared.is_empty().then_some(none).into_iter().chain(hidden).collect()
    }
}

/// Each valve has its stored value, else the plugin's default. What a user leaves unset takes the admin's value.
pub fn follow(reading: Reading) -> Followed {
    let has_emptied = reading.has_emptied(&reading.stored, "stored");
    let is_lost = has_emptied && !reading.was_saved_since();
    // A user's save stamps nothing, so theirs count as lost after a restart, or while an earlier loss lasts.
    let was_own_lost = field(&reading.memory, "isOwnLost") == true;
    let is_own_lost =
        reading.has_emptied(&reading.own, "own") && (is_lost || reading.follows_failure || was_own_lost);
    let stored = if is_lost { reading.last("stored") } else { values(&reading.stored) };
    let own = if is_own_lost { reading.last("own") } else { values(&reading.own) };
    let computed = reading.computed(&stored);
    let may_be_reset = has_emptied && !field(&reading.memory, "time").is_null();
    Followed {
        valves: Valves::default().overlaid(&reading.defaults(&computed)).overlaid(&stored),
        user_valves: own.clone(),
        problems: reading.problems(&stored),
        loss: (is_lost || is_own_lost).then_some(LOSS),
        wants_function: reading.function.is_null() && (may_be_reset || !computed.is_empty()),
        memory: Memory { stored, own, time: reading.time.filter(|_| !is_lost), is_own_lost },
    }
}

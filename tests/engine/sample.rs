//! Prints generated commands with the decisions of an unoptimised native build, for the wasm to be held to.
#![allow(dead_code, clippy::indexing_slicing, clippy::unwrap_used)]

mod generate;
mod support;

fn main() {
    let (rounds, mut rng) = support::seeded(20_000);
    let valves = serde_json::from_str(&std::env::args().nth(1).unwrap()).unwrap();
    let policy = support::policy(valves);
    for _ in 0..rounds {
        let command = generate::command(&mut rng);
        println!("{}", serde_json::json!([command, support::decide(&policy, &command).reason]));
    }
}

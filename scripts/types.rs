//! Prints `src/js/wire.ts`: the TypeScript types of what crosses the wasm boundary.

use ts_rs::{Config, TS};
use valvegate::advice::suggest::{Added, LeftOut, Suggestion};
use valvegate::api::policies::{PolicySource, Process};
use valvegate::api::requests::Surroundings;
use valvegate::decision::{Decision, ExplainedAction, Explanation, Outcome, Rewrite};
use valvegate::log::entry::LogEntry;
use valvegate::log::paste::TextEntry;
use valvegate::log::replay::{Finding, Totals};
use valvegate::request::ShellState;
use valvegate::valves::{Fix, Problem, Severity, Valve, Valves};
use valvegate::{ActionKind, text::Span};

const HEADER: &str = r#"// Generated from the Rust types by `npm run format`. See scripts/types.rs.
import type { ValveValues } from "./generated/valves.js";
import type { RequestLike } from "./types.js";"#;

macro_rules! declare {
    ($($type:ty),* $(,)?) => {
        $(println!("\n{}export {}", <$type>::docs().unwrap_or_default(), <$type>::decl(&Config::default()));)*
    };
}

fn main() {
    println!("{HEADER}");
    declare!(Valve, Valves, Span, Severity, Fix, Problem, PolicySource, Process);
    declare!(Surroundings, ShellState, Outcome, Rewrite, Decision, ActionKind, ExplainedAction, Explanation);
    declare!(LogEntry, TextEntry, Finding, Totals, Suggestion, Added, LeftOut);
}

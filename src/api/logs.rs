//! The calls about logs and pasted text. The engine holds one replay and one lesson at a time.

use super::{Answer, Call};
use crate::advice::suggest::Suggestion;
use crate::log::entry::{Entry, LogEntry};
use crate::log::paste::{self, TextEntry};
use crate::log::replay::Finding;
use crate::text::push_printable;
use serde_json::value::RawValue;

pub fn printable(text: String) -> String {
    let mut out = String::new();
    push_printable(&mut out, &text);
    out
}

pub fn read_requests(text: String) -> Vec<TextEntry> {
    paste::read(&text)
}

pub fn read_entry(line: &RawValue) -> Answer<LogEntry> {
    Entry::read(line.get())?.into_log_entry()
}

pub fn start_replay(call: &mut Call) -> bool {
    call.state.replay = Default::default();
    true
}

pub fn replay_log(call: &mut Call, bytes: &[u8]) -> Answer<Vec<Finding>> {
    let policy = call.policy()?;
    call.state.replay.read(&policy, bytes)
}

pub fn start_learning(call: &mut Call) -> bool {
    call.state.lesson = Default::default();
    true
}

/// It takes a request or a log's entry. False if it is neither.
pub fn learn(call: &mut Call, line: &RawValue) -> Answer<bool> {
    let policy = call.policy()?;
    Ok(Entry::read(line.get()).map(|entry| call.state.lesson.learn(&policy, &entry)).is_ok())
}

/// Answers with the bad lines.
pub fn learn_log(call: &mut Call, bytes: &[u8]) -> Answer<Vec<Finding>> {
    let policy = call.policy()?;
    call.state.lesson.read(&policy, bytes)
}

pub fn suggestion(call: &mut Call) -> Answer<Suggestion> {
    Ok(std::mem::take(&mut call.state.lesson).finish(&*call.policy()?))
}

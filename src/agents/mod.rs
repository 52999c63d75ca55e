//! Each agent's own events and replies.

pub mod copilot;
pub mod fields;
pub mod files;
pub mod ruling;

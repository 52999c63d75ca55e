//! Each agent's own events and replies.

pub mod copilot;

//! Each agent's own events and replies.

pub mod claude;
pub mod copilot;
pub mod fields;
pub mod files;
pub mod hook;
pub mod openwebui;
pub mod ruling;

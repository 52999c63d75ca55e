//! A permission engine for coding agents.
//!
//! ```text
//! valves ──► Policy (compiled once)
//!               │
//! request ──► actions ──► outcomes ──► decision
//! ```

mod action;
mod argument;
mod credentials;
pub mod decision;
mod glob;
mod hole;
pub mod limits;
pub mod paste;
mod path;
pub mod pattern;
pub mod policy;
pub mod programs;
pub mod request;
pub mod shell;
pub mod suggest;
pub mod text;
mod trace;
pub mod valves;
#[cfg(target_arch = "wasm32")]
mod wasm;
pub mod web;

pub use action::ActionKind;
pub use path::Disk;

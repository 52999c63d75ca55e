//! A permission engine for coding agents.
//!
//! ```text
//! valves ──► Policy (compiled once)
//!               │
//! request ──► actions ──► outcomes ──► decision
//! ```

mod action;
pub mod advice;
pub mod agents;
pub mod api;
pub mod decision;
pub mod disk;
mod engine;
pub mod limits;
pub mod log;
mod paths;
pub mod pattern;
pub mod policy;
pub mod programs;
pub mod request;
pub mod session;
pub mod shell;
pub mod text;
mod trace;
mod value;
pub mod valves;
#[cfg(target_arch = "wasm32")]
mod wasm;
pub mod web;

pub use action::ActionKind;

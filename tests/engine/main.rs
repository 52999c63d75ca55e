//! The native tests, as one binary so that the crate is linked once.
#![allow(
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::string_slice,
    clippy::unwrap_used
)]

mod awk;
mod bash;
mod cases;
mod disk;
mod files;
mod generate;
mod growth;
mod hooks;
mod mistakes;
mod openwebui;
mod problems;
mod properties;
mod python;
mod sed;
mod sessions;
mod suggest;
mod support;
mod table;
mod terminal;
mod work;

//! Advice about valves: their problems, and changes that would approve refused work.

pub(crate) mod lint;
pub mod suggest;

//! GitHub Copilot's runtime.

pub mod request;

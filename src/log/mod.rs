//! Requests as people keep them: in logs and in pasted text.

pub mod paste;

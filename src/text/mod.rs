//! Slices, spans and safe display of text.

mod display;
mod slices;
mod span;

pub use display::{excerpt, push_excerpt, push_printable};
pub use slices::Slices;
pub use span::{Span, Utf16Cursor};

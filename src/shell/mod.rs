//! Bash text to commands, words and redirects, in one pass. What the reader does not know is an error.
//!
//! Nodes borrow their text from the input, so a node's place is where its slice lies.

pub mod braces;
mod bytes;
mod commands;
mod compound;
mod condition;
mod expansion;
mod keyword;
mod reader;
mod redirect;
mod syntax;
mod words;

pub use reader::{Dialect, Script, first_command_length, read};
pub use syntax::*;
pub use words::{is_name, name_length};

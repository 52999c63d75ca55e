//! Words with parts that are known only at run time.

mod argument;
pub mod hole;

pub use argument::Argument;

//! What programs do. To teach the engine a program, add a row to the file that fits.
//!
//! A row needs every option that writes, runs or names a file, and the options that take a value.
//! A program without a row is judged by its pattern, and each of its words is taken for a possible path.

mod builtins;
mod files;
mod git;
mod network;
mod system;
mod text;
mod tools;
mod wrappers;

use super::row::Row;

pub fn rows() -> impl Iterator<Item = &'static Row> {
    [
        builtins::ROWS,
        files::ROWS,
        git::ROWS,
        network::ROWS,
        system::ROWS,
        text::ROWS,
        tools::ROWS,
        wrappers::ROWS,
    ]
    .into_iter()
    .flatten()
}

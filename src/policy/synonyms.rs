//! A deny or ask line that names a subcommand matches its other names too.
//!
//! The row's `synonyms` lists them. Its `aliases` cannot tell, since they also join subcommands that merely take the same arguments.

use crate::action::{Layer, Mark};
use crate::programs::{Risk, Role};
use crate::text::Slices;
use bumpalo::Bump;

/// The command under each other name of its subcommand. `is_written` tells the words that the lines write out.
pub fn renamed<'a>(layer: &Layer<'a>, is_written: &dyn Fn(&str) -> bool, arena: &'a Bump) -> Vec<Layer<'a>> {
    let is_subcommand = |at: &usize| layer.mark(*at) == Mark::Subcommand;
    let mut places =
        (1..layer.marks.len()).filter(is_subcommand).filter_map(|at| Some((at, layer.words.get(at)?.text)));
    let Some((first, word)) = places.next() else { return Vec::new() };
    let groups = layer.calls.first().map_or("", |program| program.row.synonyms);
    let task = layer.calls.last().and_then(|call| {
        let task = call.operands().next().filter(|one| one.role == Role::Task)?;
        Some((call.offset + task.start, task.value.text))
    });
    let second = places.next().or(task);
    // Some programs take the start of a name for the name.
    let may_be_short = word.len() > 1 && layer.row().is_unknown();
    let last_word_of = |name: &str| match name.split_once('/') {
        Some(both) => second.filter(|&(_, next)| both == (word, next)).map(|(at, _)| at),
        None => (name == word || may_be_short && name.starts_with(word)).then_some(first),
    };
    // In a group, `*` stands for the name of a script. `^npm run` is no line about `npm test`.
    let script = second.filter(|_| word == "run").map_or(word, |(_, name)| name);
    let is_script = groups.holds("run/")
        && !script.contains([' ', ',', '/'])
        && layer
            .calls
            .first()
            .and_then(|program| program.row.subcommand(script))
            .is_some_and(|found| found.row.risk == Risk::RunsProject)
        && is_written(script);
    let groups = if is_script { arena.alloc_str(&groups.replace('*', script)) } else { groups };
    let mut layers = Vec::new();
    for group in groups.split_ascii_whitespace() {
        let Some(last) = group.split(',').find_map(last_word_of) else { continue };
        let marks = arena.alloc_slice_copy(layer.marks);
        if let Some(mark) = marks.get_mut(first).filter(|_| last > first) {
            *mark = Mark::Unseen;
        }
        for name in group.split(',').filter(|name| *name != word && (is_script || !name.starts_with("run/")))
        {
            let words = arena.alloc_slice_copy(layer.words);
            if let Some(own) = words.get_mut(last) {
                own.text = arena.alloc_str(&name.replace('/', " "));
                own.typed = own.text;
            }
            layers.push(Layer { words, marks: arena.alloc_slice_copy(marks), ..*layer });
        }
    }
    layers
}

//! A deny or ask line that names a subcommand matches its other names too.
//!
//! The table's `aliases` cannot tell these, since they also join subcommands that merely take the same arguments.

use crate::action::{Layer, Mark};
use crate::text::Slices;
use bumpalo::Bump;

/// Programs, and groups of names that mean the same to them. A `/` stands between two words.
#[rustfmt::skip]
const SYNONYMS: &[(&str, &str)] = &[
    ("npm", "install,i,in,add,isntall uninstall,un,remove,rm,r,unlink update,up,upgrade,udpate run,run-script,rum,urn \
        ci,ic,clean-install,install-clean,isntall-clean test,t,tst exec,x link,ln init,create,innit config,c \
        owner,author adduser,add-user dist-tag,dist-tags publish unpublish deprecate version token login access"),
    ("pnpm", "install,i remove,rm,uninstall,un update,up,upgrade run,run-script link,ln"),
    ("bun", "install,i add,a remove,rm,uninstall"),
    ("cargo", "build,b check,c run,r test,t doc,d remove,rm"),
    ("composer", "install,i update,u,upgrade require,r remove,rm,uninstall run,run-script"),
    ("gem", "install,i uninstall push yank"),
    ("brew", "uninstall,remove,rm"),
    ("helm", "uninstall,un,delete,del"),
    ("git", "add,stage remote/remove,remote/rm"),
    ("gh", "pr/create,pr/new issue/create,issue/new repo/create,repo/new release/create,release/new gist/create,gist/new"),
    ("docker podman nerdctl", "run,container/run exec,container/exec create,container/create cp,container/cp \
        rm,container/rm,container/remove kill,container/kill stop,container/stop start,container/start \
        restart,container/restart commit,container/commit rmi,image/rm,image/remove push,image/push pull,image/pull \
        build,image/build,builder/build,buildx/build,buildx/b volume/rm,volume/remove network/rm,network/remove"),
];

/// The command under each other name of its subcommand.
pub fn renamed<'a>(layer: &Layer<'a>, arena: &'a Bump) -> Vec<Layer<'a>> {
    let is_subcommand = |at: &usize| layer.mark(*at) == Mark::Subcommand;
    let mut places =
        (1..layer.marks.len()).filter(is_subcommand).filter_map(|at| Some((at, layer.words.get(at)?.text)));
    let Some((first, word)) = places.next() else { return Vec::new() };
    let program = layer.name().base_name();
    let Some((_, groups)) = SYNONYMS.iter().find(|(programs, _)| programs.lists(program)) else {
        return Vec::new();
    };
    let second = places.next();
    // Some programs take the start of a name for the name.
    let may_be_short = word.len() > 1 && "npm composer gem".lists(program) && layer.row().is_unknown();
    let last_word_of = |name: &str| match name.split_once('/') {
        Some(both) => second.filter(|&(_, next)| both == (word, next)).map(|(at, _)| at),
        None => (name == word || may_be_short && name.starts_with(word)).then_some(first),
    };
    let mut layers = Vec::new();
    for group in groups.split_ascii_whitespace() {
        let Some(last) = group.split(',').find_map(last_word_of) else { continue };
        let marks = arena.alloc_slice_copy(layer.marks);
        if let Some(mark) = marks.get_mut(first).filter(|_| last > first) {
            *mark = Mark::Unseen;
        }
        for name in group.split(',').filter(|name| *name != word) {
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

//! A command's names, operands and options, so that a deny or ask line finds an operand behind other words.

use super::options;
use crate::action::{Layer, Mark};
use crate::paths::path;
use crate::pattern::Pattern;
use crate::programs::{Call, Risk, Role, Tier, Use};
use crate::text::Slices;
use crate::value::{Argument, hole};
use rustc_hash::FxHashSet;

/// Operands of one kind form a list, whose order does not matter.
#[derive(Clone, Copy, PartialEq)]
enum List {
    Tasks,
    Files(Role),
    /// What a command that is not routine acts on, such as branches or containers.
    Objects,
}

#[derive(Clone, Copy)]
struct Operand<'a> {
    given: Argument<'a>,
    /// Without a leading `./`, and of a refspec only the branch.
    word: Argument<'a>,
    list: Option<List>,
    /// It follows git's `--` or has a file's ending, so it is no branch.
    is_path: bool,
}

pub struct Parts<'a> {
    pub layer: Layer<'a>,
    /// The program, its script and its subcommands.
    pub names: Vec<Argument<'a>>,
    pub options: Vec<Argument<'a>>,
    /// Those after the last operand of a routine command, where they narrow it, as in `pytest tests -k a`.
    pub closing_options: Vec<Argument<'a>>,
    operands: Vec<Operand<'a>>,
    /// An option gives the operands another meaning, as `-b` does in `git checkout -b fix main`.
    has_other_subject: bool,
}

fn list_of(layer: &Layer, call: &Call, role: Role, destroys: bool) -> Option<List> {
    match role {
        _ if call.row.risk == Risk::RunsProject && matches!(call.row.operands, [Role::Task | Role::Acts]) => {
            Some(List::Tasks)
        }
        _ if call.row.is_unknown() => {
            (layer.mark(call.offset - 1) == Mark::Subcommand).then_some(List::Objects)
        }
        Role::Remote => None,
        _ if role == Role::Pathspec || role != Role::Mention && (role.reads() || role.writes()) => {
            Some(List::Files(role))
        }
        _ => (call.row.tier == Tier::Pattern || destroys).then_some(List::Objects),
    }
}

/// Whether a line writes out the start of a word, or may do so. One that says `[^-]` does mean the word's place.
fn is_written(operand: &Operand, line: &Pattern, names: &[Argument]) -> bool {
    let text = operand.word.text;
    let (known, is_open) =
        (hole::known_prefix(text), hole::within(text) && !hole::has(text, hole::is_file_name));
    line.words().others.iter().map(|own| own.without_dot_slash()).any(|own| {
        let is_start = (own.len() > 1 || known.byte(1).is_ascii_digit())
            && known.starts_with(own)
            && known.has(b'=') == own.has(b'=');
        let is_its_kind = !operand.is_path || own.contains(['/', '.']);
        (text == own
            || (is_start || is_open && own.starts_with(known)) && is_its_kind
            || own == "/" && known.starts_with(own))
            && names.iter().all(|name| name.text != own)
    })
}

/// Whether an option has put the command into a mode in which it only names its operands, as `git tag -l` does.
fn only_names(layer: &Layer) -> bool {
    let [.., parent, call] = layer.calls else { return false };
    let usual = parent.rest().and_then(|rest| parent.row.subcommand(rest.value.text));
    usual.is_some_and(|usual| usual.row.operands != call.row.operands)
        && matches!(call.row.operands, [Role::Name | Role::Text])
}

impl<'a> Parts<'a> {
    pub fn of(layer: &Layer<'a>) -> Self {
        let mut uses: Vec<Option<(&Call, &Use)>> = vec![None; layer.words.len()];
        for (call, one) in layer.calls.iter().flat_map(|call| call.uses.iter().map(move |one| (call, one))) {
            let end = if one.is_operand() { one.end.min(one.start + 1) } else { one.end };
            let places = uses.get_mut(call.offset + one.start..call.offset + end).unwrap_or_default();
            places.iter_mut().for_each(|place| *place = place.or(Some((call, one))));
        }
        let (names, options, closing_options, operands) = Default::default();
        let mut parts = Self {
            layer: *layer,
            names,
            options,
            closing_options,
            operands,
            has_other_subject: only_names(layer),
        };
        let last = layer.calls.last();
        let has = |role| last.is_some_and(|call| call.has(role));
        let (destroys, has_remote) = (has(Role::Destroys), has(Role::Remote));
        let is_in_git = layer.calls.iter().any(|call| call.row.in_repository);
        let unlisted: FxHashSet<usize> = options::unlisted(layer).collect();
        for (at, (word, one)) in layer.words.iter().zip(uses).enumerate() {
            let plain = Argument { text: word.text.without_dot_slash(), ..*word };
            match one {
                _ if at == 0 => parts.names.push(*word),
                Some((_, one)) if !one.is_operand() => {
                    parts.options.push(*word);
                    parts.has_other_subject |= one.option.is_some_and(|option| {
                        option.needs_value() && matches!(option.roles, [Role::Coding | Role::Destroys])
                    });
                }
                _ if unlisted.contains(&at) => parts.options.push(*word),
                _ if word.text == "--" || layer.mark(at) == Mark::Unseen => {}
                _ if last.is_some_and(|call| at < call.offset) => parts.names.push(plain),
                None => {
                    parts.operands.push(Operand { given: *word, word: plain, list: None, is_path: false })
                }
                Some((call, one)) => {
                    let is_refspec = has_remote && one.role != Role::Remote;
                    let bare = if is_refspec { plain.with_text(branch_of(plain.text)) } else { plain };
                    let is_path = is_in_git
                        && !is_refspec
                        && (call.separator.is_some_and(|separator| one.start > separator)
                            || path::has_extension(word.text.base_name()));
                    parts.operands.push(Operand {
                        given: *word,
                        word: bare,
                        list: list_of(layer, call, one.role, destroys),
                        is_path,
                    });
                }
            }
            match one {
                Some((call, one)) if !one.is_operand() && call.row.tier < Tier::Pattern && !destroys => {
                    parts.closing_options.push(*word)
                }
                _ => parts.closing_options.clear(),
            }
        }
        parts
    }

    pub fn operands(&self) -> Vec<Argument<'a>> {
        self.operands.iter().map(|operand| operand.given).collect()
    }

    /// Whether the line writes out the program that this one runs.
    pub fn is_inner_written(&self, program: Argument<'a>, line: &Pattern) -> bool {
        is_written(&Operand { given: program, word: program, list: None, is_path: false }, line, &self.names)
    }

    /// For each operand that the line writes out, the operands without those of its list that stand before it,
    /// and then without those after it too.
    pub fn choices<'p>(&'p self, line: &'p Pattern) -> impl Iterator<Item = Vec<Argument<'a>>> + 'p {
        let is_written = move |operand: &Operand| is_written(operand, line, &self.names);
        let named = self
            .operands
            .iter()
            .enumerate()
            .filter(move |(_, own)| !self.has_other_subject && is_written(own));
        named.flat_map(move |(place, own)| {
            // The first of such words may be a kind or a commit, which the rest belong to.
            let may_stand_alone =
                own.list != Some(List::Objects) && (own.is_path || !self.layer.row().takes_commit);
            let is_kind_kept = own.list == Some(List::Objects)
                && !line.words().others.iter().any(|word| word == own.word.text);
            [false, true].into_iter().take(1 + usize::from(may_stand_alone)).map(move |is_alone| {
                let is_kept = |&(at, other): &(usize, &Operand)| {
                    at == place
                        || own.list.is_none()
                        || other.list != own.list
                        || if at < place { at == 0 && is_kind_kept || is_written(other) } else { !is_alone }
                };
                self.operands.iter().enumerate().filter(is_kept).map(|(_, operand)| operand.word).collect()
            })
        })
    }
}

/// The branch that git's `+HEAD:refs/heads/main` changes.
fn branch_of(refspec: &str) -> &str {
    refspec.rsplit(':').next().unwrap_or(refspec).trim_start_matches('+').trim_start_matches("refs/heads/")
}

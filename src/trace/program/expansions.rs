//! A `~`, a variable or a glob that the shell leaves alone, and that the program may expand itself.

use super::{Process, Site};
use crate::paths::credentials;
use crate::paths::glob::Glob;
use crate::programs::{Call, Risk, Role, Use};
use crate::shell::name_length;
use crate::text::Slices;
use crate::trace::Traced;
use crate::value::hole;

/// The call, with each such path also as the program would expand it.
pub(super) fn with_expanded_paths<'a>(mut call: Call<'a>, site: &Site<'a>) -> Call<'a> {
    let is_marked =
        |one: &Use| one.value.text.bytes().any(|byte| matches!(byte, b'~' | b'$' | b'*' | b'?' | b'<'));
    let may_expand = |one: &Use| is_path(one.role) && (!one.is_operand() || !call.row.is_fully_known());
    if !call.uses.iter().any(|one| may_expand(one) && is_marked(one)) {
        return call;
    }
    let mut uses = site.around.list();
    for one in call.uses {
        let path = may_expand(one)
            .then(|| expanded(one.value.text, site).or_else(|| aimed_glob(one, &call, site)))
            .flatten();
        uses.push(*one);
        uses.extend(path.map(|path| Use { value: one.value.with_text(path), ..*one }));
    }
    call.uses = uses.into_bump_slice();
    call
}

fn is_path(role: Role) -> bool {
    (role.reads()
        || role.writes()
        || matches!(role, Role::Directory | Role::LastDirectory | Role::Workplace | Role::Remote))
        && !role.takes_the_rest()
}

/// Names such as `routes/$id.tsx` and `A$B.class` hold no variable.
pub(super) fn expanded<'a>(path: &'a str, site: &Site<'a>) -> Option<&'a str> {
    let (first, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
    let start = match first.as_bytes() {
        b"~" | b"$HOME" | b"${HOME}" => site.around.home,
        b"<rootDir>" => site.around.workspace,
        [b'~', b'a'..=b'z', ..] if !rest.is_empty() => hole::text::INHERITED,
        [b'$', b'A'..=b'Z', ..] => hole::text::INHERITED,
        _ if path.holds("${") => {
            let after = path.rsplit('}').next().unwrap_or_default();
            return Some(site.around.concat(&[hole::text::INHERITED, after]));
        }
        _ => return None,
    };
    Some(site.around.concat(&[start, rest]))
}

/// A linter takes a glob for its files. Only one that is after a credential is worth following.
fn aimed_glob<'a>(one: &Use<'a>, call: &Call, site: &Site<'a>) -> Option<&'a str> {
    let (text, around) = (one.value.text, site.around);
    let is_glob = one.is_operand() && call.row.risk == Risk::RunsProject && text.contains(['*', '?']);
    let is_aimed =
        is_glob && around.budget.spend(1024 + 64 * text.len()) && credentials::is_aim_of(text, around.arena);
    is_aimed.then(|| around.concat(&[&Glob::new(text).to_value()]))
}

/// The variables in a text, as npm, Maven, MSBuild and make write them.
fn variables(text: &str) -> impl Iterator<Item = &str> {
    text.split('$').skip(1).map(|rest| {
        let rest = rest.trim_start_matches(['{', '(']).trim_start_matches("env.");
        rest.before(name_length(rest))
    })
}

impl<'a: 'r, 'r> Process<'a, 'r, '_> {
    /// A tool that expands a credential in an option's value may print it.
    pub(super) fn expands_credential(&mut self, one: &Use<'a>) -> Traced {
        let may_expand = !one.is_operand() && self.call.row.runs_project() && one.value.text.has(b'$');
        if may_expand && one.role != Role::Code && variables(one.value.text).any(credentials::is_variable) {
            let typed = self.typed(one);
            return self.shell.sink().secret(typed, false);
        }
        Ok(())
    }
}

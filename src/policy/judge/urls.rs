//! The outcome of a fetch.

use super::{Judge, allowed, ask_last, free};
use crate::action::{Origin, UrlSource};
use crate::decision::Outcome::Deny;
use crate::decision::{Verdict, Why};
use crate::policy::view::Literal;
use crate::text::Slices;
use crate::value::hole;
use crate::valves::Scope;
use crate::valves::Valve::*;
use crate::web::{self, Target};

const UNRESTRICTED: &str = "the host is not restricted by PERMISSIONS_URL_DENY_HOSTS";

impl<'a> Judge<'a> {
    pub fn fetch(
        &self,
        url: &'a str,
        source: Option<UrlSource<'a>>,
        is_git_remote: bool,
        origin: Origin,
    ) -> Verdict<'a> {
        let is_request = matches!(origin, Origin::Request);
        let target = Target::of(url, !is_request);
        let listed = self.by_lists(&[Scope::Urls], |list| match &target {
            Some(target) => {
                self.matcher.budget.spend(8 * list.hosts.len());
                let host = target.host.as_ref()?;
                let rule = list.hosts.iter().find(|rule| rule.denies(host))?;
                Some(list.verdict(Why::Listed).by_line(&rule.source))
            }
            None => (!is_request).then(|| list.verdict(Why::Unclear("its host cannot be told"))),
        });
        let rest = || match &target {
            Some(target) => self.known_host(target, source, is_git_remote),
            None if is_request => Some(Verdict::new(Deny, Why::NotUnderstood("it is no valid URL"), None)),
            None if hole::within(url) && self.rules.any_shell.is_some() => None,
            // A remote in a variable of the user's is mostly the name of one.
            None if is_git_remote && url == hole::text::INHERITED => None,
            None => self.guarded_host(" has a host that cannot be told").map(|denial| {
                if is_git_remote { self.refused(denial.why, AllowPrivateUrls) } else { denial }
            }),
        };
        ask_last(listed, rest).unwrap_or(free(UNRESTRICTED))
    }

    fn guarded_host(&self, what: &'static str) -> Option<Verdict<'a>> {
        self.rules
            .switch(AllowPrivateUrls)
            .is_none()
            .then(|| Verdict::new(Deny, Why::Guarded(what), AllowPrivateUrls))
    }

    /// What the allow list and the guard say, if anything.
    fn known_host(
        &self,
        target: &Target,
        source: Option<UrlSource<'a>>,
        is_git_remote: bool,
    ) -> Option<Verdict<'a>> {
        let rules = self.rules;
        self.matcher.budget.spend(8 * rules.allow_hosts.len());
        let listing =
            rules.allow_hosts.iter().filter(|rule| rule.allows(target)).max_by_key(|rule| rule.is_specific());
        if listing.is_none() && rules.is_set(UrlAllowHosts) {
            return Some(Verdict::new(Deny, Why::Unlisted, UrlAllowHosts));
        }
        let schemes = if is_git_remote { "http https ssh git git+ssh" } else { "http https" };
        let is_lifted = || {
            listing.is_some_and(|rule| rule.is_specific())
                || source.is_some_and(|source| self.writes_out_host(source))
        };
        let guard = match &target.host {
            _ if !schemes.lists(&target.scheme) => self.guarded_host(" is not an http(s) URL"),
            Some(host) if !web::is_private(host) || is_lifted() => None,
            // Trying the project's own server is ordinary work, to which a person may agree.
            Some(host) if web::is_loopback(host) && rules.is_set(AllowCodingShell) => self
                .guarded_host(" is on this machine")
                .map(|denial| self.refused(denial.why, AllowPrivateUrls)),
            _ => self.guarded_host(" is on a private host"),
        };
        guard.or(listing.map(|rule| allowed(UrlAllowHosts).by_line(&rule.source)))
    }

    fn writes_out_host(&self, UrlSource { layers, word }: UrlSource<'a>) -> bool {
        let layer = layers.len().saturating_sub(1);
        let url = layers.last().and_then(|layer| layer.words.get(word)).map_or("", |word| word.text);
        let host = web::host_range(url);
        let literal = Literal { layer, word, text: url.between(host.start, host.end) };
        !host.is_empty()
            && self.matcher.allowing(&self.rules.shell_allow, layers, layer, Some(literal)).is_some()
    }
}

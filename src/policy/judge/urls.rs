//! The outcome of a fetch.

use super::{Judge, allowed, free};
use crate::action::{Origin, UrlSource};
use crate::decision::Outcome::Deny;
use crate::decision::{Verdict, Why};
use crate::policy::view::Literal;
use crate::text::Slices;
use crate::value::hole;
use crate::valves::Valve::*;
use crate::web::{self, Target};

impl<'a> Judge<'a> {
    pub fn fetch(
        &self,
        url: &'a str,
        source: Option<UrlSource<'a>>,
        is_git_remote: bool,
        origin: Origin,
    ) -> Verdict<'a> {
        let (rules, is_request) = (self.rules, matches!(origin, Origin::Request));
        let guarded = |what| {
            rules
                .switch(AllowPrivateUrls)
                .is_none()
                .then(|| Verdict::new(Deny, Why::Guarded(what), AllowPrivateUrls))
        };
        let unrestricted = free("the host is not restricted by PERMISSIONS_URL_DENY_HOSTS");
        if let Some(verdict) = self.broken(&[UrlDenyHosts, UrlAllowHosts]) {
            return verdict;
        }
        let Some(target) = Target::of(url, !is_request) else {
            return match rules.first_set(&[UrlDenyHosts, UrlAllowHosts]) {
                _ if is_request => Verdict::new(Deny, Why::NotUnderstood("it is no valid URL"), None),
                Some(list) => Verdict::new(Deny, Why::Unclear("its host cannot be told"), list),
                None if hole::within(url) && (is_git_remote || rules.any_shell.is_some()) => unrestricted,
                None => guarded(" has a host that cannot be told").unwrap_or(unrestricted),
            };
        };
        self.matcher.budget.spend(8 * (rules.deny_hosts.len() + rules.allow_hosts.len()));
        if let Some(rule) =
            rules.deny_hosts.iter().find(|rule| target.host.as_ref().is_some_and(|host| rule.denies(host)))
        {
            return Verdict::new(Deny, Why::Listed, UrlDenyHosts).by_line(&rule.source);
        }
        let listing = rules
            .allow_hosts
            .iter()
            .filter(|rule| rule.allows(&target))
            .max_by_key(|rule| rule.is_specific());
        if listing.is_none() && rules.is_set(UrlAllowHosts) {
            return Verdict::new(Deny, Why::Unlisted, UrlAllowHosts);
        }
        let schemes = if is_git_remote { "http https ssh git git+ssh" } else { "http https" };
        let is_lifted = || {
            listing.is_some_and(|rule| rule.is_specific())
                || source.is_some_and(|source| self.writes_out_host(source))
        };
        let guard = match &target.host {
            _ if !schemes.lists(&target.scheme) => guarded(" is not an http(s) URL"),
            Some(host) if !web::is_private(host) || is_lifted() => None,
            // Trying the project's own server is ordinary work, to which a person may agree.
            Some(host) if web::is_loopback(host) && rules.is_set(AllowCodingShell) => {
                guarded(" is on this machine").map(|denial| self.refused(denial.why, AllowPrivateUrls))
            }
            _ => guarded(" is on a private host"),
        };
        guard.unwrap_or(listing.map_or(unrestricted, |rule| allowed(UrlAllowHosts).by_line(&rule.source)))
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

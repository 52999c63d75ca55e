//! The outcome of a fetch.

use super::{Judge, allowed, free};
use crate::action::{Origin, UrlSource};
use crate::decision::Outcome::Deny;
use crate::decision::{Verdict, Why};
use crate::policy::view::Spelling;
use crate::text::Slices;
use crate::value::hole;
use crate::valves::Valve::*;
use crate::web::{self, Target};

impl<'p, 'a> Judge<'p, 'a> {
    #[inline(never)]
    pub(super) fn fetch(
        &self,
        url: &'a str,
        by: Option<UrlSource<'a>>,
        is_git_remote: bool,
        origin: Origin,
    ) -> Verdict<'p> {
        let rules = self.rules;
        let guarded = |what| {
            rules
                .switch(AllowPrivateUrls)
                .is_none()
                .then(|| Verdict::new(Deny, Why::Guarded(what), AllowPrivateUrls))
        };
        let unrestricted = free("the host is not restricted by PERMISSIONS_URL_DENY_HOSTS");
        if let Some(verdict) = self.broken(&[UrlDenyHosts]) {
            return verdict;
        }
        let Some(target) = Target::of(url, origin != Origin::Request) else {
            return match rules.first_set(&[UrlDenyHosts, UrlAllowHosts]) {
                _ if origin == Origin::Request => {
                    Verdict::new(Deny, Why::NotUnderstood("it is no valid URL"), None)
                }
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
        let is_lifted =
            || listing.is_some_and(|rule| rule.is_specific()) || by.is_some_and(|by| self.spells_host(by));
        let guard = match &target.host {
            _ if !schemes.lists(&target.scheme) => guarded(" is not an http(s) URL"),
            Some(host) if !web::is_private(host) || is_lifted() => None,
            _ => guarded(" is on a private host"),
        };
        guard.unwrap_or(listing.map_or(unrestricted, |rule| allowed(UrlAllowHosts).by_line(&rule.source)))
    }

    fn spells_host(&self, UrlSource { layers, word }: UrlSource<'a>) -> bool {
        let layer = layers.len().saturating_sub(1);
        let url = layers.last().and_then(|layer| layer.words.get(word)).map_or("", |word| word.text);
        let host = web::host_range(url);
        let spelling = Spelling { layer, word, text: url.between(host.start, host.end) };
        !host.is_empty()
            && self.matcher.allowing(&self.rules.shell_allow, layers, layer, Some(spelling)).is_some()
    }
}

//! The host lists, in the words of the sandbox's proxy.

use crate::agents::fields::{Fields, OBJECT};
use crate::policy::Policy;
use crate::request::{Context, RequestKind};
use crate::text::Slices;
use crate::valves::Scope;
use crate::valves::Valve::{self, AllowAll, AllowPrivateUrls, UrlAllowHosts};
use crate::{decision::Outcome, web};
use serde_json::Value;

/// The sandbox counts only loopback as local, so the other private ranges are listed.
const PRIVATE_RANGES: &str =
    "10.0.0.0/8 100.64.0.0/10 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 fc00::/7 fe80::/10";

/// The hosts of these lists, in all layers of the valves. The proxy knows no schemes or ports.
fn hosts(policy: &Policy, lists: &[Valve]) -> Vec<String> {
    let mut hosts = Vec::new();
    for entry in policy.layers().flat_map(|valves| lists.iter().flat_map(|&list| valves.items(list))) {
        let range = web::host_range(entry);
        let is_bare_ipv6 = !entry.has(b'[') && !entry.has(b'/') && entry.matches(':').nth(1).is_some();
        let host = if is_bare_ipv6 { entry } else { entry.between(range.start, range.end) };
        let host = [if host.starts_with('.') { "*" } else { "" }, host].concat().to_ascii_lowercase();
        if !hosts.contains(&host) {
            hosts.push(host);
        }
    }
    hosts
}

fn may_fetch(policy: &Policy, authority: &str) -> bool {
    let url = ["https://", &authority.replace("*", "any")].concat();
    policy.decide(&RequestKind::Fetch { urls: vec![&url] }.into(), &Context::default()).outcome
        == Outcome::Allow
}

/// The entries of the allow lists that every layer lets through. `None` if all public hosts are.
fn allowed_hosts(policy: &Policy) -> Option<Vec<String>> {
    if may_fetch(policy, "unlisted.valvegate.org") {
        return None;
    }
    let with_port = |host: &str| {
        let mut entries = policy.layers().flat_map(|valves| valves.items(UrlAllowHosts));
        entries.any(|entry| {
            let place = web::authority(entry);
            let authority = entry.between(place.start, place.end);
            authority.starts_with(host) && may_fetch(policy, authority)
        })
    };
    let mut allowed = hosts(policy, &[UrlAllowHosts]);
    allowed.retain(|host| host != "*" && (may_fetch(policy, host) || with_port(host)));
    Some(allowed)
}

pub fn is_open(policy: &Policy) -> bool {
    allowed_hosts(policy).is_none_or(|hosts| !hosts.is_empty())
}

/// Whether the rules name a range of addresses.
pub fn has_ranges(policy: &Policy) -> bool {
    let rules = rules(policy);
    let mut hosts = rules.items("allowedHosts").iter().chain(rules.items("blockedHosts"));
    hosts.any(|host| host.as_str().is_some_and(|host| host.has(b'/')))
}

pub fn rules(policy: &Policy) -> Value {
    let rules = OBJECT.with("allowOutbound", is_open(policy));
    if !is_open(policy) {
        return rules.with("allowLocalNetwork", false);
    }
    let mut allowed = allowed_hosts(policy).unwrap_or_default();
    let is_on = |valves: &crate::valves::Valves| {
        [AllowPrivateUrls, AllowAll].iter().any(|&one| valves.switch(one) == Some(true))
    };
    let is_guard_lifted = policy.layers().all(is_on);
    let names_loopback =
        allowed.iter().any(|host| host == "localhost" || host == "[::1]" || host.starts_with("127."));

    // To the proxy, `*.x` leaves out `x`, and `x` covers its subdomains. It cannot ask, so it blocks.
    let mut blocked = hosts(policy, &Valve::blocking(&[Scope::Urls]));
    blocked.iter_mut().for_each(|host| *host = unbracketed(host).trim_start_matches("*.").into());
    allowed.iter_mut().for_each(|host| *host = unbracketed(host).into());
    // An allow list already keeps out every host that it does not name.
    if !is_guard_lifted && allowed.is_empty() {
        blocked.extend(PRIVATE_RANGES.split(' ').map(String::from));
    }
    rules
        .with("allowLocalNetwork", is_guard_lifted || names_loopback)
        .with("allowedHosts", allowed)
        .with("blockedHosts", blocked)
}

fn unbracketed(host: &str) -> &str {
    host.trim_matches(['[', ']'])
}

//! The host lists, in the words of the sandbox's proxy.

use crate::policy::Policy;
use crate::request::{Context, RequestKind};
use crate::text::Slices;
use crate::valves::Valve::{self, AllowAll, AllowPrivateUrls, UrlAllowHosts, UrlDenyHosts};
use crate::{decision::Outcome, web};
use serde_json::{Value, json};

/// The sandbox counts only loopback as local, so the other private ranges are listed.
const PRIVATE_RANGES: &str =
    "10.0.0.0/8 100.64.0.0/10 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 fc00::/7 fe80::/10";

/// The hosts of a list, in all layers of the valves. The proxy knows no schemes or ports.
fn hosts(policy: &Policy, list: Valve) -> Vec<String> {
    let mut hosts = Vec::new();
    for entry in policy.layers().flat_map(|valves| valves.items(list)) {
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
    let entries: Vec<&str> = policy.layers().flat_map(|valves| valves.items(UrlAllowHosts)).collect();
    let with_port = |host: &String| {
        let authorities =
            entries.iter().map(|entry| entry.between(web::authority(entry).start, web::authority(entry).end));
        authorities
            .filter(|authority| authority.starts_with(host))
            .any(|authority| may_fetch(policy, authority))
    };
    let is_allowed = |host: &String| host != "*" && (may_fetch(policy, host) || with_port(host));
    Some(hosts(policy, UrlAllowHosts).into_iter().filter(is_allowed).collect())
}

pub fn is_open(policy: &Policy) -> bool {
    allowed_hosts(policy).is_none_or(|hosts| !hosts.is_empty())
}

pub fn rules(policy: &Policy) -> Value {
    if !is_open(policy) {
        return json!({ "allowOutbound": false, "allowLocalNetwork": false });
    }
    let unbracketed = |host: &String| host.trim_matches(['[', ']']).to_owned();
    let allowed = allowed_hosts(policy).unwrap_or_default();
    let is_on = |valves: &crate::valves::Valves| {
        [AllowPrivateUrls, AllowAll].iter().any(|&one| valves.switch(one) == Some(true))
    };
    let is_guard_lifted = policy.layers().all(is_on);
    let names_loopback =
        allowed.iter().any(|host| host == "localhost" || host == "[::1]" || host.starts_with("127."));

    // To the proxy, `*.x` leaves out `x`, and `x` covers its subdomains.
    let mut blocked: Vec<String> = hosts(policy, UrlDenyHosts)
        .iter()
        .map(|host| unbracketed(host).trim_start_matches("*.").into())
        .collect();
    // An allow list already keeps out every host that it does not name.
    if !is_guard_lifted && allowed.is_empty() {
        blocked.extend(PRIVATE_RANGES.split(' ').map(String::from));
    }
    json!({
        "allowOutbound": true,
        "allowLocalNetwork": is_guard_lifted || names_loopback,
        "allowedHosts": allowed.iter().map(unbracketed).collect::<Vec<_>>(),
        "blockedHosts": blocked,
    })
}

//! URLs and hosts, parsed as browsers parse them.

mod international;

use crate::text::Slices;
use crate::value::hole;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::ops::Range;
use url::{Host, Url};

/// Names that only a local network resolves.
const LOCAL_DOMAINS: &[&str] = &["localhost", "local", "localdomain", "internal", "svc", "lan", "home.arpa"];

fn may_be_international(character: char) -> bool {
    !character.is_ascii() || character == '%'
}

/// `^` is valid anywhere but in a host, so the first parse tells whether the host is plain ASCII.
fn parse(url: &str) -> Option<Url> {
    let has_plain_host =
        !url.contains(may_be_international) || Url::parse(&url.replace(may_be_international, "^")).is_ok();
    if has_plain_host { Url::parse(url).ok() } else { parse_international(url) }
}

/// The parser has no Unicode tables, so it gets the host in ASCII.
fn parse_international(url: &str) -> Option<Url> {
    let rest = url.split_once(':')?.1.trim_start_matches(['/', '\\']);
    let host = rest.split(['/', '\\', '?', '#']).next()?.rsplit('@').next()?.split(':').next()?;
    let (place, ascii) = (url.locate(host)?, international::to_ascii(host)?);
    Url::parse(&[url.before(place.start), &ascii, url.after(place.end)].concat()).ok()
}

/// What a word of `curl`, `wget` or `git` points at.
pub enum Location {
    Url(String),
    Path,
    /// `ext::command` and its like.
    Helper,
}

/// `may_be_refspec` is for a word after the remote, where `HEAD:main` is no `host:path`.
pub fn location(word: &str, is_git_remote: bool, may_be_refspec: bool) -> Location {
    let before_slash = word.split('/').next().unwrap_or(word);
    let has_scheme = before_slash.ends_with(':') && word.after(before_slash.len()).starts_with("//")
        || word.before(5).eq_ignore_ascii_case("file:");
    match before_slash.split_once(':') {
        Some((_, rest)) if is_git_remote && rest.starts_with(':') && !word.contains('[') => Location::Helper,
        // To git, these are part of a user's name, and the host comes after them.
        _ if is_git_remote && before_slash.has(b':') && hides_ssh_host(word) => {
            Location::Url(hole::text::ANY.into())
        }
        _ if has_scheme || word.starts_with(hole::is_unbounded) && !(is_git_remote && may_be_refspec) => {
            Location::Url(word.into())
        }
        Some((host, _)) if is_git_remote && !host.is_empty() && (!may_be_refspec || host.contains('@')) => {
            Location::Url(format!("ssh://{host}/"))
        }
        _ if is_git_remote => Location::Path,
        // curl reads `http:/host` as `http://host`.
        Some((scheme, "")) if before_slash.len() < word.len() => {
            Location::Url(format!("{scheme}:/{}", word.after(before_slash.len())))
        }
        _ => Location::Url(format!("http://{word}")),
    }
}

fn hides_ssh_host(remote: &str) -> bool {
    let authority = authority(remote);
    remote.after(authority.end).split('/').next().is_some_and(|rest| rest.has(b'@'))
        || remote.split_once("@[").is_some_and(|(user, _)| user.after(authority.start).contains(['/', ':']))
}

/// Where the user, host and port of a URL lie in a word, which may lack its scheme.
pub fn authority(word: &str) -> Range<usize> {
    let start = word.find("://").map_or(0, |at| at + 3);
    let rest = word.after(start);
    start..start + rest.find(['/', '?', '#']).unwrap_or(rest.len())
}

/// The authority up to the end of its host.
pub fn host_range(word: &str) -> Range<usize> {
    let Range { start, end } = authority(word);
    let text = word.between(start, end);
    let port = text.rfind(':').filter(|&colon| !text.after(colon).contains(['@', ']']));
    start..start + port.unwrap_or(text.len())
}

pub fn file_path(url: &str) -> Option<String> {
    let has_letters =
        url.bytes().filter(|byte| *byte > b' ').take(5).map(|byte| byte.to_ascii_lowercase()).eq(*b"file:");
    let parsed = has_letters.then(|| parse(url)).flatten()?;
    let path = percent_encoding::percent_decode_str(parsed.path()).decode_utf8_lossy();
    // curl expands braces and brackets itself.
    Some(if url.contains(['{', '[']) { hole::text::ANY.into() } else { path.into() })
}

pub struct Target {
    pub scheme: String,
    pub host: Option<Host>,
    pub port: Option<u16>,
}

impl Target {
    /// `None` if the host cannot be told. Programs do not all read an odd authority as browsers do.
    pub fn of(url: &str, is_for_program: bool) -> Option<Self> {
        let is_odd =
            |character| matches!(character, '\\' | '{' | '\t' | '\n' | ' ') || hole::is_hole(character);
        let end = authority(url).end;
        let start = url.before(end);
        let hides_host = start.split_once('\\').is_some_and(|(_, rest)| rest.has(b'@'));
        if hides_host || is_for_program && (start.contains(is_odd) || start.matches('@').count() > 1) {
            return None;
        }
        let parsed = parse(url)?;
        let host = match parsed.host_str().filter(|host| !host.is_empty()) {
            // Only the web's own schemes get their hosts normalised by the parser.
            Some(host) => Some(parse_host(host)?),
            None => None,
        };
        Some(Self { scheme: parsed.scheme().into(), host, port: parsed.port_or_known_default() })
    }
}

/// One spelling for each host: no final dot, and IPv4 for an IPv4-mapped address.
pub fn parse_host(text: &str) -> Option<Host> {
    let ascii = if text.contains(may_be_international) { &international::to_ascii(text)? } else { text };
    Some(match Host::parse(ascii).ok()? {
        Host::Domain(name) if name.ends_with('.') => Host::parse(name.trim_end_matches('.')).ok()?,
        Host::Ipv6(address) => address.to_ipv4_mapped().map_or(Host::Ipv6(address), Host::Ipv4),
        host => host,
    })
}

pub fn is_within(name: &str, domain: &str) -> bool {
    name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

pub fn is_private(host: &Host) -> bool {
    match host {
        Host::Domain(name) => {
            !name.contains('.') || LOCAL_DOMAINS.iter().any(|domain| is_within(name, domain))
        }
        Host::Ipv4(address) => is_private_v4(*address),
        Host::Ipv6(address) => is_private_v6(*address),
    }
}

pub fn is_loopback(host: &Host) -> bool {
    match host {
        Host::Domain(name) => is_within(name, "localhost"),
        Host::Ipv4(address) => address.is_loopback() || address.is_unspecified(),
        Host::Ipv6(address) => address.is_loopback(),
    }
}

fn is_private_v4(address: Ipv4Addr) -> bool {
    address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || matches!(
            address.octets(),
            [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
        )
}

fn is_private_v6(address: Ipv6Addr) -> bool {
    let embedded =
        |high: u16, low: u16| is_private_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    match address.segments() {
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => embedded(high, low),
        // Everything outside the global unicast range.
        [first, ..] => !(0x2000..0x4000).contains(&first),
    }
}

//! Lists of hosts.

use super::lines::Mistake;
use crate::text::Slices;
use crate::web::{self, Target};
use url::Host;

pub struct HostRule {
    pub source: String,
    /// `None` is a lone `*`.
    host: Option<Host>,
    has_wildcard: bool,
    port: Option<u16>,
}

impl HostRule {
    pub fn new(source: &str) -> Result<Self, &'static str> {
        let authority = web::authority(source);
        if !matches!(source.after(authority.end), "" | "/") || source.contains('@') {
            return Err("an entry is a host alone, with no path, user or address range");
        }
        let text = source.between(authority.start, authority.end);
        let is_bare_ipv6 = text.matches(':').nth(1).is_some() && !text.starts_with('[');
        let text = &if is_bare_ipv6 { ["[", text, "]"].concat() } else { text.into() };
        let (name, port) =
            (text.before(web::host_range(text).end), text.after(web::host_range(text).end + 1));
        let port =
            (!port.is_empty()).then(|| port.parse()).transpose().map_err(|_| "its port is no number")?;
        let domain = name.strip_prefix("*.").or(name.strip_prefix('.'));
        let host = match domain.unwrap_or(name) {
            "*" => None,
            name if name.contains(|character: char| "*\"'`{}=&~".contains(character)) => {
                return Err("only a leading `*.` can be a wildcard, and commas separate entries");
            }
            name => Some(web::parse_host(name).ok_or("it is no host name or address")?),
        };
        Ok(Self { source: source.into(), host, has_wildcard: domain.is_some(), port })
    }

    /// Whether it names hosts, unlike a lone `*`.
    pub fn is_specific(&self) -> bool {
        self.host.is_some()
    }

    /// On any port, and with the domain of a wildcard too.
    pub fn denies(&self, host: &Host) -> bool {
        match (&self.host, host) {
            (Some(Host::Domain(domain)), Host::Domain(name)) if self.has_wildcard => {
                web::is_within(name, domain)
            }
            (own, _) => own.as_ref().is_none_or(|own| own == host),
        }
    }

    pub fn allows(&self, target: &Target) -> bool {
        target.host.as_ref().is_some_and(|host| self.denies(host))
            && !(self.has_wildcard && self.host == target.host)
            && self.port.is_none_or(|port| target.port == Some(port))
    }
}

/// `192.168` would be 192.0.0.168, and `8.8.8.x` a name.
fn is_part_of_address(entry: &str) -> bool {
    let parts: Vec<&str> = entry.split('.').collect();
    let numbers = parts.iter().take_while(|part| part.parse::<u8>().is_ok()).count();
    (1..4).contains(&numbers)
        && parts.len() > 1
        && parts.iter().skip(numbers).all(|part| matches!(*part, "" | "x" | "X"))
}

/// An entry that is no host as it stands, though the hosts that it means can be told.
pub fn mistake(entry: &str) -> Option<Mistake> {
    let found = |cause, repair: &str| Some(Mistake { cause, repair: repair.trim().into() });
    let is_separator = |character: char| character.is_whitespace() || ";|".contains(character);
    let after_address = entry.after(web::authority(entry).end);
    if let Some((host, _)) = entry.split_once(" #").or(entry.split_once(" // ")) {
        found("it ends in a comment", host)
    } else if let Some((_, host)) = entry.trim_end_matches(')').split_once("domain:") {
        found("it is another agent's kind of rule, and an entry here is a host", host)
    } else if entry.starts_with('!') {
        found("a list of hosts has no exceptions", &format!("# {entry}"))
    } else if entry.contains(['^', '$', '(', ')', '+']) || entry.holds("\\.") || entry.starts_with(".*") {
        let hosts =
            entry.replace("\\.", ".").replace("(.*.)?", "*.").replace(".*.", "*.").replace(".+.", "*.");
        let hosts = hosts.trim_start_matches('^').trim_end_matches('$').trim_end_matches(".*");
        let is_plain = !hosts.contains(['(', '+', '^', '$', '\\']);
        found("it is a regular expression, and an entry here is a host", if is_plain { hosts } else { "" })
    } else if is_part_of_address(entry) {
        found("it is only a part of an address; list each address by itself", "")
    } else if entry.contains(is_separator) {
        let hosts: Vec<&str> = entry.split(is_separator).filter(|host| !host.is_empty()).collect();
        found("only commas and line breaks separate hosts", &hosts.join("\n"))
    } else if after_address.len() > 1 && after_address.after(1).parse::<u8>().is_err() {
        let host = entry.before(entry.len() - after_address.len());
        found("an entry is a host alone, with no path", &format!("# {entry}\n{host}"))
    } else {
        let domain = entry.strip_prefix('*').filter(|rest| rest.starts_with(char::is_alphanumeric))?;
        found("only a leading `*.` can be a wildcard", &format!("*.{domain}"))
    }
}

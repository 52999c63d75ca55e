//! Lists of hosts.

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
            name if name.contains(['*', '"', '\'', ';']) => {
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

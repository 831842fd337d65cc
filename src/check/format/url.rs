//! URLs as Go's `net/url` reads them. It follows RFC 3986 loosely and normalises nothing, unlike the `url` crate.

use std::net::Ipv6Addr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

#[derive(Debug, Default, PartialEq)]
pub struct Url {
    pub scheme: String,
    /// With the port, and with the brackets of an IPv6 address.
    pub host: String,
    opaque: String,
    user: String,
    path: String,
    query: Option<String>,
    fragment: String,
}

type Reason = &'static str;

impl Url {
    /// `ParseRequestURI`: an absolute URL or an absolute path. A `#` is an ordinary character here.
    pub fn parse_request(text: &str) -> Result<Self, Reason> {
        Self::parse_reference(text, true)
    }

    /// What CEL's `url()` takes: a valid request URI, read again with its fragment set apart.
    pub fn parse(text: &str) -> Result<Self, Reason> {
        Self::parse_request(text)?;
        let (reference, fragment) = text.split_once('#').unwrap_or((text, ""));
        decode(fragment)?;
        Ok(Self { fragment: fragment.to_owned(), ..Self::parse_reference(reference, false)? })
    }

    fn parse_reference(text: &str, is_request: bool) -> Result<Self, Reason> {
        if text.contains(|c: char| c.is_ascii_control()) {
            return Err("it holds a control character");
        }
        let is_scheme =
            |scheme: &str| scheme.starts_with(|c: char| c.is_ascii_alphabetic()) && holds_only(scheme, "+-.");
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let (mut path, query) =
            rest.split_once('?').map_or((rest, None), |(path, query)| (path, Some(query.to_owned())));
        let mut url = Self { scheme: scheme.to_ascii_lowercase(), query, ..Self::default() };
        if !path.starts_with('/') && text != "*" {
            if scheme.is_empty() {
                return Err("it has no scheme and is not an absolute path");
            }
            url.opaque = path.to_owned();
            return Ok(url);
        }
        if let Some(rest) = path.strip_prefix("//")
            && (!scheme.is_empty() || !is_request && !rest.starts_with('/'))
        {
            let authority;
            (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
            if !holds_only(user, "-._:~!$&'()*+,;=%@") {
                return Err("its user name or password holds a character that must be escaped");
            }
            url.user = decode(user)?;
            url.host = parse_host(host)?;
        }
        decode(path)?;
        url.path = path.to_owned();
        Ok(url)
    }

    pub fn hostname_and_port(&self) -> (&str, &str) {
        let (host, port) = self.host.rsplit_once(':').filter(|(_, port)| is_port(port)).unwrap_or((&self.host, ""));
        (host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host), port)
    }

    /// The path as written if that is validly escaped, and otherwise escaped afresh.
    pub fn escaped_path(&self) -> String {
        const ESCAPED: AsciiSet = {
            let (mut set, mut kept) = (NON_ALPHANUMERIC.union(AsciiSet::EMPTY), b"-_.~$&+,/:;=@".as_slice());
            while let [first, rest @ ..] = kept {
                (set, kept) = (set.remove(*first), rest);
            }
            set
        };
        if holds_only(&self.path, "-_.~$&+,/:;=@!'()*[]%") {
            return self.path.clone();
        }
        percent_encode(&percent_decode_str(&self.path).collect::<Vec<u8>>(), &ESCAPED).to_string()
    }

    /// The well-formed pairs of the query.
    pub fn query_pairs(&self) -> impl Iterator<Item = (String, String)> {
        let pairs = self.query.iter().flat_map(|query| query.split('&'));
        pairs.filter(|pair| !pair.is_empty() && !pair.contains(';')).filter_map(|pair| {
            let pair = pair.replace('+', " ");
            let (key, value) = pair.split_once('=').unwrap_or((&pair, ""));
            decode(key).ok().zip(decode(value).ok())
        })
    }
}

fn holds_only(text: &str, marks: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

fn is_port(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn decode(text: &str) -> Result<String, Reason> {
    if !text.split('%').skip(1).all(|rest| rest.get(..2).is_some_and(super::is_hex)) {
        return Err("it holds a `%` that is not followed by two hexadecimal digits");
    }
    Ok(percent_decode_str(text).decode_utf8_lossy().into_owned())
}

fn parse_host(host: &str) -> Result<String, Reason> {
    const BAD_PORT: Reason = "its port is not a number";
    const BAD_ADDRESS: Reason = "its brackets do not hold an IPv6 address";
    let Some((_, literal)) = host.rsplit_once('[') else {
        return if host.rsplit_once(':').is_none_or(|(_, port)| is_port(port)) {
            decode_host(host)
        } else {
            Err(BAD_PORT)
        };
    };
    let (literal, port) = literal.rsplit_once(']').ok_or(BAD_ADDRESS)?;
    if !port.is_empty() && !port.strip_prefix(':').is_some_and(is_port) {
        return Err(BAD_PORT);
    }
    let (address, zone) = literal.split_once("%25").map_or((literal, None), |(address, zone)| (address, Some(zone)));
    if address.parse::<Ipv6Addr>().is_err() || zone.is_some_and(|zone| zone.is_empty() || !is_host_text(zone)) {
        return Err(BAD_ADDRESS);
    }
    Ok(format!("[{}]{port}", decode(literal)?))
}

fn is_host_text(text: &str) -> bool {
    text.chars().all(|c| !c.is_ascii() || c.is_ascii_alphanumeric() || "-_.~!$&'()*+,;=:[]<>\"%".contains(c))
}

fn decode_host(host: &str) -> Result<String, Reason> {
    let escapes_ascii = |rest: &str| rest.starts_with(|c| matches!(c, '0'..='7')) && !rest.starts_with("25");
    if !is_host_text(host) || host.split('%').skip(1).any(escapes_ascii) {
        return Err("its host holds a character that is not allowed there");
    }
    decode(host)
}

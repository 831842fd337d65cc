//! Kubernetes' URL, IP and CIDR libraries. Its authorizer library is declared too, though a CRD's rule has no
//! authorizer to call it on.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Call, Fault, Meter, Outcome, Value};
use crate::check::format::network::bit_length;
use crate::check::format::url::Url;
use crate::check::release::{Feature, Release};

pub const SIGNATURES: &str = "\
    isURL isIP isCIDR ip.isCanonical | string | bool
    url | string | URL
    .getScheme .getHost .getHostname .getPort .getEscapedPath | URL | string
    .getQuery | URL | map(string,list(string))
    ip | string | IP
    .family | IP | int
    .isUnspecified .isLoopback .isLinkLocalMulticast .isLinkLocalUnicast .isGlobalUnicast | IP | bool
    cidr | string | CIDR
    .containsIP | CIDR X | bool | string IP
    .containsCIDR | CIDR X | bool | string CIDR
    .ip | CIDR | IP
    .masked | CIDR | CIDR
    .prefixLength | CIDR | int
    .serviceAccount | Authorizer string string | Authorizer
    .path | Authorizer string | PathCheck
    .group | Authorizer string | GroupCheck
    .resource | GroupCheck string | ResourceCheck
    .subresource .namespace .name .fieldSelector .labelSelector | ResourceCheck string | ResourceCheck
    .check | X string | Decision | PathCheck ResourceCheck
    .allowed .errored | Decision | bool
    .reason .error | Decision | string";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cidr {
    pub address: IpAddr,
    pub length: u8,
}

impl Cidr {
    fn parse(text: &str) -> Outcome<Self> {
        let cidr = text.split_once('/').and_then(|(address, digits)| {
            let (address, length) = (parse_ip(address).ok()?, digits.parse::<u8>().ok()?);
            (length <= bit_length(address) && length.to_string() == digits).then_some(Self { address, length })
        });
        cidr.ok_or_else(|| Fault::error(format!("{text:?} is not a CIDR")))
    }

    fn masked(self) -> Self {
        let kept = !u128::MAX.unbounded_shr(self.length.into());
        let address = match self.address {
            IpAddr::V4(address) => Ipv4Addr::from_bits(address.to_bits() & (kept >> 96) as u32).into(),
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & kept).into(),
        };
        Self { address, ..self }
    }

    fn contains(self, address: IpAddr) -> bool {
        Self { address, ..self }.masked() == self.masked()
    }

    fn covers(self, other: Self, release: Release) -> bool {
        let is_seen = release.has(Feature::InnerSubnets) || self.masked().address == other.address;
        is_seen && self.length <= other.length && self.contains(other.address)
    }
}

/// Without leading zeros or a zone, and not an IPv4 address written as IPv6.
fn parse_ip(text: &str) -> Outcome<IpAddr> {
    let address = text.parse::<IpAddr>().ok().filter(|address| address.to_canonical() == *address);
    address.ok_or_else(|| Fault::error(format!("{text:?} is not an IP address")))
}

fn is_link_local_unicast(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

pub fn call(call: &Call, arguments: &[Value], meter: &mut Meter) -> Outcome<Option<Value>> {
    use Value::{Bool, Int, Ip, String};
    Ok(Some(match (&*call.function, arguments) {
        ("isURL", [String(text)]) => Bool(Url::parse_request(text).is_ok()),
        ("url", [String(text)]) => Value::Url(Arc::new(
            Url::parse(text).map_err(|reason| Fault::error(format!("{text:?} is not a URL: {reason}")))?,
        )),
        ("getScheme", [Value::Url(url)]) => Value::string(&url.scheme),
        ("getHost", [Value::Url(url)]) => Value::string(&url.host),
        ("getHostname", [Value::Url(url)]) => Value::string(url.hostname_and_port().0),
        ("getPort", [Value::Url(url)]) => Value::string(url.hostname_and_port().1),
        ("getEscapedPath", [Value::Url(url)]) => Value::string(url.escaped_path()),
        ("getQuery", [Value::Url(url)]) => {
            let mut query = IndexMap::<_, Vec<_>>::new();
            url.query_pairs().for_each(|(key, value)| query.entry(key).or_default().push(Value::string(value)));
            Value::map(query.into_iter().map(|(key, values)| (Value::string(key), Value::list(values))))
        }
        ("isIP", [String(text)]) => Bool(parse_ip(text).is_ok()),
        ("ip", [String(text)]) => Ip(parse_ip(text)?),
        ("ip.isCanonical", [String(text)]) => Bool(parse_ip(text)?.to_string() == **text),
        ("family", [Ip(address)]) => Int(if address.is_ipv4() { 4 } else { 6 }),
        ("isUnspecified", [Ip(address)]) => Bool(address.is_unspecified()),
        ("isLoopback", [Ip(address)]) => Bool(address.is_loopback()),
        ("isLinkLocalMulticast", [Ip(IpAddr::V4(address))]) => Bool(address.octets().starts_with(&[224, 0, 0])),
        ("isLinkLocalMulticast", [Ip(IpAddr::V6(address))]) => Bool(address.segments()[0] & 0xFF0F == 0xFF02),
        ("isLinkLocalUnicast", [Ip(address)]) => Bool(is_link_local_unicast(*address)),
        ("isGlobalUnicast", [Ip(address)]) => {
            let is_special = address.is_unspecified() || address.is_loopback() || address.is_multicast();
            Bool(!is_special && !is_link_local_unicast(*address) && *address != Ipv4Addr::BROADCAST)
        }
        ("isCIDR", [String(text)]) => Bool(Cidr::parse(text).is_ok()),
        ("cidr", [String(text)]) => Value::Cidr(Cidr::parse(text)?),
        ("containsIP", [Value::Cidr(cidr), String(text)]) => Bool(cidr.contains(parse_ip(text)?)),
        ("containsIP", [Value::Cidr(cidr), Ip(address)]) => Bool(cidr.contains(*address)),
        ("containsCIDR", [Value::Cidr(cidr), String(text)]) => Bool(cidr.covers(Cidr::parse(text)?, meter.release)),
        ("containsCIDR", [Value::Cidr(cidr), Value::Cidr(other)]) => Bool(cidr.covers(*other, meter.release)),
        ("ip", [Value::Cidr(cidr)]) => Ip(cidr.address),
        ("masked", [Value::Cidr(cidr)]) => Value::Cidr(cidr.masked()),
        ("prefixLength", [Value::Cidr(cidr)]) => Int(cidr.length.into()),
        _ => return Ok(None),
    }))
}

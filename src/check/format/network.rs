//! IP, CIDR and MAC addresses.

use std::net::IpAddr;

/// Reads an address as Go did before 1.17, which Kubernetes keeps for formats: numbers may have leading zeros.
pub fn parse_lenient_ip(text: &str) -> Option<IpAddr> {
    let mut plain = String::new();
    for part in text.split_inclusive(['.', ':']) {
        let trimmed = part.trim_start_matches('0');
        if trimmed.len() < part.len() && !trimmed.starts_with(|c: char| c.is_ascii_hexdigit()) {
            plain.push('0');
        }
        plain.push_str(trimmed);
    }
    plain.parse().ok()
}

pub fn is_lenient_cidr(text: &str) -> bool {
    let Some((address, length)) = text.split_once('/') else { return false };
    let length = length.parse::<u8>().ok().filter(|_| !length.starts_with('+'));
    parse_lenient_ip(address).zip(length).is_some_and(|(address, length)| length <= bit_length(address))
}

pub fn bit_length(address: IpAddr) -> u8 {
    if address.is_ipv4() { 32 } else { 128 }
}

/// Six, eight or twenty bytes, in pairs of digits between `:` or `-`, or in fours between dots.
pub fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        text.split(separator).all(|group| group.len() == width && super::is_hex(group))
            && matches!(text.split(separator).count() * width / 2, 6 | 8 | 20)
    })
}

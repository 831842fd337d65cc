//! `spec.conversion` and its webhook.

use rustc_hash::FxHashSet;

use crate::check::cursor::Cursor;
use crate::check::finding::Findings;
use crate::check::format::{dns1035_label, dns1123_subdomain};
use crate::check::wording::shown;

const RULE: &str = "conversion";

pub fn check(conversion: &Cursor, findings: &mut Findings) {
    let (strategy, webhook) = (conversion.at("strategy"), conversion.at("webhook"));
    if findings.required(&strategy).is_some() {
        findings.one_of(RULE, &strategy, &["None", "Webhook"]);
    }
    let versions = webhook.at("conversionReviewVersions");
    match strategy.as_text() {
        "Webhook" if webhook.value.is_null() => {
            findings.missing(&webhook).hint("add `webhook` with `clientConfig` and `conversionReviewVersions`");
        }
        "Webhook" => {
            client(&webhook.at("clientConfig"), findings);
            review_versions(&versions, findings);
        }
        "None" if webhook.has("clientConfig") || !versions.is_empty() => {
            findings
                .error(RULE, &webhook, "a webhook is given, but the strategy is `None`")
                .hint("write `strategy: Webhook`, or remove `webhook`");
        }
        _ => {}
    }
}

fn client(client: &Cursor, findings: &mut Findings) {
    match (client.get("url"), client.get("service")) {
        (Some(url), None) => address(&url, findings),
        (None, Some(at)) => service(&at, findings),
        _ => {
            findings
                .error(RULE, client, "`clientConfig` needs exactly one of `url` and `service`")
                .hint("use `service` for a webhook that runs in the cluster");
        }
    }
}

fn address(url: &Cursor, findings: &mut Findings) {
    let fault = match Address::parse(url.as_text()) {
        None => "is not a valid URL",
        Some(address) if !address.scheme.eq_ignore_ascii_case("https") => "must start with `https://`",
        Some(address) if address.host.is_empty() => "has no host",
        Some(address) if address.has_user => "cannot name a user",
        Some(address) if address.has_query_or_fragment => "cannot have a query or a fragment",
        Some(_) => return,
    };
    findings.error(RULE, url, format!("the webhook's address {fault}")).hint("write https://HOST[:PORT][/PATH]");
}

fn service(service: &Cursor, findings: &mut Findings) {
    findings.required(&service.at("name"));
    findings.required(&service.at("namespace"));
    if let Some(port) = service.value["port"].as_i64().filter(|port| !(1..=65535).contains(port)) {
        findings
            .error(RULE, &service.at("port"), format!("{port} is not a port"))
            .hint("use 1 to 65535; the default is 443");
    }
    let path = service.text("path");
    let is_valid = path.strip_prefix('/').is_some_and(|rest| {
        rest.strip_suffix('/').unwrap_or(rest).split('/').all(|segment| dns1123_subdomain(segment).is_empty())
    });
    if !is_valid && !path.is_empty() && path != "/" {
        findings
            .error(RULE, &service.at("path"), format!("{} is not a valid path for a webhook", shown(&path.into())))
            .hint("start with `/`, and use lower-case letters, digits, `-` and `.` in each segment");
    }
}

fn review_versions(versions: &Cursor, findings: &mut Findings) {
    let mut seen = FxHashSet::default();
    for version in versions.items() {
        if !seen.insert(version.as_text()) {
            findings.error(RULE, &version, format!("{} is listed twice", shown(version.value))).hint("remove one");
        } else if let Some(reason) = dns1035_label(version.as_text()).first() {
            findings.error(RULE, &version, format!("{} is not a version", shown(version.value))).hint(reason);
        }
    }
    if !seen.contains("v1") && !seen.contains("v1beta1") {
        findings
            .error(RULE, versions, "the webhook takes no version of ConversionReview that the server sends")
            .hint("write `conversionReviewVersions: [v1]`");
    }
}

/// A URL as Go splits it. A browser's parser would mend what Go refuses, and refuse what Go accepts.
pub struct Address<'a> {
    pub scheme: &'a str,
    pub host: &'a str,
    has_user: bool,
    has_query_or_fragment: bool,
}

impl<'a> Address<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
        let (text, query) = text.split_once('?').unwrap_or((text, ""));
        let (scheme, rest) = text.split_once("://").unwrap_or(("", ""));
        let authority = rest.split('/').next().unwrap_or_default();
        let host = authority.rsplit('@').next().unwrap_or_default();
        let port = host.rsplit(']').next().and_then(|tail| tail.rsplit_once(':')).map_or("", |(_, port)| port);
        let is_escape =
            |tail: &str| tail.as_bytes().get(..2).is_some_and(|pair| pair.iter().all(u8::is_ascii_hexdigit));
        let is_valid = !text.contains(|c: char| c.is_ascii_control())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
            && !host.contains([' ', '\\', '^', '`', '{', '|', '}'])
            && port.bytes().all(|byte| byte.is_ascii_digit())
            && text.split('%').skip(1).all(is_escape);
        let has_query_or_fragment = !query.is_empty() || !fragment.is_empty();
        is_valid.then_some(Address { scheme, host, has_user: authority.contains('@'), has_query_or_fragment })
    }
}

//! What a CRD calls itself: its group, its names and the names of its versions.

use rustc_hash::FxHashSet;

use super::conversion::Address;
use crate::check::cursor::Cursor;
use crate::check::finding::Findings;
use crate::check::format::{dns1035_label, dns1123_subdomain};
use crate::check::wording::shown;

const APPROVAL: &str = "api-approved.kubernetes.io";

pub fn check(crd: &Cursor, findings: &mut Findings) {
    let spec = crd.at("spec");
    group(crd, findings);
    resource_names(&spec.at("names"), findings);

    let (name, group, plural) = (crd.at("metadata").at("name"), spec.text("group"), spec.at("names").text("plural"));
    let expected = format!("{plural}.{group}");
    let prefix = crd.at("metadata").at("generateName");
    // A prefix is held to the same rule, and the name that is made from it never meets it.
    let wrong = |at: &&Cursor| !at.as_text().is_empty() && (at.as_text() != expected || name.as_text().is_empty());
    for at in [&name, &prefix].into_iter().filter(wrong).filter(|_| !group.is_empty() && !plural.is_empty()) {
        findings
            .error("crd-name", at, "the name must be the plural, a dot and the group")
            .hint(format!("write `name: {expected}`"));
    }

    let mut seen = FxHashSet::default();
    for name in spec.at("versions").items().map(|version| version.at("name")) {
        let Some(text) = findings.required(&name) else { continue };
        label("version-name", &name, text, findings);
        if !seen.insert(text) {
            findings
                .error("version-name", &name, format!("there are two versions called `{text}`"))
                .hint("rename or remove one");
        }
    }
}

fn group(crd: &Cursor, findings: &mut Findings) {
    let at = crd.at("spec").at("group");
    let Some(group) = findings.required(&at) else { return };
    if let Some(reason) = dns1123_subdomain(group).first() {
        findings.error("group", &at, format!("{} is not a valid group", shown(at.value))).hint(reason);
    } else if !group.contains('.') {
        findings
            .error("group", &at, "a group needs at least one dot")
            .hint(format!("use a domain that you own, such as `{group}.example.com`"));
    }

    if ![".k8s.io", ".kubernetes.io"].iter().any(|domain| format!(".{group}").ends_with(domain)) {
        return;
    }
    let approval = crd.at("metadata").at("annotations").at(APPROVAL);
    let is_link =
        Address::parse(approval.as_text()).is_some_and(|link| !link.scheme.is_empty() && !link.host.is_empty());
    if approval.as_text().is_empty() {
        findings
            .error("protected-group", &at, format!("`{group}` belongs to the Kubernetes project"))
            .hint(format!("use a domain that you own, or add the annotation `{APPROVAL}`"));
    } else if !is_link && !approval.as_text().starts_with("unapproved") {
        findings
            .error("protected-group", &approval, "the approval is neither an address nor a reason to go without")
            .hint("link to the approving pull request, or start the text with `unapproved`");
    }
}

pub fn resource_names(names: &Cursor, findings: &mut Findings) {
    let (plural, kind, list_kind) = (names.at("plural"), names.at("kind"), names.at("listKind"));
    findings.required(&plural);
    findings.required(&kind);
    for at in [&plural, &names.at("singular")].into_iter().filter(|at| !at.as_text().is_empty()) {
        label("names", at, at.as_text(), findings);
    }
    for at in names.at("shortNames").items().chain(names.at("categories").items()) {
        label("names", &at, at.as_text(), findings);
    }
    for at in [&kind, &list_kind].into_iter().filter(|at| !at.as_text().is_empty()) {
        label("names", at, &at.as_text().to_lowercase(), findings);
    }
    if list_kind.as_text().is_empty() && (60..64).contains(&kind.as_text().len()) {
        findings
            .error("names", &kind, "with `List` added for `listKind`, the kind is longer than 63 characters")
            .hint("shorten it, or give a shorter `listKind`");
    } else if list_kind.as_text() == kind.as_text() && !kind.as_text().is_empty() {
        findings
            .error("names", &list_kind, "`listKind` is the same as `kind`")
            .hint(format!("write `{}List`, or leave it out", kind.as_text()));
    }
}

fn label(rule: &'static str, at: &Cursor, text: &str, findings: &mut Findings) {
    if let Some(reason) = dns1035_label(text).first() {
        // A kind is judged in lower case, so it may have capitals.
        let hint = if text == at.as_text() { reason.clone() } else { reason.replace("lower-case ", "") };
        findings.error(rule, at, format!("{} cannot be {}", at.name(), shown(at.value))).hint(hint);
    }
}

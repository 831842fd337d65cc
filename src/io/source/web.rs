//! `https://`: one document.

use std::sync::Arc;

use ureq::tls::{RootCerts, TlsConfig};

use super::{Input, program};
use crate::doc::{MAX_BYTES, too_large};
use crate::error::{Error, Result};
use crate::io::files;

pub(super) fn is_address(source: &str) -> bool {
    source.split_once("://").is_some_and(|(scheme, _)| ["https", "http"].contains(&scheme.to_lowercase().as_str()))
}

/// An address without the password or token that it may carry.
pub(super) fn shown(address: &str) -> String {
    let (scheme, rest) = address.split_once("://").unwrap_or_default();
    let rest = rest.split(['?', '#']).next().unwrap_or_default();
    let host_start = rest.split('/').next().and_then(|authority| authority.rfind('@')).map_or(0, |at| at + 1);
    format!("{scheme}://{}", &rest[host_start..])
}

pub(super) fn input(address: &str) -> Result<Input> {
    let name = shown(address);
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but it builds with any C compiler")]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let agent = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .https_only(name.to_lowercase().starts_with("https"))
        .timeout_global(Some(program::timeout()))
        .user_agent(concat!("schemaview/", env!("CARGO_PKG_VERSION")))
        .build()
        .new_agent();
    let body = agent.get(address).call().map_err(|error| failure(&name, &error))?.into_body();
    if body.content_length().is_some_and(|length| length > MAX_BYTES as u64) {
        return Err(too_large(&name));
    }
    if body.mime_type() == Some("text/html") {
        return Err(Error::new("this is a web page").in_file(name).hint("Give the address of the raw file."));
    }
    let bytes = files::read_within_limit(&name, body.into_reader(), 0)?;
    Ok(Input::given(name, bytes, true))
}

fn failure(name: &str, error: &ureq::Error) -> Error {
    let (cause, hint) = match error {
        ureq::Error::Timeout(_) => return program::timed_out(name, "the download"),
        ureq::Error::StatusCode(status @ (401 | 403)) => {
            (format!("the server answered {status}"), "Download it with your credentials and pipe it in as `-`.")
        }
        ureq::Error::StatusCode(status) => (format!("the server answered {status}"), "Check the address."),
        _ => (format!("could not download it: {error}"), "Check the address, the connection and HTTPS_PROXY."),
    };
    Error::new(cause).in_file(name).hint(hint)
}

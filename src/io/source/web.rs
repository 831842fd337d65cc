//! `https://`: one document.

use std::sync::Arc;

use ureq::Proxy;
use ureq::tls::{RootCerts, TlsConfig};

use super::{Input, program};
use crate::doc::{MAX_BYTES, too_large};
use crate::error::{Error, Result, without_secrets, words_without_secrets};
use crate::io::files;

pub(super) fn is_address(source: &str) -> bool {
    source.split_once("://").is_some_and(|(scheme, _)| ["https", "http"].contains(&scheme.to_lowercase().as_str()))
}

/// The proxy for an address. The library would go straight to the server if it could not read the setting.
fn proxy(name: &str, is_https: bool) -> Result<Option<Proxy>> {
    let setting = |variable: &str| {
        let spellings = [variable.to_lowercase(), variable.to_owned()];
        spellings.into_iter().find_map(|name| Some((std::env::var(&name).ok().filter(|it| !it.is_empty())?, name)))
    };
    // The last is for the other scheme, to which the server may redirect.
    let variables =
        if is_https { ["HTTPS_PROXY", "ALL_PROXY", "HTTP_PROXY"] } else { ["HTTP_PROXY", "ALL_PROXY", "HTTPS_PROXY"] };
    let Some((address, variable)) = variables.into_iter().find_map(setting) else { return Ok(None) };
    let refuse = |_| {
        Error::new(format!("{variable} is not the address of an HTTP or SOCKS proxy"))
            .in_file(name)
            .hint("Write it as http://HOST:PORT or socks5://HOST:PORT, with any password percent-encoded.")
    };
    let given = Proxy::new(address.trim()).map_err(refuse)?;
    let mut proxy = Proxy::builder(given.protocol()).host(given.host()).port(given.port());
    if let Some(user) = given.username() {
        proxy = proxy.username(user).password(given.password().unwrap_or_default());
    }
    let (exempt, _) = setting("NO_PROXY").unwrap_or_default();
    exempt.split(',').map(str::trim).fold(proxy, |proxy, host| proxy.no_proxy(host)).build().map(Some).map_err(refuse)
}

pub(super) fn input(address: &str) -> Result<Input> {
    let name = without_secrets(address);
    // The client would take the start of a password with an unescaped `/` for the host, and send the rest there.
    url::Url::parse(address).map_err(|_| invalid(&name))?;
    let is_https = name.to_lowercase().starts_with("https");
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but it builds with any C compiler")]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let agent = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .https_only(is_https)
        .proxy(proxy(&name, is_https)?)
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

fn invalid(name: &str) -> Error {
    Error::new("this is not a valid address").in_file(name).hint("Percent-encode any special character in it.")
}

fn failure(name: &str, error: &ureq::Error) -> Error {
    let (cause, hint) = match error {
        ureq::Error::Timeout(_) => return program::timed_out(name, "the download"),
        ureq::Error::StatusCode(status @ (401 | 403)) => {
            (format!("the server answered {status}"), "Download it with your credentials and pipe it in as `-`.")
        }
        ureq::Error::StatusCode(status) => (format!("the server answered {status}"), "Check the address."),
        // The library would quote the address.
        ureq::Error::BadUri(_) => return invalid(name),
        _ => (format!("could not download it: {error}"), "Check the address, the connection and HTTPS_PROXY."),
    };
    Error::new(words_without_secrets(&cause)).in_file(name).hint(hint)
}

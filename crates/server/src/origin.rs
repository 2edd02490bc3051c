//! Other sites that may use the API, and the headers that tell a browser so.

use std::str::FromStr;

use axum::extract::Request;
use axum::http::header::{self, HeaderValue};
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};

use crate::routes::LOSSES;

/// A scheme, a host and perhaps a port, in the form in which a browser sends them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin(String);

impl Origin {
    pub(crate) fn is(&self, header: &HeaderValue) -> bool {
        self.0.as_bytes().eq_ignore_ascii_case(header.as_bytes())
    }
}

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Origin, &'static str> {
        // Any site at all can make a request whose origin is `null`.
        if text.contains('*') || text.trim() == "null" {
            return Err("that would let in any site: name each one, such as https://example.org");
        }
        let form = "use a scheme and a host with no path, such as http://localhost:5173";
        let uri: Uri = text.trim().to_ascii_lowercase().parse().map_err(|_| form)?;
        let (scheme, authority) = uri.scheme_str().zip(uri.authority()).ok_or(form)?;
        let (host, port) = (authority.host(), authority.port_u16());
        let whole = port.map_or(host.to_owned(), |port| format!("{host}:{port}"));
        if whole != authority.as_str() || uri.path() != "/" || uri.query().is_some() {
            return Err(form);
        }
        let is_usual = matches!((scheme, port), ("http", Some(80)) | ("https", Some(443)));
        Ok(Origin(format!("{scheme}://{}", if is_usual { host } else { &whole })))
    }
}

pub fn is_preflight(request: &Request) -> bool {
    request.method() == Method::OPTIONS
        && request.headers().contains_key(header::ACCESS_CONTROL_REQUEST_METHOD)
}

pub fn preflight(request: &Request) -> Response {
    let headers = [
        ("access-control-allow-methods", "GET, POST, PUT, DELETE"),
        ("access-control-max-age", "600"),
        // Chromium asks this before a public site may reach a local address.
        ("access-control-allow-private-network", "true"),
    ];
    let asked = request.headers().get(header::ACCESS_CONTROL_REQUEST_HEADERS).cloned();
    let asked = asked.map(|names| [(header::ACCESS_CONTROL_ALLOW_HEADERS, names)]);
    (StatusCode::NO_CONTENT, headers, asked, ()).into_response()
}

/// Lets the page at `origin` read the response, a refusal too.
pub fn share(response: &mut Response, origin: HeaderValue) {
    let exposed = [LOSSES, header::RETRY_AFTER, header::WWW_AUTHENTICATE];
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    headers.append(header::VARY, header::ORIGIN.into());
    for name in exposed {
        headers.append(header::ACCESS_CONTROL_EXPOSE_HEADERS, name.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_read_as_a_browser_would_send_it() {
        let read = |text: &str| text.parse().map(|Origin(origin)| origin).ok();
        for (typed, sent) in [
            (" HTTPS://Example.org:443/ ", "https://example.org"),
            ("http://[::1]:5173", "http://[::1]:5173"),
            ("tauri://localhost", "tauri://localhost"),
        ] {
            assert_eq!(read(typed).as_deref(), Some(sent));
        }
        for bad in
            ["*", "null", "", "a.org", "https://*.a.org", "https://a.org/b", "http://u@a.org"]
        {
            assert_eq!(read(bad), None, "{bad}");
        }
        assert_eq!(read("http://a.org:99999"), None);
    }
}

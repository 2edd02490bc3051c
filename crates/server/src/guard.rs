//! Who may use the service.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use kifune_app::{ApiError, Code};
use subtle::ConstantTimeEq;

use crate::StartError;
use crate::error::HttpError;
use crate::origin::{self, Origin};

const RESPONSE_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Guard {
    token: Option<String>,
    origins: Vec<Origin>,
}

impl Guard {
    pub fn new(
        host: IpAddr,
        token: Option<String>,
        origins: Vec<Origin>,
    ) -> Result<Guard, StartError> {
        // These characters need no escaping in a URL or a header.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~".contains(c);
        match &token {
            None if !host.is_loopback() => Err(StartError::TokenNeeded(host)),
            Some(token) if token.len() < 16 || !token.chars().all(is_plain) => {
                Err(StartError::WeakToken)
            }
            _ => Ok(Guard { token, origins }),
        }
    }

    fn allowed_origin(&self, request: &Request) -> Option<HeaderValue> {
        let given = request.headers().get(header::ORIGIN)?;
        self.origins.iter().any(|origin| origin.is(given)).then(|| given.clone())
    }

    fn check(&self, request: &Request) -> Result<(), ApiError> {
        let text = |name| request.headers().get(name).map(|v| v.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        // A foreign name that resolves to loopback is how a web page reaches a local service.
        // Such a page has no token, so with one the service may go by any name, a proxy's too.
        if self.token.is_none() && !names_loopback(host) {
            return Err(Code::ForeignHost.because(format!("Host {host:?} is not this machine")));
        }
        let is_own = |origin: &str| {
            let authority = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
            authority.is_some_and(|authority| authority.eq_ignore_ascii_case(host))
        };
        let is_allowed = self.allowed_origin(request).is_some();
        if let Some(origin) = text(header::ORIGIN).filter(|origin| !is_own(origin) && !is_allowed) {
            let cause = format!("Origin {origin:?} is not this app, nor named with --allow-origin");
            return Err(Code::ForeignOrigin.because(cause));
        }
        // A browser sends no token with a preflight, which is answered here and does nothing.
        if is_allowed && origin::is_preflight(request) {
            return Ok(());
        }
        let path = request.uri().path();
        let is_public = !path.starts_with("/api/") || path == "/api/health";
        let Some(token) = self.token.as_ref().filter(|_| !is_public) else { return Ok(()) };
        let bearer = text(header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        // A browser cannot put a header on a WebSocket.
        let query = request.uri().query().filter(|_| path == "/api/analysis/live");
        let given = bearer.map(|(_, given)| given).or(query.and_then(|q| q.strip_prefix("token=")));
        if given.is_some_and(|given| given.as_bytes().ct_eq(token.as_bytes()).into()) {
            Ok(())
        } else {
            Err(Code::Unauthorized.because("send the token as `Authorization: Bearer TOKEN`"))
        }
    }
}

fn names_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}

pub async fn protect(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let allowed = guard.allowed_origin(&request);
    let mut response = match guard.check(&request) {
        Ok(()) if allowed.is_some() && origin::is_preflight(&request) => {
            origin::preflight(&request)
        }
        Ok(()) => next.run(request).await,
        Err(refusal) => HttpError::from(refusal).into_response(),
    };
    if let Some(allowed) = allowed {
        origin::share(&mut response, allowed);
    }
    for (name, value) in RESPONSE_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn any_address_but_loopback_needs_a_strong_token() {
        let everywhere = Ipv4Addr::UNSPECIFIED.into();
        assert!(matches!(
            Guard::new(everywhere, None, Vec::new()),
            Err(StartError::TokenNeeded(_))
        ));
        assert!(matches!(
            Guard::new(everywhere, Some("abc".into()), Vec::new()),
            Err(StartError::WeakToken)
        ));
    }
}

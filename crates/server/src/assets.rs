//! The page's files. A release build holds them; a debug build reads them from the source tree.

use axum::http::{Method, Uri, header};
use axum::response::{IntoResponse, Response};
use kifune_app::http::no_route;

use crate::error::HttpError;

#[derive(rust_embed::Embed)]
#[folder = "../../web/src"]
struct Assets;

pub async fn serve(method: Method, uri: Uri) -> Result<Response, HttpError> {
    let path = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        path => path,
    };
    let file = matches!(method, Method::GET | Method::HEAD).then(|| Assets::get(path)).flatten();
    let file = file.ok_or_else(|| no_route(method.as_str(), uri.path()))?;
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    Ok(([(header::CONTENT_TYPE, kind)], file.data).into_response())
}

//! Sending a game or a study as a file.

use axum::http::{HeaderName, header};
use axum::response::{IntoResponse, Response};
use kifune_app::http::{LOSSES_HEADER, losses};
use kifune_records::Written;

pub const LOSSES: HeaderName = HeaderName::from_static(LOSSES_HEADER);

pub fn download(written: Written) -> Response {
    let headers =
        [(header::CONTENT_TYPE, "application/octet-stream".to_owned()), (LOSSES, losses(&written))];
    (headers, written.bytes).into_response()
}

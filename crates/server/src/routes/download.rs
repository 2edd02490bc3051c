//! Sending a game or a study as a file.

use std::collections::BTreeMap;

use axum::http::{HeaderName, header};
use axum::response::{IntoResponse, Response};
use kifune_app::text::Text;
use kifune_records::{Format, Written};
use serde::Deserialize;
use utoipa::IntoParams;

pub const LOSSES: HeaderName = HeaderName::from_static("kifune-losses");

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// `sgf` (the default), `lib`, `psq`, `pos`, `sav`, `bdt`, `moves` or `offsets`.
    #[param(value_type = Option<String>)]
    format: Option<Text<Format>>,
}

impl Export {
    pub fn format(&self) -> Format {
        self.format.map_or(Format::Sgf, |format| format.0)
    }
}

pub fn download(written: Written) -> Response {
    let losses: BTreeMap<_, _> = written.losses.iter().map(|(loss, n)| (loss.name(), n)).collect();
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (LOSSES, serde_json::json!(losses).to_string()),
    ];
    (headers, written.bytes).into_response()
}

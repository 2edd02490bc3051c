//! What the HTTP API means apart from any transport, for the server and the npm package alike.

use std::collections::BTreeMap;
use std::time::Duration;

use kifune_records::{Format, Written};
use serde::de::DeserializeOwned;
use serde::de::value::{Error, MapDeserializer};
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use crate::error::{ApiError, Code};
use crate::questions::Search;
use crate::text::Text;

/// The longest game is under 3 KB as a move string.
pub const MAX_JSON_BYTES: usize = 64 << 10;
/// A RenLib library of 16 million moves.
pub const MAX_STUDY_BYTES: usize = 32 << 20;
/// Room for RenjuNet's whole database.
pub const MAX_BOOK_BYTES: usize = 128 << 20;
pub const MAX_PROBLEMS_BYTES: usize = 4 << 20;

pub const LOSSES_HEADER: &str = "kifune-losses";

/// Each kind of search waits in a queue of its own.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// A game's reply.
    Play,
    /// An analysis as short as a hint.
    Brief,
    Long,
}

impl Purpose {
    pub fn of(search: &Search) -> Purpose {
        if search.time < Duration::from_secs(1) { Purpose::Brief } else { Purpose::Long }
    }

    /// The coach's searches are limited by nodes, and come near this only on an overloaded machine.
    pub fn coach_deadline(self) -> Duration {
        Duration::from_secs(if self == Purpose::Long { 120 } else { 10 })
    }
}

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

/// The value of [`LOSSES_HEADER`].
pub fn losses(written: &Written) -> String {
    let losses: BTreeMap<_, _> = written.losses.iter().map(|(loss, n)| (loss.name(), n)).collect();
    serde_json::json!(losses).to_string()
}

/// Reads a JSON object; no text at all is an empty one. An error names the field, line and column.
pub fn read_body<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ApiError> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let bytes = match bytes.trim_ascii().first() {
        None => b"{}",
        Some(b'{') => bytes,
        // Serde would otherwise fill a struct's fields from an array, in order.
        Some(_) => return Err(Code::BadRequest.because("the body must be a JSON object in UTF-8")),
    };
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    let value = serde_path_to_error::deserialize(&mut reader);
    let value = value.map_err(|cause| Code::BadRequest.because(cause))?;
    reader.end().map_err(|cause| Code::BadRequest.because(cause))?;
    Ok(value)
}

/// Reads what follows the `?` of an address.
pub fn read_query<T: DeserializeOwned>(query: &str) -> Result<T, ApiError> {
    let reader = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
    serde_path_to_error::deserialize(reader).map_err(|cause| ApiError::field("the query", cause))
}

/// Reads the named parts of a path, once they are decoded.
pub fn read_segments<'a, T: DeserializeOwned>(
    named: impl Iterator<Item = (&'a str, &'a str)>,
) -> Result<T, ApiError> {
    T::deserialize(MapDeserializer::<_, Error>::new(named))
        .map_err(|cause| ApiError::field("the path", cause))
}

/// The number of one of the book's games, from its place in a path.
pub fn game_number(id: &str) -> Result<u64, ApiError> {
    id.parse().map_err(|_| Code::NotFound.because("the book has no such game"))
}

pub fn path_is_no_text() -> ApiError {
    ApiError::field("the path", "it is not UTF-8")
}

pub fn too_large(most: usize) -> ApiError {
    Code::TooLarge.because(format!("the body is larger than {most} bytes"))
}

pub fn no_route(method: &str, path: &str) -> ApiError {
    Code::NotFound.because(format!("no route for {method} {path}; see /api/openapi.json"))
}

pub fn wrong_method(method: &str, path: &str) -> ApiError {
    Code::MethodNotAllowed.because(format!("{path} does not take {method}"))
}

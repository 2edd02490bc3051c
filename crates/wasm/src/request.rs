//! A request, and the reading of its parts.

use kifune_app::ApiError;
use kifune_app::http::{MAX_JSON_BYTES, read_body, read_query, too_large};
use serde::de::DeserializeOwned;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub(crate) method: &'a str,
    pub(crate) path: &'a str,
    query: &'a str,
    body: &'a [u8],
}

impl<'a> Request<'a> {
    /// `address` is a path from `/api/` on, with any query.
    pub fn new(method: &'a str, address: &'a str, body: &'a [u8]) -> Request<'a> {
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        Request { method, path, query, body }
    }

    pub(crate) fn query<T: DeserializeOwned>(&self) -> Result<T, ApiError> {
        read_query(self.query)
    }

    pub(crate) fn json<T: DeserializeOwned>(&self) -> Result<T, ApiError> {
        read_body(self.file(MAX_JSON_BYTES)?)
    }

    pub(crate) fn file(&self, most: usize) -> Result<&'a [u8], ApiError> {
        (self.body.len() <= most).then_some(self.body).ok_or_else(|| too_large(most))
    }
}

//! What an address carries. Axum's own extractors would refuse in plain text.

use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::request::Parts;
use kifune_app::http::{path_is_no_text, read_query, read_segments};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::IntoParams;

use crate::error::HttpError;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct Id {
    /// The id of the game, study or character.
    pub id: String,
}

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Id, HttpError> {
        Segments::from_request_parts(parts, state).await.map(|Segments(id)| id)
    }
}

/// The parts of the path that a route names.
pub struct Segments<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Segments<T> {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Segments<T>, HttpError> {
        let named = RawPathParams::from_request_parts(parts, state).await;
        Ok(Segments(read_segments(named.map_err(|_| path_is_no_text())?.iter())?))
    }
}

/// The query string.
pub struct Parameters<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Parameters<T> {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Parameters<T>, HttpError> {
        Ok(Parameters(read_query(parts.uri.query().unwrap_or_default())?))
    }
}

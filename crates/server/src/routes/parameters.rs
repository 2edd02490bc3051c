//! What an address carries. Axum's own extractors would refuse in plain text.

use axum::extract::{FromRequestParts, Path, Query};
use axum::http::request::Parts;
use kifune_app::Code;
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
        let path = Path::<T>::from_request_parts(parts, state).await;
        path.map(|Path(named)| Segments(named))
            .map_err(|refusal| Code::BadRequest.because(refusal.body_text()).into())
    }
}

/// The query string.
pub struct Parameters<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Parameters<T> {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Parameters<T>, HttpError> {
        let query = Query::try_from_uri(&parts.uri).map(|Query(query)| Parameters(query));
        query.map_err(|refusal| Code::BadRequest.because(refusal.body_text()).into())
    }
}

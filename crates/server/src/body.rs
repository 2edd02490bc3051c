//! Reading a request's body.

use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Request};
use axum::http::StatusCode;
use kifune_app::http::{MAX_JSON_BYTES, read_body, too_large};
use kifune_app::{ApiError, Code};
use serde::de::DeserializeOwned;

use crate::error::HttpError;

const TIMEOUT: Duration = Duration::from_secs(10);

/// A JSON body. `Content-Type` is not asked for, since the Origin check stops foreign forms.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Sync + Send> FromRequest<S> for Body<T> {
    type Rejection = HttpError;

    async fn from_request(request: Request, _: &S) -> Result<Body<T>, HttpError> {
        Ok(Body(read_body(&read(request, MAX_JSON_BYTES, TIMEOUT).await?)?))
    }
}

pub async fn read(mut request: Request, most: usize, timeout: Duration) -> Result<Bytes, ApiError> {
    DefaultBodyLimit::max(most).apply(&mut request);
    match tokio::time::timeout(timeout, Bytes::from_request(request, &())).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(refusal)) if refusal.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            Err(too_large(most))
        }
        Ok(Err(refusal)) => Err(Code::BadRequest.because(refusal.body_text())),
        Err(_) => Err(Code::SlowBody.because(format!("the body took over {timeout:?}"))),
    }
}

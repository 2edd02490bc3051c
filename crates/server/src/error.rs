//! The app's errors as HTTP responses.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use kifune_app::{ApiError, Code};

pub struct HttpError(pub ApiError);

/// Every error that a client hears of passes through here, so faults are logged once.
impl From<ApiError> for HttpError {
    fn from(error: ApiError) -> HttpError {
        if error.error == Code::Internal {
            tracing::error!("{error}");
        }
        HttpError(error)
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let extra = match self.0.error {
            Code::Busy => Some((header::RETRY_AFTER, "1")),
            Code::Unauthorized => Some((header::WWW_AUTHENTICATE, "Bearer")),
            _ => None,
        };
        let status = StatusCode::from_u16(self.0.error.status()).expect("a status of HTTP");
        let mut response = (status, Json(self.0)).into_response();
        response.headers_mut().extend(extra.map(|(name, v)| (name, HeaderValue::from_static(v))));
        response
    }
}

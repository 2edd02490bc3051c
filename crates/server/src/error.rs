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
        let mut response = (status(self.0.error), Json(self.0)).into_response();
        response.headers_mut().extend(extra.map(|(name, v)| (name, HeaderValue::from_static(v))));
        response
    }
}

fn status(code: Code) -> StatusCode {
    match code {
        Code::BadRequest => StatusCode::BAD_REQUEST,
        Code::Unauthorized => StatusCode::UNAUTHORIZED,
        Code::ForeignHost | Code::ForeignOrigin => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        Code::SlowBody => StatusCode::REQUEST_TIMEOUT,
        Code::Stale | Code::GameOver | Code::OutOfTurn | Code::Stopped => StatusCode::CONFLICT,
        Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Code::IllegalMove | Code::BadFile => StatusCode::UNPROCESSABLE_ENTITY,
        Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        Code::Busy => StatusCode::SERVICE_UNAVAILABLE,
        Code::NotStored => StatusCode::INSUFFICIENT_STORAGE,
    }
}

use std::time::Duration;

use axum::Json;
use axum::extract::Request;
use kifune_app::backup::{MAX_BYTES, RestoreReport};
use kifune_app::{ApiError, App};

use super::Reply;
use crate::body;
use crate::error::HttpError;
use crate::service::Shared;

const UPLOAD_PATIENCE: Duration = Duration::from_secs(600);

/// Get all that is stored, as one file.
#[utoipa::path(get, path = "/api/backup", responses(
    (status = 200, description = "The backup.", content_type = "application/octet-stream"),
))]
pub async fn backup(service: Shared) -> Result<Vec<u8>, HttpError> {
    Ok(service.call(App::backup).await?)
}

/// Add what a backup holds. Nothing that is stored is lost.
#[utoipa::path(post, path = "/api/backup", request_body(
    description = "The file itself, of up to 256 MiB.",
    content(("application/octet-stream")),
), responses(
    (status = 200, description = "What was added.", body = RestoreReport),
    (status = 503, description = "Too many files are arriving; see Retry-After.", body = ApiError),
))]
pub async fn restore(service: Shared, request: Request) -> Reply<RestoreReport> {
    let _turn = service.upload_turn()?;
    let file = body::read(request, MAX_BYTES, UPLOAD_PATIENCE).await?;
    Ok(Json(service.call_studies(move |app| app.restore(&file)).await?))
}

use std::time::Duration;

use axum::Json;
use axum::extract::Request;
use axum::http::StatusCode;
use kifune_app::ApiError;
use kifune_app::characters::{CharacterFiles, CharacterList, CharacterView};
use kifune_app::http::read_body;

use super::parameters::Id;
use super::{Created, Reply};
use crate::body;
use crate::error::HttpError;
use crate::service::Shared;

const UPLOAD_PATIENCE: Duration = Duration::from_secs(60);

/// Get the default character.
#[utoipa::path(get, path = "/api/character", operation_id = "character", responses(
    (status = 200, description = "The character.", body = CharacterView),
))]
pub async fn default(service: Shared) -> Reply<CharacterView> {
    Ok(Json(service.call(|app| app.character(None)).await?))
}

/// List the characters that the engine can play as.
#[utoipa::path(get, path = "/api/characters", operation_id = "list_characters", responses(
    (status = 200, description = "All of them.", body = CharacterList),
))]
pub async fn list(service: Shared) -> Reply<CharacterList> {
    Ok(Json(service.call(|app| app.characters()).await?))
}

/// Add a character, or replace the added one with its id.
#[utoipa::path(post, path = "/api/characters", operation_id = "add_character", request_body = CharacterFiles, responses(
    (status = 201, description = "The character.", body = CharacterView),
    (status = 503, description = "Too many files are arriving; see Retry-After.", body = ApiError),
))]
pub async fn add(service: Shared, request: Request) -> Created<CharacterView> {
    let _turn = service.upload_turn()?;
    let bytes = body::read(request, CharacterFiles::MAX_BYTES, UPLOAD_PATIENCE).await?;
    let view = service.call(move |app| app.add_character(read_body(&bytes)?)).await?;
    Ok((StatusCode::CREATED, Json(view)))
}

/// Get a character with its pictures.
#[utoipa::path(get, path = "/api/characters/{id}", operation_id = "show_character", params(Id), responses(
    (status = 200, description = "The character.", body = CharacterView),
))]
pub async fn show(service: Shared, Id { id }: Id) -> Reply<CharacterView> {
    Ok(Json(service.call(move |app| app.character(Some(&id))).await?))
}

/// Remove a character that was added. Its games stay.
#[utoipa::path(delete, path = "/api/characters/{id}", operation_id = "remove_character", params(Id), responses(
    (status = 204, description = "It is gone."),
))]
pub async fn remove(service: Shared, Id { id }: Id) -> Result<StatusCode, HttpError> {
    service.call(move |app| app.remove_character(&id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

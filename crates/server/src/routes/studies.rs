use std::time::Duration;

use axum::Json;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::Response;
use kifune_app::ApiError;
use kifune_app::http::{Export, MAX_STUDY_BYTES};
use kifune_app::position::{PositionText, Scene};
use kifune_app::study::{
    Edits, Import, KeptReview, NewStudy, Page, Place, StudyList, StudyView, Undo,
};

use super::download::download;
use super::parameters::{Id, Parameters};
use super::{Created, Reply};
use crate::body::{self, Body};
use crate::error::HttpError;
use crate::service::Shared;

const UPLOAD_PATIENCE: Duration = Duration::from_secs(120);

/// Describe a position: its stones, forbidden points, result and opening.
#[utoipa::path(post, path = "/api/position", request_body = PositionText, responses(
    (status = 200, description = "The position.", body = Scene),
))]
pub async fn describe(Body(position): Body<PositionText>) -> Reply<Scene> {
    Ok(Json(position.scene()?))
}

/// Start a study from a position, and show its last move.
///
/// The list leaves it out until it is edited or reviewed, and until then it is deleted after 30
/// days out of use.
#[utoipa::path(post, path = "/api/studies", operation_id = "create_study", request_body = NewStudy, responses(
    (status = 201, description = "The new study, or the one that the same key has started.", body = StudyView),
))]
pub async fn create(service: Shared, Body(new): Body<NewStudy>) -> Created<StudyView> {
    Ok((StatusCode::CREATED, Json(service.call_studies(|app| app.create_study(new)).await?)))
}

/// Start a study from a game file, which is known by its content.
#[utoipa::path(post, path = "/api/studies/import", params(Import), request_body(
    description = "The file itself, of up to 32 MiB.",
    content(("application/octet-stream")),
), responses(
    (status = 201, description = "The new study, or the one that the same key has started.", body = StudyView),
    (status = 503, description = "Too many files are arriving; see Retry-After.", body = ApiError),
))]
pub async fn import(
    service: Shared,
    Parameters(import): Parameters<Import>,
    request: Request,
) -> Created<StudyView> {
    let _turn = service.upload_turn()?;
    let file = body::read(request, MAX_STUDY_BYTES, UPLOAD_PATIENCE).await?;
    let view = service.call_studies(move |app| app.import_study(import, &file)).await?;
    Ok((StatusCode::CREATED, Json(view)))
}

/// List the studies, last changed first.
#[utoipa::path(get, path = "/api/studies", operation_id = "list_studies", params(Page), responses(
    (status = 200, description = "One page of studies.", body = StudyList),
))]
pub async fn list(service: Shared, Parameters(page): Parameters<Page>) -> Reply<StudyList> {
    Ok(Json(service.call(|app| app.studies(page)).await?))
}

/// Get one node of a study, with its line.
#[utoipa::path(get, path = "/api/studies/{id}", operation_id = "show_study", params(Id, Place), responses(
    (status = 200, description = "One node of the study, with its line.", body = StudyView),
))]
pub async fn show(
    service: Shared,
    Id { id }: Id,
    Parameters(place): Parameters<Place>,
) -> Reply<StudyView> {
    Ok(Json(service.call_studies(move |app| app.study(&id, place)).await?))
}

/// Get the kept review that judges most of a line.
#[utoipa::path(get, path = "/api/studies/{id}/review", operation_id = "show_review", params(Id, Place), responses(
    (status = 200, description = "The review, if there is one.", body = KeptReview),
))]
pub async fn review(
    service: Shared,
    Id { id }: Id,
    Parameters(place): Parameters<Place>,
) -> Reply<KeptReview> {
    Ok(Json(service.call_studies(move |app| app.kept_review(&id, place)).await?))
}

/// Delete a study for good.
#[utoipa::path(delete, path = "/api/studies/{id}", operation_id = "delete_study", params(Id), responses(
    (status = 204, description = "It is gone."),
))]
pub async fn delete(service: Shared, Id { id }: Id) -> Result<StatusCode, HttpError> {
    service.call_studies(move |app| app.delete_study(&id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Change a study's moves, stones and notes.
#[utoipa::path(post, path = "/api/studies/{id}/edits", params(Id), request_body = Edits, responses(
    (status = 200, description = "One node of the study, with its line.", body = StudyView),
))]
pub async fn edit(service: Shared, Id { id }: Id, Body(edits): Body<Edits>) -> Reply<StudyView> {
    Ok(Json(service.call_studies(move |app| app.edit_study(&id, edits)).await?))
}

/// Take back the last request's edits.
#[utoipa::path(post, path = "/api/studies/{id}/undo", params(Id), request_body = Undo, responses(
    (status = 200, description = "One node of the study, with its line.", body = StudyView),
))]
pub async fn undo(service: Shared, Id { id }: Id, Body(undo): Body<Undo>) -> Reply<StudyView> {
    Ok(Json(service.call_studies(move |app| app.undo_edits(&id, undo)).await?))
}

/// Get a study as a file.
#[utoipa::path(get, path = "/api/studies/{id}/export", params(Id, Export), responses(
    (status = 200, description = "The file.", content_type = "application/octet-stream", headers(
        ("Kifune-Losses" = String, description = "What the format cannot hold, as a JSON object from kind to count."),
    )),
))]
pub async fn export(
    service: Shared,
    Id { id }: Id,
    Parameters(export): Parameters<Export>,
) -> Result<Response, HttpError> {
    Ok(download(service.call_studies(move |app| app.export_study(&id, export.format())).await?))
}

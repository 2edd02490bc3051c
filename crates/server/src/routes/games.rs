use axum::Json;
use axum::http::StatusCode;
use axum::response::Response;
use kifune_app::ApiError;
use kifune_app::game::{
    Action, ChoiceAction, EngineTurn, GameList, GameView, MoveAction, NewGame, ResignAction,
    Selection,
};
use kifune_app::http::{Export, Purpose};
use kifune_core::StopFlag;

use super::download::download;
use super::parameters::{Id, Parameters};
use super::{Created, Reply};
use crate::body::Body;
use crate::error::HttpError;
use crate::service::Shared;

/// Start a game.
#[utoipa::path(post, path = "/api/games", request_body = NewGame, responses(
    (status = 201, description = "The new game.", body = GameView),
))]
pub async fn create(service: Shared, Body(new): Body<NewGame>) -> Created<GameView> {
    Ok((StatusCode::CREATED, Json(service.call(|app| app.create_game(new)).await?)))
}

/// Get a game.
#[utoipa::path(get, path = "/api/games/{id}", params(Id), responses(
    (status = 200, description = "The game.", body = GameView),
))]
pub async fn show(service: Shared, Id { id }: Id) -> Reply<GameView> {
    Ok(Json(service.call(move |app| app.game(&id)).await?))
}

/// Play a person's move, or place an opening stone.
#[utoipa::path(post, path = "/api/games/{id}/moves", params(Id), request_body = MoveAction, responses(
    (status = 200, description = "The game after the change.", body = GameView),
))]
pub async fn play(service: Shared, Id { id }: Id, Body(body): Body<MoveAction>) -> Reply<GameView> {
    Ok(Json(service.call(move |app| app.play(&id, body)).await?))
}

/// Have the engine take its turn.
///
/// The search lasts only as long as the request, and may be asked for again.
#[utoipa::path(post, path = "/api/games/{id}/reply", params(Id), request_body = Action, responses(
    (status = 200, description = "The game after the change.", body = GameView),
    (status = 503, description = "The search queue is full; see Retry-After.", body = ApiError),
))]
pub async fn reply(service: Shared, Id { id }: Id, Body(body): Body<Action>) -> Reply<GameView> {
    let ticket = service.pool.admit(Purpose::Play)?;
    let turn = service.call(move |app| app.begin_reply(&id, body)).await?;
    let search = ticket.run(EngineTurn::DEADLINE, StopFlag::new(), move |engines, stop| {
        Ok((turn.search(engines, stop)?, turn))
    });
    let (reply, turn) = search.await?;
    Ok(Json(service.call(move |app| app.finish_reply(&turn, reply)).await?))
}

/// Make a person's swap2 choice.
#[utoipa::path(post, path = "/api/games/{id}/choice", params(Id), request_body = ChoiceAction, responses(
    (status = 200, description = "The game after the change.", body = GameView),
))]
pub async fn choose(
    service: Shared,
    Id { id }: Id,
    Body(body): Body<ChoiceAction>,
) -> Reply<GameView> {
    Ok(Json(service.call(move |app| app.choose(&id, body)).await?))
}

/// Take back a person's last stone, and the engine's answer to it.
#[utoipa::path(post, path = "/api/games/{id}/take-back", params(Id), request_body = Action, responses(
    (status = 200, description = "The game after the change.", body = GameView),
))]
pub async fn take_back(
    service: Shared,
    Id { id }: Id,
    Body(body): Body<Action>,
) -> Reply<GameView> {
    Ok(Json(service.call(move |app| app.take_back(&id, body)).await?))
}

/// Resign for a person.
#[utoipa::path(post, path = "/api/games/{id}/resign", params(Id), request_body = ResignAction, responses(
    (status = 200, description = "The game after the change.", body = GameView),
))]
pub async fn resign(
    service: Shared,
    Id { id }: Id,
    Body(body): Body<ResignAction>,
) -> Reply<GameView> {
    Ok(Json(service.call(move |app| app.resign(&id, body)).await?))
}

/// Follow a finished game with another, colours changed.
#[utoipa::path(post, path = "/api/games/{id}/rematch", params(Id), request_body = Action, responses(
    (status = 201, description = "The new game.", body = GameView),
))]
pub async fn rematch(
    service: Shared,
    Id { id }: Id,
    Body(body): Body<Action>,
) -> Created<GameView> {
    Ok((StatusCode::CREATED, Json(service.call(move |app| app.rematch(&id, body)).await?)))
}

/// List the games, latest first.
#[utoipa::path(get, path = "/api/games", params(Selection), responses(
    (status = 200, description = "One page of games.", body = GameList),
))]
pub async fn list(
    service: Shared,
    Parameters(selection): Parameters<Selection>,
) -> Reply<GameList> {
    Ok(Json(service.call(move |app| app.games(&selection)).await?))
}

/// Get a game as a file.
#[utoipa::path(get, path = "/api/games/{id}/export", operation_id = "export_game", params(Id, Export), responses(
    (status = 200, description = "The file, with `Kifune-Losses` as for a study.", content_type = "application/octet-stream"),
))]
pub async fn export(
    service: Shared,
    Id { id }: Id,
    Parameters(export): Parameters<Export>,
) -> Result<Response, HttpError> {
    Ok(download(service.call(move |app| app.export_game(&id, export.format())).await?))
}

/// Get the games of a list as one SGF file.
#[utoipa::path(get, path = "/api/games/export", params(Selection), responses(
    (status = 200, description = "The file.", content_type = "application/octet-stream"),
))]
pub async fn export_all(
    service: Shared,
    Parameters(selection): Parameters<Selection>,
) -> Result<Vec<u8>, HttpError> {
    Ok(service.call(|app| app.export_games(selection)).await?)
}

/// Delete a game for good.
#[utoipa::path(delete, path = "/api/games/{id}", operation_id = "delete_game", params(Id), responses(
    (status = 204, description = "It is gone."),
))]
pub async fn delete(service: Shared, Id { id }: Id) -> Result<StatusCode, HttpError> {
    service.call(move |app| app.delete_game(&id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

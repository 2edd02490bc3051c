use std::time::Duration;

use axum::Json;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::Response;
use kifune_app::ApiError;
use kifune_app::book::{
    BookComment, BookFileName, BookGames, BookGamesRequest, BookImport, BookStudy, BookView,
};
use kifune_app::http::{MAX_BOOK_BYTES, game_number};
use kifune_app::position::PositionText;
use kifune_app::study::StudyView;

use super::download::download;
use super::parameters::{Id, Parameters};
use super::{Created, Reply};
use crate::body::{self, Body};
use crate::error::HttpError;
use crate::service::Shared;

const UPLOAD_PATIENCE: Duration = Duration::from_secs(300);

/// Look a position up in the book: its known moves, with their scores and games.
#[utoipa::path(post, path = "/api/book", operation_id = "look_up", request_body = PositionText, responses(
    (status = 200, description = "What is known.", body = BookView),
))]
pub async fn look_up(service: Shared, Body(position): Body<PositionText>) -> Reply<BookView> {
    Ok(Json(service.call(move |app| app.look_up(&position)).await?))
}

/// Set the book's comment on a position.
#[utoipa::path(post, path = "/api/book/comment", operation_id = "comment_in_book", request_body = BookComment, responses(
    (status = 200, description = "What is now known.", body = BookView),
))]
pub async fn comment(service: Shared, Body(request): Body<BookComment>) -> Reply<BookView> {
    Ok(Json(service.call(move |app| app.comment_in_book(&request)).await?))
}

/// List the book's games that reached a position, the last to be added first.
#[utoipa::path(post, path = "/api/book/games", operation_id = "book_games", request_body = BookGamesRequest, responses(
    (status = 200, description = "One page of games.", body = BookGames),
))]
pub async fn games(service: Shared, Body(request): Body<BookGamesRequest>) -> Reply<BookGames> {
    Ok(Json(service.call(move |app| app.book_games(&request)).await?))
}

/// Get one of the book's games, by its number.
#[utoipa::path(get, path = "/api/book/games/{id}", operation_id = "book_game", params(Id), responses(
    (status = 200, description = "The game as SGF.", content_type = "application/octet-stream"),
))]
pub async fn game(service: Shared, Id { id }: Id) -> Result<Response, HttpError> {
    Ok(download(service.call(move |app| app.book_game(game_number(&id)?)).await?))
}

/// Start a study from one of the book's games.
#[utoipa::path(post, path = "/api/book/games/{id}/study", operation_id = "study_book_game", params(Id), request_body = BookStudy, responses(
    (status = 201, description = "The new study, or the one that the same key has started.", body = StudyView),
))]
pub async fn study(
    service: Shared,
    Id { id }: Id,
    Body(request): Body<BookStudy>,
) -> Created<StudyView> {
    let view = service.call_studies(move |app| app.study_book_game(game_number(&id)?, &request));
    Ok((StatusCode::CREATED, Json(view.await?)))
}

/// Add a file of games, a library or a `.db` to the book.
#[utoipa::path(post, path = "/api/book/import", operation_id = "import_to_book", params(BookFileName), request_body(
    description = "The file itself, of up to 128 MiB.",
    content(("application/octet-stream")),
), responses(
    (status = 200, description = "What was added, and what could not be read.", body = BookImport),
    (status = 503, description = "Too many files are arriving; see Retry-After.", body = ApiError),
))]
pub async fn import(
    service: Shared,
    Parameters(name): Parameters<BookFileName>,
    request: Request,
) -> Reply<BookImport> {
    let _turn = service.upload_turn()?;
    let file = body::read(request, MAX_BOOK_BYTES, UPLOAD_PATIENCE).await?;
    Ok(Json(service.call(move |app| app.import_to_book(&name, &file)).await?))
}

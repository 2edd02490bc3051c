use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Request, State};
use kifune_app::coach::{
    Day, Deck, ImportReport, LevelAdvice, Mistake, MistakeReport, MoveCheck, NextPuzzle,
    ProblemImport, PuzzleAction, PuzzleMarks, PuzzleMove, PuzzlesView,
};
use kifune_app::game::Action;
use kifune_app::http::{MAX_PROBLEMS_BYTES, Purpose};
use kifune_app::{ApiError, App};
use kifune_core::StopFlag;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Reply;
use super::parameters::{Id, Parameters, Segments};
use crate::body::{self, Body};
use crate::error::HttpError;
use crate::service::{Service, Shared};

const UPLOAD_PATIENCE: Duration = Duration::from_secs(60);

pub fn routes() -> OpenApiRouter<Arc<Service>> {
    OpenApiRouter::new()
        .routes(routes!(show_puzzles))
        .routes(routes!(next_puzzle))
        .routes(routes!(try_move))
        .routes(routes!(try_marks))
        .routes(routes!(hint))
        .routes(routes!(solution))
        .routes(routes!(remove_puzzle))
        .routes(routes!(export_puzzles))
        .routes(routes!(add_mistake))
        .routes(routes!(import_problems))
        .routes(routes!(check_move))
        .routes(routes!(level_advice))
}

/// Runs `work` on one of the pool's workers.
async fn search<T: Send + 'static>(
    State(service): Shared,
    purpose: Purpose,
    work: impl FnOnce(&App, &StopFlag) -> Result<T, ApiError> + Send + 'static,
) -> Reply<T> {
    let deadline = purpose.coach_deadline();
    let (ticket, owned) = (service.pool.admit(purpose)?, Arc::clone(&service));
    Ok(Json(ticket.run(deadline, StopFlag::new(), move |_, stop| work(&owned.app, stop)).await?))
}

/// Get the puzzle last set, and the player's progress.
#[utoipa::path(get, path = "/api/puzzles/{track}/{set}", params(Deck, Day), responses(
    (status = 200, description = "The set.", body = PuzzlesView),
))]
async fn show_puzzles(
    service: Shared,
    Segments(deck): Segments<Deck>,
    Parameters(day): Parameters<Day>,
) -> Reply<PuzzlesView> {
    Ok(Json(service.call(move |app| app.puzzles(deck, day)).await?))
}

/// Set a puzzle near the player's rating, or one of their own that is due.
#[utoipa::path(post, path = "/api/puzzles/{track}/{set}/next", params(Deck), request_body = NextPuzzle, responses(
    (status = 200, description = "The set after the change.", body = PuzzlesView),
))]
async fn next_puzzle(
    service: Shared,
    Segments(deck): Segments<Deck>,
    Body(body): Body<NextPuzzle>,
) -> Reply<PuzzlesView> {
    Ok(Json(service.call(move |app| app.next_puzzle(deck, body)).await?))
}

/// Try a move in the open puzzle.
#[utoipa::path(post, path = "/api/puzzles/{track}/{set}/moves", params(Deck), request_body = PuzzleMove, responses(
    (status = 200, description = "The set after the change.", body = PuzzlesView),
))]
async fn try_move(
    service: Shared,
    Segments(deck): Segments<Deck>,
    Body(body): Body<PuzzleMove>,
) -> Reply<PuzzlesView> {
    search(service, Purpose::Brief, move |app, stop| app.try_puzzle_move(deck, body, stop)).await
}

/// Answer a puzzle that asks for the forbidden points.
#[utoipa::path(post, path = "/api/puzzles/{track}/{set}/marks", params(Deck), request_body = PuzzleMarks, responses(
    (status = 200, description = "The set after the change.", body = PuzzlesView),
))]
async fn try_marks(
    service: Shared,
    Segments(deck): Segments<Deck>,
    Body(body): Body<PuzzleMarks>,
) -> Reply<PuzzlesView> {
    Ok(Json(service.call(move |app| app.try_puzzle_marks(deck, body)).await?))
}

/// Get a hint: first an area, and then the point.
#[utoipa::path(post, path = "/api/puzzles/{track}/{set}/hint", params(Deck), request_body = PuzzleAction, responses(
    (status = 200, description = "The set after the change.", body = PuzzlesView),
))]
async fn hint(
    service: Shared,
    Segments(deck): Segments<Deck>,
    Body(body): Body<PuzzleAction>,
) -> Reply<PuzzlesView> {
    search(service, Purpose::Brief, move |app, stop| app.puzzle_hint(deck, body, stop)).await
}

/// Give the open puzzle up, and get its solution.
#[utoipa::path(post, path = "/api/puzzles/{track}/{set}/solution", params(Deck), request_body = PuzzleAction, responses(
    (status = 200, description = "The set after the change.", body = PuzzlesView),
))]
async fn solution(
    service: Shared,
    Segments(deck): Segments<Deck>,
    Body(body): Body<PuzzleAction>,
) -> Reply<PuzzlesView> {
    search(service, Purpose::Brief, move |app, stop| app.puzzle_solution(deck, body, stop)).await
}

/// Drop the player's own puzzle that was last set, and set the next.
#[utoipa::path(post, path = "/api/puzzles/{track}/{set}/remove", params(Deck), request_body = PuzzleAction, responses(
    (status = 200, description = "The set after the change.", body = PuzzlesView),
))]
async fn remove_puzzle(
    service: Shared,
    Segments(deck): Segments<Deck>,
    Body(body): Body<PuzzleAction>,
) -> Reply<PuzzlesView> {
    Ok(Json(service.call(move |app| app.remove_puzzle(deck, body)).await?))
}

/// Get the player's own puzzles as one SGF file.
#[utoipa::path(get, path = "/api/puzzles/{track}/{set}/export", params(Deck), responses(
    (status = 200, description = "The file.", content_type = "application/octet-stream"),
))]
async fn export_puzzles(
    service: Shared,
    Segments(deck): Segments<Deck>,
) -> Result<Vec<u8>, HttpError> {
    Ok(service.call(move |app| app.export_puzzles(deck)).await?)
}

/// Make a puzzle of a missed win or a failed defence.
#[utoipa::path(post, path = "/api/puzzles/mistakes", request_body = Mistake, responses(
    (status = 200, description = "What came of it.", body = MistakeReport),
))]
async fn add_mistake(service: Shared, Body(body): Body<Mistake>) -> Reply<MistakeReport> {
    search(service, Purpose::Long, |app, stop| app.add_mistake(body, stop)).await
}

/// Check the next few problems of a file, and keep the sound ones.
#[utoipa::path(post, path = "/api/puzzles/import", params(ProblemImport), request_body(
    description = "The file itself, of up to 4 MiB.",
    content(("application/octet-stream")),
), responses(
    (status = 200, description = "What came of each.", body = ImportReport),
))]
async fn import_problems(
    service: Shared,
    Parameters(import): Parameters<ProblemImport>,
    request: Request,
) -> Reply<ImportReport> {
    let _turn = service.upload_turn()?;
    let file = body::read(request, MAX_PROBLEMS_BYTES, UPLOAD_PATIENCE).await?;
    search(service.clone(), Purpose::Long, move |app, stop| {
        app.import_problems(import, &file, stop)
    })
    .await
}

/// For a teaching game, judge the person's move before the engine answers it.
#[utoipa::path(post, path = "/api/games/{id}/check", params(Id), request_body = Action, responses(
    (status = 200, description = "The verdict. The game is unchanged.", body = MoveCheck),
))]
async fn check_move(service: Shared, Id { id }: Id, Body(body): Body<Action>) -> Reply<MoveCheck> {
    search(service, Purpose::Brief, move |app, stop| app.check_move(&id, &body, stop)).await
}

/// Ask whether the results up to a finished game call for another level.
#[utoipa::path(get, path = "/api/games/{id}/level", params(Id), responses(
    (status = 200, description = "The advice.", body = LevelAdvice),
))]
async fn level_advice(service: Shared, Id { id }: Id) -> Reply<LevelAdvice> {
    Ok(Json(service.call(move |app| app.level_advice(&id)).await?))
}

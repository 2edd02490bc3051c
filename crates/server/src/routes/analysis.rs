use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use kifune_app::http::{MAX_JSON_BYTES, Purpose, read_body};
use kifune_app::questions::answers::{
    Analysis, Answer, Connections, Defences, Evaluation, Forbidden, Review, Solution, WhyNot,
};
use kifune_app::questions::{AnalysisRequest, Question};
use kifune_app::{ApiError, Code};
use kifune_core::StopFlag;
use serde::Serialize;
use tokio::sync::mpsc;
use utoipa::{IntoResponses, ToSchema};

use crate::body::Body;
use crate::error::HttpError;
use crate::service::{Service, Shared};

/// Reports that may wait for a slow client. Later ones are skipped; the result never is.
const BACKLOG: usize = 64;
/// A client that reads nothing for this long has left.
const SEND_TIMEOUT: Duration = Duration::from_secs(10);
const STOP: &[u8] = b"stop";

/// What the live socket sends. Each request gets any number of `progress`, then one of the others.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum LiveMessage {
    Progress(Answer),
    Result(Answer),
    Error(ApiError),
}

/// The client has gone.
struct Left;

type Reply = super::Reply<Answer>;

#[derive(IntoResponses)]
#[expect(dead_code, reason = "it only describes the responses")]
enum Refusals {
    /// The search queue is full; see Retry-After.
    #[response(status = 503)]
    Busy(ApiError),
}

/// A review of a study's line is stored before it is answered.
async fn run(
    service: &Arc<Service>,
    mut request: AnalysisRequest,
    route: Option<Question>,
    stop: StopFlag,
    on_progress: impl Fn(Answer) + Send + 'static,
) -> Result<Answer, ApiError> {
    request.set_route(route)?;
    let (search, line) = match request.study {
        Some(_) => service.call_studies(move |app| app.begin_question(request)).await?,
        None => (request.check()?, None),
    };
    let ticket = service.pool.admit(Purpose::of(&search))?;
    let answer = ticket
        .run(search.deadline, stop, move |engines, stop| search.run(engines, stop, &on_progress));
    let answer = answer.await?;
    if let Some(review) = line.and_then(|line| line.reviewed(&answer)) {
        service.call_studies(|app| app.keep_review(review)).await?;
    }
    Ok(answer)
}

/// A handler for each question, and its entry in the OpenAPI document.
macro_rules! questions {
    ($($handler:ident: $path:tt, $question:ident -> $answer:ident, $summary:tt;)*) => {$(
        #[utoipa::path(post, path = $path, summary = $summary, request_body = AnalysisRequest,
            responses((status = 200, description = "The answer.", body = $answer), Refusals),
        )]
        pub async fn $handler(service: Shared, Body(request): Body<AnalysisRequest>) -> Reply {
            let question = Some(Question::$question);
            Ok(Json(run(&service, request, question, StopFlag::new(), drop).await?))
        }
    )*};
}

questions! {
    analyse: "/api/analysis", Lines -> Analysis,
        "Find the best moves in a position, with their reasons.";
    why_not: "/api/analysis/why-not", WhyNot -> WhyNot,
        "Show what happens after a move, beside the best line.";
    defences: "/api/analysis/defences", Defences -> Defences,
        "Find the opponent's threat in gomoku, and every move that holds.";
    fifth_moves: "/api/analysis/fifth-moves", FifthMoves -> Analysis,
        "With four stones down, find the best moves of which no two are symmetric.";
    balance: "/api/analysis/balance", Balance -> Analysis,
        "Find the one or two gomoku moves after which the game is most even.";
    solve: "/api/analysis/solve", Solve -> Solution,
        "Prove a win by fours or threats in gomoku, or the winner in Hex.";
    eval: "/api/analysis/eval", Eval -> Evaluation,
        "Show what the network alone makes of a position.";
    forbidden: "/api/analysis/forbidden", Forbidden -> Forbidden,
        "List Black's forbidden points in renju.";
    connections: "/api/analysis/connections", Connections -> Connections,
        "Find a Hex position's connections, must-play cells and useless cells.";
    review: "/api/analysis/review", Review -> Review,
        "Judge each move of a game.";
}

/// Watch searches as they run, over a WebSocket.
///
/// Send an `AnalysisRequest` and read `LiveMessage`s. The text `stop`, or another request, ends the
/// running search, which still sends its result.
#[utoipa::path(
    get,
    path = "/api/analysis/live",
    params(("token" = Option<String>, Query, description = "For clients that cannot set a header.")),
    responses(
        (status = 101, description = "The WebSocket is open."),
    ),
)]
pub async fn live(
    service: Shared,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, HttpError> {
    let upgrade = upgrade.map_err(|refusal| Code::BadRequest.because(refusal.body_text()))?;
    let upgrade = upgrade.max_message_size(MAX_JSON_BYTES).max_frame_size(MAX_JSON_BYTES);
    Ok(upgrade.on_upgrade(async move |mut socket| {
        let Err(Left) = serve_socket(&service, &mut socket).await;
    }))
}

async fn serve_socket(
    service: &Arc<Service>,
    socket: &mut WebSocket,
) -> Result<std::convert::Infallible, Left> {
    let mut pending = None;
    loop {
        let request = match pending.take() {
            Some(request) => request,
            None => receive(socket).await?,
        };
        if request.trim_ascii() != STOP {
            pending = answer(service, socket, &request).await?;
        }
    }
}

/// Runs one request to its end. Returns the message that interrupted it, if one did.
async fn answer(
    service: &Arc<Service>,
    socket: &mut WebSocket,
    request: &[u8],
) -> Result<Option<Vec<u8>>, Left> {
    let (stop, (sender, mut depths)) = (StopFlag::new(), mpsc::channel(BACKLOG));
    let mut search = pin!(async {
        let on_progress = move |report| drop(sender.try_send(report));
        run(service, read_body(request)?, None, stop.clone(), on_progress).await
    });
    let mut interruption = None;
    loop {
        tokio::select! {
            biased;
            Some(report) = depths.recv() => send(socket, LiveMessage::Progress(report)).await?,
            outcome = &mut search => {
                let refuse = |error| LiveMessage::Error(HttpError::from(error).0);
                send(socket, outcome.map_or_else(refuse, LiveMessage::Result)).await?;
                return Ok(interruption);
            }
            message = receive(socket), if interruption.is_none() => {
                interruption = Some(message?);
                stop.stop();
            }
        }
    }
}

async fn receive(socket: &mut WebSocket) -> Result<Vec<u8>, Left> {
    loop {
        match socket.recv().await.ok_or(Left)? {
            // After a close, the next read sends the answering frame and ends the stream.
            Ok(Message::Ping(_) | Message::Pong(_) | Message::Close(_)) => {}
            Ok(message) => return Ok(message.into_data().into()),
            Err(cause) => {
                send(socket, LiveMessage::Error(Code::BadRequest.because(cause))).await?;
                return Err(Left);
            }
        }
    }
}

async fn send(socket: &mut WebSocket, message: LiveMessage) -> Result<(), Left> {
    let text = Message::text(serde_json::to_string(&message).map_err(|_| Left)?);
    let sent = tokio::time::timeout(SEND_TIMEOUT, socket.send(text)).await;
    sent.ok().and_then(Result::ok).ok_or(Left)
}

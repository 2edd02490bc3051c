//! The engine's turn in a game.

use std::time::Duration;

use kifune_core::{Limits, StopFlag};
use kifune_gomoku_engine::Request;
use kifune_hex as hex;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{Action, Decision, Game, Reply};
use crate::board::Board;
use crate::engines::Engines;
use crate::error::ApiError;
use crate::position::write_move;

/// Full strength thinks this long, or less when its clock is short.
const MOVE_TIME: Duration = Duration::from_secs(2);
/// Opening decisions are limited by nodes, so that a seed always opens the same way.
const OPENING_NODES: u64 = 300_000;
/// A low level's few playouts could not judge a swap, so the network does.
const SWAP_EVALUATIONS: u64 = 64;

/// A game in which the engine is to act. Its search needs no `App`, so any thread may run it.
#[derive(Serialize, Deserialize)]
pub struct EngineTurn {
    pub(super) game: Game,
    pub(super) request: Action,
}

impl EngineTurn {
    /// No limit of a reply comes near this unless the machine is overloaded.
    pub const DEADLINE: Duration = Duration::from_secs(10);

    pub fn search(&self, engines: &Engines, stop: &StopFlag) -> Result<Reply, ApiError> {
        reply(engines, &self.game, stop)
    }
}

fn reply(engines: &Engines, game: &Game, stop: &StopFlag) -> Result<Reply, ApiError> {
    let (started, settings) = (Instant::now(), &game.record.settings);
    let (strength, seed) =
        (settings.level.map_or(100, |level| level.number(settings.game)), settings.seed.into());
    let timed = Limits { move_time: Some(MOVE_TIME), clock: game.clock(), ..Limits::default() };
    let limits = if strength == 100 { timed } else { Limits::default() };
    let decision = match game.board() {
        Board::Gomoku(position) => engines.lend_gomoku(position.rule(), |engine| {
            let request = Request { limits, strength, seed, hurry: true, ..Request::default() };
            if let Some(opening) = game.open_opening() {
                let nodes = Some(OPENING_NODES);
                let limits = Limits { nodes, clock: game.clock(), ..Limits::default() };
                engine.clear();
                let steps = engine.open(
                    opening,
                    &Request { limits, ..request },
                    Some(kifune_book::shipped()),
                    stop,
                );
                return steps.map(Decision::Opening).map_err(ApiError::internal);
            }
            let analysis = engine.search(position, &request, stop, &mut |_| {});
            let analysis = analysis.map_err(ApiError::internal)?;
            let next = analysis.best_move().to_string();
            Ok(Decision::Move { next, win_rate: analysis.score().win_rate() })
        })?,
        Board::Hex(position) => {
            // A large board takes so many moves that even a level has to mind the clock.
            let limits = Limits { clock: game.clock(), ..limits };
            let request = hex::Request { limits, strength, seed };
            move_in_hex(&mut engines.new_hex()?, position, &request, stop)?
        }
    };
    Ok(Reply { decision, elapsed: started.elapsed() })
}

fn move_in_hex(
    engine: &mut hex::Engine,
    position: &hex::Position,
    request: &hex::Request,
    stop: &StopFlag,
) -> Result<Decision, ApiError> {
    let mut search = |position: &hex::Position, request: &hex::Request| {
        engine.search(position, request, stop, |_| {}).map_err(ApiError::internal)
    };
    let report = match position.swap_move() {
        Some(swap) if request.strength < 100 => {
            let limits = Limits { nodes: Some(SWAP_EVALUATIONS), ..request.limits };
            let judged = search(position, &hex::Request { limits, strength: 100, ..*request })?;
            // A swap of sides leaves the stone where it is, and uses the right to swap up.
            let mut declined = position.clone();
            declined.play(hex::Move::SwapSides).map_err(ApiError::internal)?;
            if judged.best == swap { judged } else { search(&declined, request)? }
        }
        _ => search(position, request)?,
    };
    Ok(Decision::Move { next: write_move(report.best.into()), win_rate: report.win_rate })
}

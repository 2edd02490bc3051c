//! The engine's turn in a game.

use std::time::{Duration, Instant};

use kifune_core::{Limits, StopFlag};
use kifune_gomoku::{Position, SwapChoice};
use kifune_gomoku_engine::{Engine, Request};

use crate::error::ApiError;
use crate::game::{Choice, Decision, Game, Reply, Task};

/// Full strength thinks this long, or less when its clock is short.
const MOVE_TIME: Duration = Duration::from_secs(2);
/// Opening decisions are limited by nodes, so that a seed always opens the same way.
const OPENING_NODES: u64 = 150_000;
/// No limit of a reply comes near this unless the machine is overloaded.
pub const DEADLINE: Duration = Duration::from_secs(10);

pub fn reply(engine: &mut Engine, game: &Game, stop: &StopFlag) -> Result<Reply, ApiError> {
    let (started, settings) = (Instant::now(), &game.record.settings);
    let seed = u64::from(settings.seed);
    let decision = match game.turn().task {
        Task::Move => {
            let strength = settings.level.map_or(100, |level| level.0.strength());
            let timed =
                Limits { move_time: Some(MOVE_TIME), clock: game.clock(), ..Limits::default() };
            let limits = if strength == 100 { timed } else { Limits::default() };
            let request = Request { limits, strength, seed, hurry: true, ..Request::default() };
            let analysis = engine.search(game.position(), &request, stop, &mut |_| {});
            let analysis = analysis.map_err(ApiError::internal)?;
            Decision::Move { next: analysis.best_move(), win_rate: analysis.score().win_rate() }
        }
        Task::Place | Task::Choose => open(engine, game.position(), seed, stop)?,
    };
    Ok(Reply { decision, elapsed: started.elapsed() })
}

fn open(
    engine: &mut Engine,
    position: &Position,
    seed: u64,
    stop: &StopFlag,
) -> Result<Decision, ApiError> {
    engine.clear();
    let limits = Limits { nodes: Some(OPENING_NODES), ..Limits::default() };
    let (choice, stones) =
        match engine.swap2(position, limits, seed, stop).map_err(ApiError::internal)? {
            SwapChoice::Swap => (Some(Choice::Black), Vec::new()),
            SwapChoice::Place(stones) if position.moves().is_empty() => (None, stones),
            SwapChoice::Place(stones) if stones.len() == 2 => (Some(Choice::AddTwo), stones),
            // White's move is left to the next reply, which plays it at the game's level.
            SwapChoice::Place(_) => (Some(Choice::White), Vec::new()),
        };
    Ok(Decision::Opening { choice, stones })
}

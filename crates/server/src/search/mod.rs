//! One-off analysis: what may be asked, and what is reported.

mod gomoku;
mod hex;

use std::time::Duration;

use kifune_core::{Colour, Limits, Outcome, StopFlag};
use kifune_gomoku::Rule;
use kifune_gomoku_engine::Level;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::board::{Board, GameKind, Rules};
use crate::error::{ApiError, Code};
use crate::game::Opening;
use crate::pool::{Engines, Order, Purpose, Ticket};
use crate::text::{Side, Text};

const DEFAULT_TIME_MS: u64 = 1_000;
const MAX_TIME_MS: u64 = 60_000;
const MAX_LINES: u64 = 32;
/// A search shorter than this, such as a hint, holds up a game no more than another game does.
const BRIEF: Duration = Duration::from_secs(1);
/// How long past its own time limit a search may run before it is stopped from outside.
const GRACE: Duration = Duration::from_secs(1);

/// A position, as `moves` or as a set-up with `moves` played after it, and the search's limits.
#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AnalysisRequest {
    game: GameKind,
    /// In gomoku: `freestyle` (the default), `standard`, `renju`, `caro5` or `caro6`.
    #[schema(value_type = Option<String>)]
    rule: Option<Text<Rule>>,
    /// In gomoku 5 to 22, and 15 by default; in Hex 2 to 19, and 11 by default.
    #[schema(minimum = 2, maximum = 22)]
    size: Option<usize>,
    /// In Hex, `swap` (the default) or `free`. It has no effect in gomoku.
    opening: Option<Opening>,
    #[schema(example = "h8 h9 i9")]
    moves: String,
    /// Black's stones in a set-up.
    black: String,
    /// White's stones in a set-up.
    white: String,
    /// Who moves first after the set-up. Required with one.
    to_move: Option<Side>,
    /// The default is 1,000, or the maximum when `nodes`, `depth` or `level` is the limit.
    #[schema(maximum = 60_000)]
    time_ms: Option<u64>,
    /// In Hex, simulations.
    #[schema(minimum = 1)]
    nodes: Option<u64>,
    /// Not in Hex.
    #[schema(minimum = 1)]
    depth: Option<u32>,
    /// How many of the best moves to report. The default is 1.
    #[schema(minimum = 1, maximum = 32)]
    lines: Option<u64>,
    /// Points that may not be played first. Not in Hex.
    exclude: String,
    /// Play as this level does, rather than at full strength.
    #[schema(value_type = Option<String>)]
    level: Option<Text<Level>>,
    seed: u32,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct LineReport {
    #[serde(rename = "move")]
    first: String,
    #[schema(example = "open_three")]
    reason: &'static str,
    /// The stones that the reason is about.
    stones: Vec<String>,
    /// For the side to move, from 0 to 1.
    win_rate: f64,
    /// Plies to a proven end, negative when the side to move loses.
    mate: Option<i32>,
    /// In Hex, the simulations that began with this stone.
    visits: Option<u64>,
    pv: Vec<String>,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct Report {
    #[schema(example = "g7")]
    best: String,
    reason: &'static str,
    stones: Vec<String>,
    /// In Hex, the length of the best line.
    depth: u32,
    nodes: u64,
    time_ms: u64,
    /// Best first.
    lines: Vec<LineReport>,
}

impl Report {
    /// `lines` is never empty.
    fn new(lines: Vec<LineReport>, depth: u32, nodes: u64, elapsed: Duration) -> Report {
        let LineReport { first: best, reason, stones, .. } = lines[0].clone();
        Report { best, reason, stones, depth, nodes, time_ms: elapsed.as_millis() as u64, lines }
    }
}

/// What is asked of the search, in either game.
#[derive(Clone, Copy)]
struct Task {
    limits: Limits,
    lines: usize,
    strength: u8,
    seed: u64,
}

type Job = Box<dyn FnOnce(&Engines, &StopFlag, &dyn Fn(Report)) -> Result<Report, ApiError> + Send>;

/// A checked request.
pub struct Search {
    time: Duration,
    job: Job,
}

fn within(name: &str, value: u64, least: u64, most: u64) -> Result<u64, ApiError> {
    let outside = || ApiError::field(name, format!("{value} is not from {least} to {most}"));
    (least..=most).contains(&value).then_some(value).ok_or_else(outside)
}

fn check_unfinished(outcome: Option<Outcome>) -> Result<(), ApiError> {
    outcome.map_or(Ok(()), |end| Err(Code::GameOver.because(format!("the game is over: {end}"))))
}

fn illegal_move(number: usize, cause: impl std::fmt::Display) -> ApiError {
    Code::IllegalMove.because(format!("move {number}: {cause}"))
}

impl AnalysisRequest {
    pub fn check(self) -> Result<Search, ApiError> {
        let rules = Rules::new(self.game, self.rule.map(|rule| rule.0), self.size, self.opening);
        let task = self.task()?;
        let job = match Board::empty(rules)? {
            Board::Gomoku(empty) => gomoku::job(&self, empty.rule(), empty.size(), task)?,
            Board::Hex(empty) => {
                hex::job(&self, empty.size(), rules.opening == Opening::Swap, task)?
            }
        };
        Ok(Search { time: task.limits.move_time.unwrap_or_default(), job })
    }

    fn task(&self) -> Result<Task, ApiError> {
        let strength = self.level.map_or(100, |level| level.0.strength());
        let is_limited = self.nodes.is_some() || self.depth.is_some() || strength < 100;
        let time_ms =
            self.time_ms.unwrap_or(if is_limited { MAX_TIME_MS } else { DEFAULT_TIME_MS });
        within("nodes", self.nodes.unwrap_or(1), 1, u64::MAX)?;
        within("depth", self.depth.unwrap_or(1).into(), 1, u32::MAX.into())?;
        let move_time = Some(Duration::from_millis(within("time_ms", time_ms, 0, MAX_TIME_MS)?));
        Ok(Task {
            limits: Limits { move_time, clock: None, nodes: self.nodes, depth: self.depth },
            lines: within("lines", self.lines.unwrap_or(1), 1, MAX_LINES)? as usize,
            strength,
            seed: self.seed.into(),
        })
    }

    /// Who moves first after a set-up of this many stones.
    fn first_mover(&self, stones: usize) -> Result<Colour, ApiError> {
        let side = self.to_move.or((stones == 0).then_some(Side::Black));
        side.map(Colour::from).ok_or_else(|| ApiError::field("to_move", "a set-up needs it"))
    }
}

impl Search {
    /// `on_progress` is called on the search's thread: after each depth, or in Hex as time passes.
    pub async fn run(
        self,
        ticket: Ticket<'_>,
        stop: StopFlag,
        on_progress: impl Fn(Report) + Send + 'static,
    ) -> Result<Report, ApiError> {
        let purpose = if self.time < BRIEF { Purpose::Play } else { Purpose::Analysis };
        let order = Order { purpose, deadline: self.time + GRACE };
        ticket.run(order, stop, move |engines, stop| (self.job)(engines, stop, &on_progress)).await
    }
}

//! One-off analysis: what may be asked, and what is reported.

use std::time::Duration;

use kifune_core::{Analysis, ByColour, Limits, Line, Progress, StopFlag};
use kifune_gomoku::{Move, Position, Rule, Setup, Size, parse_points};
use kifune_gomoku_engine::{Engine, Level, Request};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{ApiError, Code};
use crate::game::GameKind;
use crate::pool::{Order, Purpose, Ticket};
use crate::text::{Side, Text, reason_and_stones, strings};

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
    /// `freestyle`, `standard`, `renju`, `caro5` or `caro6`.
    #[schema(value_type = String)]
    rule: Text<Rule>,
    /// The default is 15.
    #[schema(minimum = 5, maximum = 22)]
    size: Option<usize>,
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
    #[schema(minimum = 1)]
    nodes: Option<u64>,
    #[schema(minimum = 1)]
    depth: Option<u32>,
    /// How many of the best moves to report. The default is 1.
    #[schema(minimum = 1, maximum = 32)]
    lines: Option<u64>,
    /// Points that may not be played first.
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
    pv: Vec<String>,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct Report {
    #[schema(example = "g7")]
    best: String,
    reason: &'static str,
    stones: Vec<String>,
    depth: u32,
    nodes: u64,
    time_ms: u64,
    /// Best first.
    lines: Vec<LineReport>,
}

/// A checked request.
pub struct Search {
    position: Position,
    request: Request,
}

fn within(name: &str, value: u64, least: u64, most: u64) -> Result<u64, ApiError> {
    let outside = || ApiError::field(name, format!("{value} is not from {least} to {most}"));
    (least..=most).contains(&value).then_some(value).ok_or_else(outside)
}

impl AnalysisRequest {
    pub fn check(self) -> Result<Search, ApiError> {
        let position = self.position()?;
        if let Some(outcome) = position.outcome() {
            return Err(Code::GameOver.because(format!("the game is over: {outcome}")));
        }
        let strength = self.level.map_or(100, |level| level.0.strength());
        let is_limited = self.nodes.is_some() || self.depth.is_some() || strength < 100;
        let time_ms =
            self.time_ms.unwrap_or(if is_limited { MAX_TIME_MS } else { DEFAULT_TIME_MS });
        within("nodes", self.nodes.unwrap_or(1), 1, u64::MAX)?;
        within("depth", self.depth.unwrap_or(1).into(), 1, u32::MAX.into())?;
        let move_time = Some(Duration::from_millis(within("time_ms", time_ms, 0, MAX_TIME_MS)?));
        let excluded = parse_points(&self.exclude).map_err(|e| ApiError::field("exclude", e))?;
        if let Some(point) = excluded.iter().find(|&&point| !position.size().contains(point)) {
            return Err(ApiError::field("exclude", format!("{point} is outside the board")));
        }
        let request = Request {
            hurry: false,
            limits: Limits { move_time, clock: None, nodes: self.nodes, depth: self.depth },
            lines: within("lines", self.lines.unwrap_or(1), 1, MAX_LINES)? as usize,
            excluded,
            strength,
            seed: self.seed.into(),
        };
        Ok(Search { position, request })
    }

    fn position(&self) -> Result<Position, ApiError> {
        let GameKind::Gomoku = self.game;
        let size = self.size.map_or(Ok(Size::STANDARD), Size::new);
        let size = size.map_err(|cause| ApiError::field("size", cause))?;
        let black = parse_points(&self.black).map_err(|cause| ApiError::field("black", cause))?;
        let white = parse_points(&self.white).map_err(|cause| ApiError::field("white", cause))?;
        let to_move =
            self.to_move.or((black.is_empty() && white.is_empty()).then_some(Side::Black));
        let to_move =
            to_move.ok_or_else(|| ApiError::field("to_move", "a set-up needs it"))?.into();
        let stones = ByColour::new(black, white);
        let setup = Setup { rule: self.rule.0, size, stones, dead: Vec::new(), to_move };
        let mut position =
            Position::from_setup(&setup).map_err(|e| Code::IllegalMove.because(e))?;
        let moves = kifune_gomoku::parse_moves(&self.moves);
        for (number, next) in (1..).zip(moves.map_err(|cause| ApiError::field("moves", cause))?) {
            let illegal = |cause| Code::IllegalMove.because(format!("move {number}: {cause}"));
            position.play(next).map_err(illegal)?;
        }
        Ok(position)
    }
}

impl Search {
    /// `on_depth` is called, on the search's thread, with the report of each finished depth.
    pub async fn run(
        self,
        ticket: Ticket<'_>,
        stop: StopFlag,
        on_depth: impl Fn(Report) + Send + 'static,
    ) -> Result<Report, ApiError> {
        let time = self.request.limits.move_time.unwrap_or_default();
        let purpose = if time < BRIEF { Purpose::Play } else { Purpose::Analysis };
        let order = Order { purpose, rule: self.position.rule(), deadline: time + GRACE };
        let job = move |engine: &mut Engine, stop: &StopFlag| {
            // The same request then gets the same answer, whichever worker takes it.
            engine.clear();
            let found = engine.search(&self.position, &self.request, stop, &mut |progress| {
                if let Progress::Iteration(analysis) = progress {
                    on_depth(self.report(analysis));
                }
            });
            Ok(self.report(&found.map_err(|cause| Code::BadRequest.because(cause))?))
        };
        ticket.run(order, stop, job).await
    }

    fn report(&self, analysis: &Analysis<Move>) -> Report {
        let lines: Vec<_> = analysis.lines.iter().map(|line| self.line_report(line)).collect();
        Report {
            best: lines[0].first.clone(),
            reason: lines[0].reason,
            stones: lines[0].stones.clone(),
            depth: analysis.lines[0].depth,
            nodes: analysis.nodes,
            time_ms: analysis.elapsed.as_millis() as u64,
            lines,
        }
    }

    fn line_report(&self, line: &Line<Move>) -> LineReport {
        let (reason, stones) = reason_and_stones(&self.position, line.moves[0]);
        LineReport {
            first: line.moves[0].to_string(),
            reason,
            stones,
            win_rate: line.score.win_rate(),
            mate: line.score.mate(),
            pv: strings(&line.moves),
        }
    }
}

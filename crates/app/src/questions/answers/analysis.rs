//! The best moves: the questions `lines`, `fifth_moves` and `balance`.

use std::collections::BTreeMap;
use std::time::Duration;

use kifune_core::{Progress, Value};
use kifune_gomoku_engine::analysis::{Balance, Stones};
use kifune_hex::analysis::{Lines, Selection};
use kifune_hex::{Move, Report, Request};
use kifune_records::{Action, Spot};
use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use super::{Answer, Evaluation, milliseconds, written};
use crate::board::Playable;
use crate::error::ApiError;
use crate::names;
use crate::position::{OpeningName, write_move};
use crate::questions::request::FULL_STRENGTH;
use crate::questions::{GomokuQuery, HexQuery, Question};
use crate::text::{Side, Text, strings};

/// What a move is worth to the player who makes it.
#[derive(Clone, Copy, Serialize, ToSchema)]
pub struct Score {
    /// From 0 to 1. A draw counts half.
    pub win_rate: f64,
    /// Whether the win or loss is certain.
    pub proven: bool,
    /// In gomoku, the plies to a proven end, negative in a loss.
    pub mate: Option<i32>,
    /// In gomoku, the engine's own estimate, unless the result is proven.
    pub eval: Option<i32>,
}

/// One move, and the play expected after it.
#[derive(Clone, Serialize, ToSchema)]
pub struct Line {
    #[serde(rename = "move")]
    pub first: String,
    #[schema(value_type = names::Reason)]
    pub reason: &'static str,
    /// The stones that the reason is about.
    pub stones: Vec<String>,
    #[serde(flatten)]
    pub score: Score,
    /// In a Monte Carlo search, as Hex's is, the length of the line.
    pub depth: u32,
    /// In a Monte Carlo search, the simulations that began with this move.
    pub visits: Option<u64>,
    /// In gomoku's Monte Carlo search, the chance of a draw.
    pub draw: Option<f64>,
    /// The whole line, which starts with the move.
    pub pv: Vec<String>,
}

/// The best moves. Its reason, stones, score and depth are those of the first line.
#[derive(Serialize, ToSchema)]
pub struct Analysis {
    #[schema(example = "g7")]
    pub best: String,
    #[schema(value_type = names::Reason)]
    pub reason: &'static str,
    pub stones: Vec<String>,
    #[serde(flatten)]
    pub score: Score,
    pub depth: u32,
    /// Best first. Mirror images share a line, unless there are too few other moves.
    pub lines: Vec<Line>,
    pub to_move: Side,
    pub opening: Option<OpeningName>,
    /// The one or two moves that `balance` has found.
    pub balance: Option<Vec<String>>,
    /// If asked for: each point's policy, or in Hex its share of the simulations.
    pub heat: Option<Shares>,
    /// In Hex, the cells that the search has considered, best first.
    pub candidates: Vec<Candidate>,
    /// In Hex, how often each part of the search has acted, and the `tree_nodes` that it holds.
    pub counters: BTreeMap<&'static str, u64>,
    /// In Hex, simulations.
    pub nodes: u64,
    pub nodes_per_second: u64,
    pub time_ms: u64,
}

/// Each point's share of the whole.
#[derive(Clone, ToSchema)]
#[schema(value_type = BTreeMap<String, f64>)]
pub struct Shares(pub Vec<(Spot, f64)>);

impl Serialize for Shares {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(point, share)| (Text(point), share)))
    }
}

/// What a Hex search knows of one cell. A win rate needs a visit.
#[derive(Serialize, ToSchema)]
pub struct Candidate {
    #[serde(rename = "move")]
    pub cell: String,
    pub visits: u64,
    pub win_rate: Option<f64>,
    /// The playouts in which the mover took this cell at any time.
    pub amaf_visits: u64,
    pub amaf_win_rate: Option<f64>,
}

impl<S: Value> From<S> for Score {
    fn from(value: S) -> Score {
        let (win_rate, proven) = (value.win_rate(), value.is_proven());
        Score { win_rate, proven, mate: value.mate(), eval: value.eval() }
    }
}

impl Line {
    pub(super) fn new<M: Copy + Into<Action>, S: Value>(
        position: &dyn Playable,
        found: &kifune_core::Line<M, S>,
    ) -> Result<Line, ApiError> {
        let (reason, stones) = position.explain(found.moves[0].into())?;
        Ok(Line {
            first: write_move(found.moves[0].into()),
            reason,
            stones,
            score: found.score.into(),
            depth: found.depth,
            visits: found.visits.map(|visits| visits.count),
            draw: found.visits.map(|visits| visits.draw.into()),
            pv: written(&found.moves),
        })
    }
}

impl Analysis {
    /// `lines` is never empty.
    fn new(position: &dyn Playable, lines: Vec<Line>, nodes: u64, elapsed: Duration) -> Analysis {
        let Line { first: best, reason, stones, score, depth, .. } = lines[0].clone();
        Analysis {
            best,
            reason,
            stones,
            score,
            depth,
            lines,
            to_move: position.to_move().into(),
            opening: position.opening_name(),
            balance: None,
            heat: None,
            candidates: Vec::new(),
            counters: BTreeMap::new(),
            nodes,
            nodes_per_second: (nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64,
            time_ms: milliseconds(elapsed),
        }
    }

    pub(super) fn of_gomoku(
        position: &kifune_gomoku::Position,
        found: &kifune_core::Analysis<kifune_gomoku::Move>,
    ) -> Result<Analysis, ApiError> {
        let lines = found.lines.iter().map(|found| Line::new(position, found));
        Ok(Analysis::new(position, lines.collect::<Result<_, _>>()?, found.nodes, found.elapsed))
    }
}

impl GomokuQuery<'_> {
    pub(crate) fn lines(&mut self) -> Result<Answer, ApiError> {
        let Self { asked, position, control, keeper, .. } = *self;
        let request = self.request()?;
        let evaluation = asked.heat.then(|| Evaluation::of_gomoku(self.network(), position));
        let heat = evaluation.transpose()?.map(|evaluation| evaluation.policy);
        let describe = |found: &_| {
            Ok(Answer::Analysis(
                Analysis { heat: heat.clone(), ..Analysis::of_gomoku(position, found)? }.into(),
            ))
        };
        // A search for fifth moves leaves out more than the request names.
        let excluded = (asked.question() == Question::Lines).then_some(&request.excluded[..]);
        let mut relay = |progress: Progress<_>| {
            if let Progress::Iteration(so_far) = progress {
                keeper.inspect(|keeper| keeper.progress(so_far, excluded));
                control.report(|| describe(so_far));
            }
        };
        let found = match asked.question() {
            Question::Lines => self.engine.search(position, &request, control.stop, &mut relay)?,
            _ => self.engine.fifth_moves(position, &request, control.stop, &mut relay)?,
        };
        keeper.inspect(|keeper| keeper.search(&found, excluded));
        describe(&found)
    }

    pub(crate) fn balance(&mut self) -> Result<Answer, ApiError> {
        let (request, count) = (self.request()?, self.asked.stones.unwrap_or(1));
        let stones = if count == 1 { Stones::One } else { Stones::Two };
        let balance = Balance { stones, target: kifune_core::Score::DRAW };
        let found = self.engine.balance(self.position, balance, &request, self.control.stop)?;
        let balance = Some(strings(found.lines[0].moves.iter().take(count)));
        Ok(Answer::Analysis(
            Analysis { balance, ..Analysis::of_gomoku(self.position, &found)? }.into(),
        ))
    }
}

impl HexQuery<'_> {
    pub(crate) fn lines(&mut self) -> Result<Answer, ApiError> {
        let Self { asked, position, control, .. } = *self;
        let describe = |Lines { lines, report: found, .. }: &Lines| {
            let line = |line: &kifune_hex::analysis::Line| {
                let own = found.candidates.iter().find(|c| Move::Place(c.cell) == line.moves[0]);
                Ok(Line { visits: own.map(|own| own.visits), ..Line::new(position, line)? })
            };
            let lines = lines.iter().map(line).collect::<Result<_, ApiError>>()?;
            let counters = found.counters.named().chain([("tree_nodes", found.nodes as u64)]);
            Ok(Answer::Analysis(Box::new(Analysis {
                heat: asked.heat.then(|| visit_shares(found)),
                candidates: found.candidates.iter().map(Candidate::from).collect(),
                counters: counters.collect(),
                ..Analysis::new(position, lines, found.iterations, found.elapsed)
            })))
        };
        // A level is a limit of its own.
        let strength = asked.strength();
        let limits =
            asked.limits(if strength < FULL_STRENGTH { f64::INFINITY } else { Self::SEARCH_MS });
        let request = Request { limits, strength, seed: asked.seed };
        let excluded = asked.excluded_cells(position.size())?;
        let selection = Selection { lines: asked.lines.unwrap_or(1), excluded };
        let relay = |so_far: &Lines| control.report(|| describe(so_far));
        describe(&self.engine.lines(position, &request, &selection, control.stop, relay)?)
    }
}

fn visit_shares(found: &Report) -> Shares {
    let visited = found.candidates.iter().filter(|candidate| candidate.visits > 0);
    let total = visited.clone().map(|candidate| candidate.visits).sum::<u64>() as f64;
    Shares(visited.map(|c| (c.cell.into(), c.visits as f64 / total)).collect())
}

impl From<&kifune_hex::Candidate> for Candidate {
    fn from(found: &kifune_hex::Candidate) -> Candidate {
        Candidate {
            cell: found.cell.to_string(),
            visits: found.visits,
            win_rate: found.win_rate(),
            amaf_visits: found.amaf_visits,
            amaf_win_rate: found.amaf_win_rate(),
        }
    }
}

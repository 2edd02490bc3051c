//! What may be asked.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use kifune_core::{Clock, Limits};
use kifune_gomoku::Rule;
use kifune_gomoku_engine::Level;
use kifune_gomoku_engine::solver::Mode;
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use crate::board::GameKind;
use crate::error::ApiError;
use crate::game::Opening;
use crate::level::Strength;
use crate::names;
use crate::position::PositionText;
use crate::study::{LineEnd, ReviewedLine};
use crate::text::{Side, Text};

pub const FULL_STRENGTH: u8 = Level::Master.strength();

/// Over HTTP each has a route of its own, and `lines` is `/api/analysis`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    #[default]
    Lines,
    WhyNot,
    Defences,
    FifthMoves,
    Balance,
    Solve,
    Eval,
    Forbidden,
    Connections,
    Review,
}

/// A question, its limits, and a position: `moves`, or a set-up with `moves` played after it.
#[derive(Clone, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AnalysisRequest {
    /// The default is `lines`. Where a route names the question, this may be left out.
    pub question: Option<Question>,
    pub game: GameKind,
    /// In gomoku. The default is `freestyle`, and `renju` for the question `forbidden`.
    #[schema(value_type = Option<names::Rule>)]
    pub rule: Option<Text<Rule>>,
    /// In gomoku 5 to 22, and 15 by default; in Hex 2 to 19, and 11 by default.
    #[schema(minimum = 2, maximum = 22)]
    pub size: Option<usize>,
    /// In Hex, the rows of a board that is not square; `size` then counts its columns.
    #[schema(minimum = 2, maximum = 19)]
    pub rows: Option<usize>,
    /// In Hex, `swap` (the default) or `free`. It has no effect in gomoku.
    pub opening: Option<Opening>,
    #[schema(example = "h8 h9 i9")]
    pub moves: String,
    /// Black's stones in a set-up.
    pub black: String,
    /// White's stones in a set-up.
    pub white: String,
    /// Who moves first after the set-up. Required with one.
    pub to_move: Option<Side>,
    /// The time for the question, or in a review for each move. Over HTTP it is 60,000 at most,
    /// and 300,000 over all of a review's moves.
    pub time_ms: Option<f64>,
    /// With `lines`: the mover's time for the rest of the game, of which the engine takes a share.
    pub clock_ms: Option<f64>,
    /// What that clock gains with each move.
    pub increment_ms: f64,
    /// In Hex, simulations.
    #[schema(minimum = 1)]
    pub nodes: Option<u64>,
    /// Not in Hex.
    #[schema(minimum = 1)]
    pub depth: Option<u32>,
    /// How many of the best moves to report. The default is 1, and over HTTP the most is 32.
    #[schema(minimum = 1)]
    pub lines: Option<usize>,
    /// Points that may not be played first.
    pub exclude: String,
    /// Play as this level does, rather than at full strength.
    pub level: Option<Strength>,
    pub seed: u64,
    /// With `lines`: whether to report a heat map.
    pub heat: bool,
    /// In gomoku at full strength, with `lines`, `fifth_moves`, `why_not` or `solve`: whether the
    /// service stores what is found in its book.
    pub keep: bool,
    /// With `why_not`, which needs it: the move in question.
    pub point: Option<String>,
    /// With `solve` in gomoku: `vcf`, or `vct` (the default).
    #[schema(value_type = Option<String>)]
    pub mode: Option<Text<Mode>>,
    /// With `balance`: one move (the default), or one for each side.
    #[schema(minimum = 1, maximum = 2)]
    pub stones: Option<usize>,
    /// With `review`: how many moves of an imposed opening to leave unjudged. For a `study`, the
    /// default is as many as its file shows to be imposed.
    pub skip: Option<usize>,
    /// With `review` over HTTP, in place of a position: a study's line, which keeps the review.
    pub study: Option<LineEnd>,
}

/// Refuses a field whose value lies outside `least..=most`.
pub(super) fn within<T: PartialOrd + Display>(
    name: &str,
    value: Option<T>,
    least: T,
    most: T,
) -> Result<(), ApiError> {
    let outside = value.filter(|value| !(least <= *value && *value <= most));
    outside.map_or(Ok(()), |value| {
        Err(ApiError::field(name, format!("{value} is not from {least} to {most}")))
    })
}

impl AnalysisRequest {
    pub fn new(question: Question) -> AnalysisRequest {
        AnalysisRequest { question: Some(question), ..AnalysisRequest::default() }
    }

    pub fn question(&self) -> Question {
        self.question.unwrap_or_default()
    }

    pub(super) fn position(&self) -> PositionText {
        let AnalysisRequest { game, rule, size, rows, opening, to_move, .. } = *self;
        let is_renju = (self.question(), game) == (Question::Forbidden, GameKind::Gomoku);
        let rule = rule.or(is_renju.then_some(Text(Rule::Renju)));
        let (moves, black, white) = (self.moves.clone(), self.black.clone(), self.white.clone());
        PositionText { game, rule, size, rows, opening, moves, black, white, to_move }
    }

    /// Puts the line of the `study` that the request names in the place of that name.
    pub fn set_line(&mut self, line: &ReviewedLine) -> Result<(), ApiError> {
        if self.question() != Question::Review {
            return Err(ApiError::field("study", "not with this question"));
        }
        if json!(self.position()) != json!(PositionText::default()) {
            return Err(ApiError::field("study", "give it or a position, not both"));
        }
        let PositionText { game, rule, size, rows, opening, moves, black, white, to_move } =
            line.position.clone();
        (self.study, self.skip) = (None, self.skip.or(Some(line.imposed)));
        (self.game, self.rule, self.opening) = (game, rule, opening);
        (self.size, self.rows) = (size, rows);
        (self.moves, self.black, self.white, self.to_move) = (moves, black, white, to_move);
        Ok(())
    }

    /// Refuses a field that the question would leave unheeded, or whose value is impossible.
    pub(super) fn check_fields(&self) -> Result<(), ApiError> {
        use Question::{Balance, Defences, FifthMoves, Lines, Review, Solve, WhyNot};
        let fields: [(&str, bool, &[Question]); 10] = [
            ("clock_ms", self.clock_ms.is_some(), &[Lines]),
            ("lines", self.lines.is_some(), &[Lines, FifthMoves, Balance]),
            ("exclude", !self.exclude.is_empty(), &[Lines, Defences, FifthMoves, Balance]),
            ("level", self.level.is_some(), &[Lines, FifthMoves]),
            ("heat", self.heat, &[Lines]),
            ("keep", self.keep, &[Lines, FifthMoves, WhyNot, Solve]),
            ("point", self.point.is_some(), &[WhyNot]),
            ("mode", self.mode.is_some(), &[Solve]),
            ("stones", self.stones.is_some(), &[Balance]),
            ("skip", self.skip.is_some(), &[Review]),
        ];
        let asked = self.question();
        if let Some((name, ..)) =
            fields.iter().find(|(_, set, with)| *set && !with.contains(&asked))
        {
            return Err(ApiError::field(name, "not with this question"));
        }
        if self.keep && (self.game != GameKind::Gomoku || self.strength() < FULL_STRENGTH) {
            return Err(ApiError::field("keep", "the book is for gomoku at full strength"));
        }
        if self.study.is_some() {
            return Err(ApiError::field("study", "only the service has studies"));
        }
        within("time_ms", self.time_ms, 0.0, f64::INFINITY)?;
        within("clock_ms", self.clock_ms, 0.0, f64::INFINITY)?;
        within("increment_ms", Some(self.increment_ms), 0.0, f64::INFINITY)?;
        within("nodes", self.nodes, 1, u64::MAX)?;
        within("depth", self.depth, 1, u32::MAX)?;
        within("lines", self.lines, 1, u32::MAX as usize)?;
        within("stones", self.stones, 1, 2)
    }

    pub(super) fn strength(&self) -> u8 {
        self.level.map_or(FULL_STRENGTH, |level| level.number(self.game))
    }

    /// Whether anything but `time_ms` would end the search.
    pub(super) fn has_other_limit(&self) -> bool {
        self.clock_ms.is_some() || self.nodes.is_some() || self.depth.is_some()
    }

    /// `usual_ms` is the time of a request that sets no limit at all.
    pub(super) fn limits(&self, usual_ms: f64) -> Limits {
        // A time too long to represent is no limit.
        let duration = |ms: f64| Duration::try_from_secs_f64(ms / 1000.0).ok();
        let increment = duration(self.increment_ms).unwrap_or_default();
        let time_ms = self.time_ms.or((!self.has_other_limit()).then_some(usual_ms));
        Limits {
            move_time: time_ms.and_then(duration),
            clock: self.clock_ms.and_then(duration).map(|remaining| Clock { remaining, increment }),
            nodes: self.nodes,
            depth: self.depth,
        }
    }

    /// The move that `why_not` asks about.
    pub(super) fn point<M: FromStr<Err: Display>>(&self) -> Result<M, ApiError> {
        let point = self.point.as_ref();
        let point = point.ok_or_else(|| ApiError::field("point", "say which move is in question"));
        point?.parse().map_err(|cause| ApiError::field("point", cause))
    }
}

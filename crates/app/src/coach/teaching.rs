//! A teaching game: whether to stop the person after a move, before the engine answers it.

use kifune_character::Key;
use kifune_core::{Mark, StopFlag};
use kifune_gomoku_engine::Level;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::coach_remark;
use crate::app::{App, check_revision};
use crate::board::GameKind;
use crate::engines::Engines;
use crate::error::ApiError;
use crate::game::{Action, Game, Record, RemarkView};
use crate::position::PositionText;
use crate::questions::answers::{Answer, Score};
use crate::questions::{AnalysisRequest, Control, Question};

/// Either is done in a few tenths of a second, while the person waits for the reply anyway.
const GOMOKU_NODES: usize = 60_000;
const HEX_SIMULATIONS_TIMES_CELLS: usize = 30_000;
/// In a lost position, a move is only worth a warning if it shortens the win by this many moves,
const RESPITE: u32 = 3;
/// or to this few: a four or an open three is to be blocked even then, as a level may yet go wrong.
const IMMINENT: u32 = 2;
/// A longer refutation would bury the board under numbers.
const LONGEST_LINE: usize = 15;

#[derive(Serialize, ToSchema)]
pub struct MoveCheck {
    /// Null unless the person's last move is a blunder that can still be taken back.
    pub warning: Option<Warning>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum WarningCause {
    MissesWin,
    AllowsWin,
    LosesGround,
}

/// It does not name the better move, which is the person's to find.
#[derive(Serialize, ToSchema)]
pub struct Warning {
    pub cause: WarningCause,
    pub point: String,
    /// What the move allows, from the engine's reply on. Empty for a missed win.
    pub line: Vec<String>,
    /// In gomoku, the winner's moves in the win that is allowed or missed.
    pub moves_to_win: Option<u32>,
    pub win_rate_before: f64,
    pub win_rate: f64,
    /// With the move, as `/api/puzzles/mistakes` takes it.
    pub position: PositionText,
    pub remark: Option<RemarkView>,
}

/// A warning as the engine finds it, before the character has its say.
#[derive(Serialize, Deserialize)]
pub struct Blunder {
    cause: WarningCause,
    moves_to_win: Option<u32>,
    point: String,
    /// From the engine's reply on.
    refutation: Vec<String>,
    win_rate_before: f64,
    win_rate: f64,
}

impl App {
    /// It is limited by nodes, so that the same move always gets the same verdict.
    pub fn check_move(
        &self,
        id: &str,
        seen: &Action,
        stop: &StopFlag,
    ) -> Result<MoveCheck, ApiError> {
        let game = self.game_to_check(id, seen)?;
        self.warn(&game, Blunder::find(&self.engines, &game, stop)?)
    }

    pub fn game_to_check(&self, id: &str, seen: &Action) -> Result<Game, ApiError> {
        let game = self.transact(|store| self.load_game(store, id))?;
        check_revision("game", seen.revision, game.record.revision)?;
        game.check_engine_acts()?;
        Ok(game)
    }

    pub fn warn(&self, game: &Game, found: Option<Blunder>) -> Result<MoveCheck, ApiError> {
        let Some(found) = found else { return Ok(MoveCheck { warning: None }) };
        let Blunder { cause, moves_to_win, point, refutation, win_rate_before, win_rate } = found;
        let Record { settings, moves, .. } = &game.record;
        let (key, shown) = match cause {
            WarningCause::MissesWin => (Key::MissedWin, 0),
            WarningCause::AllowsWin => (Key::Blunder, LONGEST_LINE),
            WarningCause::LosesGround => (Key::Blunder, 1),
        };
        let warning = Warning {
            cause,
            point,
            line: refutation.into_iter().take(shown).collect(),
            moves_to_win,
            win_rate_before,
            win_rate,
            position: settings.position(moves),
            remark: self.speaker_of(settings)?.and_then(|speaker| {
                coach_remark(&speaker, key, settings.seed.into(), game.record.revision as usize)
            }),
        };
        Ok(MoveCheck { warning: Some(warning) })
    }
}

impl Blunder {
    /// Judges the person's last move. It needs no `App`, so any thread may run it.
    pub fn find(
        engines: &Engines,
        game: &Game,
        stop: &StopFlag,
    ) -> Result<Option<Blunder>, ApiError> {
        let Record { settings, moves, .. } = &game.record;
        let (Some(level), [earlier @ .., last]) = (settings.level, &moves[..]) else {
            return Ok(None);
        };
        // Each side's first stone may be meant to be even, for the sake of a swap.
        let unjudged = game.imposed_moves().max(if settings.start.is_none() { 2 } else { 0 });
        if earlier.len() < unjudged || game.take_back_ply() != Some(earlier.len()) {
            return Ok(None);
        }
        let nodes = match settings.game {
            GameKind::Gomoku => GOMOKU_NODES,
            GameKind::Hex => HEX_SIMULATIONS_TIMES_CELLS / settings.size.pow(2),
        };
        let PositionText {
            game: kind,
            rule,
            size,
            opening,
            moves: before,
            black,
            white,
            to_move,
            ..
        } = settings.position(earlier);
        let request = AnalysisRequest {
            game: kind,
            rule,
            size,
            opening,
            moves: before,
            black,
            white,
            to_move,
            point: Some(last.point.clone()),
            nodes: Some(nodes as u64),
            ..AnalysisRequest::new(Question::WhyNot)
        };
        let control = Control { stop, progress: None };
        let Answer::WhyNot(found) = request.ask(engines, control)? else {
            return Err(ApiError::internal("another question was answered"));
        };
        let level = level.level(settings.game);
        let verdict = blunder(settings.game, level, &found.line.score, &found.best.score);
        Ok(verdict.map(|(cause, moves_to_win)| Blunder {
            cause,
            moves_to_win,
            point: last.point.clone(),
            refutation: found.line.pv.iter().skip(1).cloned().collect(),
            win_rate_before: found.best.score.win_rate,
            win_rate: found.line.score.win_rate,
        }))
    }
}

/// The longest forced win, in the winner's moves, that a player of this level is expected to see.
fn horizon(level: Level) -> u32 {
    match level {
        Level::Beginner => 3,
        Level::Novice => 4,
        Level::Casual => 5,
        Level::Club => 7,
        _ => u32::MAX,
    }
}

fn blunder(
    game: GameKind,
    level: Level,
    played: &Score,
    best: &Score,
) -> Option<(WarningCause, Option<u32>)> {
    let moves = |line: &Score| line.mate.map(|plies| plies.unsigned_abs().div_ceil(2));
    let wins = |line: &Score| line.proven && line.win_rate > 0.5;
    let loses = |line: &Score| line.proven && line.win_rate < 0.5;
    let is_costly = Mark::for_cost(best.win_rate - played.win_rate) == Some(Mark::Blunder);
    // Hex's proofs have no length, so there the cost decides.
    let is_in_sight = |line| moves(line).map_or(is_costly, |moves| moves <= horizon(level));
    if wins(best) && is_in_sight(best) && (!wins(played) || moves(best) == Some(1)) {
        return Some((WarningCause::MissesWin, moves(best)));
    }
    let has_respite = moves(best)
        .zip(moves(played))
        .is_some_and(|(longest, own)| longest >= own + if own <= IMMINENT { 1 } else { RESPITE });
    if loses(played) && is_in_sight(played) && (!loses(best) || has_respite) {
        return Some((WarningCause::AllowsWin, moves(played)));
    }
    // Below Club, gomoku games turn on short tactics, and the rest would be nagging.
    let heeds_ground = game == GameKind::Hex || horizon(level) >= horizon(Level::Club);
    (is_costly && heeds_ground).then_some((WarningCause::LosesGround, None))
}

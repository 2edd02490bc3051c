//! A game as either kind of network learns from it.

use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{Move, Outcome, Point, Position};

use super::shard::Game;
use crate::tactics::is_foul;
use crate::tactics::wins::quick_win;

/// The policy target of a position whose move is not worth learning.
pub const NO_TARGET: i64 = -1;

/// How much of a position's value target comes from the later searches of its game. They see
/// further than its own search, and are less noisy than the result.
const HINDSIGHT: f32 = 0.8;
/// One game in this many is kept for validation.
const HELD_OUT_EVERY: u64 = 40;

pub struct Lesson {
    start: Position,
    steps: Vec<(Point, Target)>,
    /// Whole games are held out, since the positions of one game share its result.
    pub is_held_out: bool,
}

/// What a network should say of one position. Values are for the side to move.
#[derive(Clone, Copy)]
pub struct Target {
    pub best: Option<Point>,
    /// By this search and the later ones.
    pub win_rate: f32,
    /// 0, 0.5 or 1, if the game's result is known.
    pub result: Option<f32>,
}

/// One entry for each sample of a batch.
#[derive(Default)]
pub struct Targets {
    /// The place of the move to learn among the policy's logits, or [`NO_TARGET`].
    pub best: Vec<i64>,
    pub win_rates: Vec<f32>,
    pub results: Vec<f32>,
    /// 0 where the result is unknown and the value must not be learnt, else 1.
    pub value_weights: Vec<f32>,
}

impl Lesson {
    pub fn from_selfplay(game: &Game) -> Lesson {
        let mut start = Position::new(game.rule, game.size);
        for &point in &game.opening {
            start.play(Move::Place(point)).expect("a shard's moves are legal");
        }
        let results = results(&start, Some(game.outcome));
        let steps = game.moves.iter().zip(win_rates(game)).zip(results);
        let steps = steps.map(|((&(point, score), win_rate), result)| {
            // The longest resistance in a lost game is mostly idle fours.
            (point, Target { best: (!score.is_loss()).then_some(point), win_rate, result })
        });
        Lesson { steps: steps.collect(), start, is_held_out: is_held_out(game.seed) }
    }

    /// The moves of a recorded game, up to its first pass. `stated` is its result, for a game that
    /// did not end on the board.
    pub fn from_record(end: &Position, stated: Option<Outcome>) -> Lesson {
        let mut start = end.clone();
        while start.undo().is_some() {}
        let points = end.moves().iter().map_while(|next| next.point());
        let steps = points.zip(results(&start, end.outcome().or(stated))).map(|(point, result)| {
            (point, Target { best: Some(point), win_rate: result.unwrap_or(0.5), result })
        });
        // By its stones, a game that comes twice lands on one side both times.
        Lesson { steps: steps.collect(), start, is_held_out: is_held_out(Board::new(end).hash()) }
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    /// Shows `learn` the positions that a search would ask the network about.
    pub(super) fn teach(&self, mut learn: impl FnMut(&mut Board, Target)) {
        let mut board = Board::new(&self.start);
        for &(point, target) in &self.steps {
            if board.count(!board.to_move(), Threat::Five) == 0 && quick_win(&mut board).is_none() {
                let best = target.best.filter(|&best| !is_foul(&mut board, best));
                learn(&mut board, Target { best, ..target });
            }
            board.make(point);
        }
    }
}

impl Targets {
    pub(super) fn push(&mut self, target: Target, best: Option<usize>) {
        self.best.push(best.map_or(NO_TARGET, |place| place as i64));
        self.win_rates.push(target.win_rate);
        self.results.push(target.result.unwrap_or(0.5));
        self.value_weights.push(f32::from(target.result.is_some()));
    }
}

fn is_held_out(key: u64) -> bool {
    key % HELD_OUT_EVERY == HELD_OUT_EVERY - 1
}

/// The result for each mover in turn.
fn results(
    start: &Position,
    outcome: Option<Outcome>,
) -> impl Iterator<Item = Option<f32>> + use<> {
    [start.to_move(), !start.to_move()].into_iter().cycle().map(move |mover| {
        outcome.map(|outcome| match outcome {
            Outcome::Draw => 0.5,
            Outcome::Win(winner) => f32::from(winner == mover),
        })
    })
}

fn win_rates(game: &Game) -> Vec<f32> {
    let mut rates: Vec<f32> = game.moves.iter().map(|(_, score)| score.win_rate() as f32).collect();
    for i in (1..rates.len()).rev() {
        if !game.moves[i - 1].1.is_proven() {
            rates[i - 1] += HINDSIGHT * (1.0 - rates[i] - rates[i - 1]);
        }
    }
    rates
}

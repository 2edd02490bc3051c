//! A game as either kind of network learns from it.

use kifune_files::sampling::is_held_out;
use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{Move, Outcome, Point, Position};
use kifune_gomoku_engine::tactics::is_foul;
use kifune_gomoku_engine::tactics::wins::quick_win;

use super::shard::{Branch, Candidate, Game, Turn};

/// The policy target of a position whose move is not worth learning.
pub const NO_TARGET: i64 = -1;
/// The most moves in one position's policy target.
pub const POLICY_MOVES: usize = 16;

/// How a game's scores become targets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Labels {
    /// How much of a position's value target comes from the later searches of its game. They see
    /// further than its own search, and are less noisy than the result.
    pub hindsight: f32,
    /// A candidate that scores this much below the best gets 1/e of its share. At 0 it gets none.
    pub temperature: f32,
}

impl Default for Labels {
    fn default() -> Labels {
        Labels { hindsight: 0.8, temperature: 40.0 }
    }
}

pub struct LabelledGame {
    start: Position,
    steps: Vec<(Point, Target)>,
    /// Each with the number of steps before it, and its own moves.
    branches: Vec<(u16, Vec<Point>, Target)>,
    /// Whole games are held out, since the positions of one game share its result.
    pub is_held_out: bool,
}

/// What a network should say of one position. Values are for the side to move.
#[derive(Clone)]
pub struct Target {
    /// Moves with their weights, best first. It is empty where no move is worth learning.
    pub policy: Vec<(Point, f32)>,
    /// By this search and the later ones. A recorded game has only its result to go by.
    pub win_rate: Option<f32>,
    /// 0, 0.5 or 1, if the game's result is known.
    pub result: Option<f32>,
}

/// One entry for each sample of a batch.
#[derive(Default)]
pub struct Targets {
    /// The place of the best move among the policy's logits, or [`NO_TARGET`].
    pub best: Vec<i64>,
    /// The places of the moves to learn, padded with 0.
    pub policy_places: Vec<[i64; POLICY_MOVES]>,
    /// Their shares, padded with 0. They add up to 1, or to 0 where there is no target.
    pub policy_shares: Vec<[f32; POLICY_MOVES]>,
    pub win_rates: Vec<f32>,
    /// Where there is no result, the win rate.
    pub results: Vec<f32>,
    /// 0 where the win rate is unknown and the value must not be learnt, else 1.
    pub value_weights: Vec<f32>,
    /// 0 where there is no result to learn the chance of a draw from, else 1.
    pub result_weights: Vec<f32>,
}

impl LabelledGame {
    pub fn from_selfplay(game: &Game, labels: Labels) -> LabelledGame {
        let start = game.start();
        let results = results(&start, Some(game.outcome));
        let steps = game.moves.iter().zip(win_rates(game, labels.hindsight)).zip(results);
        let steps = steps.map(|((turn, win_rate), result)| {
            let policy = policy(turn, labels.temperature);
            (turn.point, Target { policy, win_rate: Some(win_rate), result })
        });
        let branches = game.branches.iter().map(|Branch { from, moves, turn }| {
            let (policy, win_rate) =
                (policy(turn, labels.temperature), turn.score.win_rate() as f32);
            (*from, moves.clone(), Target { policy, win_rate: Some(win_rate), result: None })
        });
        LabelledGame {
            steps: steps.collect(),
            branches: branches.collect(),
            start,
            is_held_out: is_held_out(game.seed),
        }
    }

    /// The moves of a recorded game, up to its first pass. `stated` is its result, for a game that
    /// did not end on the board.
    pub fn from_record(end: &Position, stated: Option<Outcome>) -> LabelledGame {
        let mut start = end.clone();
        while start.undo().is_some() {}
        let points = end.moves().iter().copied().map_while(Move::point);
        let steps = points.zip(results(&start, end.outcome().or(stated))).map(|(point, result)| {
            (point, Target { policy: vec![(point, 1.0)], win_rate: result, result })
        });
        // By its stones, a game that comes twice lands on one side both times.
        let is_held_out = is_held_out(Board::new(end).hash());
        LabelledGame { steps: steps.collect(), branches: Vec::new(), start, is_held_out }
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    /// What `encode` makes of each position that a search would ask the network about.
    pub fn samples<S>(self, mut encode: impl FnMut(&mut Board, Target) -> S) -> Vec<S> {
        let (mut board, mut samples) = (Board::new(&self.start), Vec::new());
        let mut learn = |board: &mut Board, mut target: Target| {
            if is_evaluated(board) {
                target.policy.retain(|&(point, _)| !is_foul(board, point));
                samples.push(encode(board, target));
            }
        };
        let mut branches = self.branches.into_iter().peekable();
        for (step, (point, target)) in self.steps.into_iter().enumerate() {
            learn(&mut board, target);
            while let Some((_, moves, target)) = branches.next_if(|b| usize::from(b.0) == step) {
                moves.iter().for_each(|&point| board.make(point));
                learn(&mut board, target);
                moves.iter().for_each(|_| board.undo());
            }
            board.make(point);
        }
        samples
    }
}

impl Targets {
    /// `place` finds a point among the policy's logits.
    pub(super) fn push(&mut self, target: &Target, place: impl Fn(Point) -> usize) {
        let total: f32 = target.policy.iter().map(|&(_, weight)| weight).sum();
        let (mut places, mut shares) = ([0; POLICY_MOVES], [0.0; POLICY_MOVES]);
        for (i, &(point, weight)) in target.policy.iter().enumerate() {
            (places[i], shares[i]) = (place(point) as i64, weight / total);
        }
        self.best.push(if target.policy.is_empty() { NO_TARGET } else { places[0] });
        self.policy_places.push(places);
        self.policy_shares.push(shares);
        let win_rate = target.win_rate.unwrap_or(0.5);
        self.win_rates.push(win_rate);
        self.results.push(target.result.unwrap_or(win_rate));
        self.value_weights.push(f32::from(target.win_rate.is_some()));
        self.result_weights.push(f32::from(target.result.is_some()));
    }
}

/// Whether a search would ask the network: there is no four to block, and no quick win.
pub(super) fn is_evaluated(board: &mut Board) -> bool {
    board.count(!board.to_move(), Threat::Five) == 0 && quick_win(board).is_none()
}

fn policy(turn: &Turn, temperature: f32) -> Vec<(Point, f32)> {
    // The longest resistance in a lost game is mostly idle fours.
    if turn.score.is_loss() {
        return Vec::new();
    }
    let mut weighted = weighted_moves(turn, temperature);
    weighted.truncate(POLICY_MOVES);
    weighted
}

/// By their shares, or else by their scores.
pub(super) fn weighted_moves(turn: &Turn, temperature: f32) -> Vec<(Point, f32)> {
    let Some(best) = turn.candidates.iter().map(|candidate| candidate.score).max() else {
        return vec![(turn.point, 1.0)];
    };
    let has_shares = turn.has_shares();
    let weight = |candidate: &Candidate| match best.0 - candidate.score.0 {
        _ if has_shares => f32::from(candidate.share),
        0 => 1.0,
        gap => (-gap as f32 / temperature).exp(),
    };
    let weighted = turn.candidates.iter().map(|candidate| (candidate.point, weight(candidate)));
    weighted.filter(|&(_, weight)| weight > 1e-6).collect()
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

fn win_rates(game: &Game, hindsight: f32) -> Vec<f32> {
    let mut rates: Vec<f32> = game.moves.iter().map(|turn| turn.score.win_rate() as f32).collect();
    for i in (1..rates.len()).rev() {
        if !game.moves[i - 1].score.is_proven() {
            rates[i - 1] += hindsight * (1.0 - rates[i] - rates[i - 1]);
        }
    }
    rates
}

#[cfg(test)]
mod tests {
    use kifune_core::Score;

    use super::*;

    fn shares(candidates: [(&str, Score, u16); 3], temperature: f32) -> Vec<f32> {
        let candidates = candidates.map(|(point, score, share)| Candidate {
            point: point.parse().unwrap(),
            score,
            share,
        });
        let Candidate { point, score, .. } = candidates[0];
        let policy = policy(&Turn { point, score, candidates: candidates.into() }, temperature);
        let mut targets = Targets::default();
        targets.push(&Target { policy, win_rate: None, result: None }, Point::x);
        targets.policy_shares[0][..3].iter().map(|share| (share * 1e3).round() / 1e3).collect()
    }

    #[test]
    fn a_policy_follows_the_stated_shares_or_else_the_scores() {
        let scored = [("h8", Score(50), 0), ("i8", Score(10), 0), ("j8", Score::loss_in(6), 0)];
        assert_eq!(shares(scored, 40.0), [0.731, 0.269, 0.0]);
        assert_eq!(shares(scored, 0.0), [1.0, 0.0, 0.0]);
        let shared = [("h8", Score(50), 100), ("i8", Score(10), 300), ("j8", Score(0), 0)];
        assert_eq!(shares(shared, 40.0), [0.25, 0.75, 0.0]);
        let lost = ["h8", "i8", "j8"].map(|point| (point, Score::loss_in(6), 0));
        assert_eq!(shares(lost, 40.0), [0.0; 3]);
    }
}

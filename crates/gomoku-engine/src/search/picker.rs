//! Hands out a node's moves, likeliest first, rating them only when they are needed.

use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{Point, PointSet};

use super::logarithm::log_sum_exp;
use super::shortlist::{LENGTH, Shortlist};
use super::worker::Worker;
use crate::network::Rated;
use crate::tactics::{is_foul, stencil};

/// Taken off a remote root move's logit, times its squared distance from the centre.
const OFF_CENTRE_PENALTY: i32 = 32;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub point: Point,
    /// Minus the logarithm of the move's probability, in 256ths.
    pub surprise: i32,
    /// How many of the node's moves came before it.
    pub rank: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Hint,
    Unrated,
    Shortlisted,
    /// The answers to a threat, or else the points near stones.
    Likely,
    Remote,
}

pub struct Picker {
    stage: Stage,
    hint: Option<Point>,
    skipped: Option<Point>,
    shortlist: Shortlist,
    log_total: i32,
    /// Whether the moves that are not on the shortlist are wanted in any case.
    is_wide: bool,
    pub picked: usize,
    /// If the opponent threatens to win: the plies in which it does after any move but the answers.
    pub threat_plies: Option<usize>,
}

impl Picker {
    pub fn new(hint: Option<Point>, skipped: Option<Point>, is_wide: bool) -> Picker {
        Picker {
            stage: Stage::Hint,
            hint,
            skipped,
            shortlist: Shortlist::default(),
            log_total: 0,
            is_wide,
            picked: 0,
            threat_plies: None,
        }
    }

    /// The next legal move. Moves far from every stone come only if `is_desperate`, since a loss
    /// is not proven without them.
    #[inline]
    pub fn next(&mut self, worker: &mut Worker, is_desperate: bool) -> Option<Candidate> {
        loop {
            let candidate = self.next_point(worker, is_desperate)?;
            if !is_foul(&mut worker.board, candidate.point) {
                self.picked += 1;
                return Some(candidate);
            }
        }
    }

    #[inline]
    fn next_point(&mut self, worker: &mut Worker, is_desperate: bool) -> Option<Candidate> {
        if self.stage == Stage::Hint {
            self.stage = Stage::Unrated;
            let is_playable = |&point: &Point| {
                worker.board.empty_points().contains(point) && self.is_allowed(worker, point)
            };
            if let Some(point) = self.hint.filter(is_playable) {
                return Some(Candidate { point, surprise: 0, rank: self.picked });
            }
        }
        let ply = worker.board.ply();
        // The root needs a move even when all that are left are known to lose.
        let wants_remote =
            |picker: &Picker| is_desperate && (picker.threat_plies.is_none() || ply == 0);
        while self.stage == Stage::Unrated || worker.frames[ply].moves.is_empty() {
            self.stage = match self.stage {
                Stage::Unrated if ply > 0 => {
                    self.shortlist = worker.shortlist();
                    Stage::Shortlisted
                }
                Stage::Unrated => Stage::Likely,
                // What is not on a short list is too unlikely for a shallow node that has a way out.
                Stage::Shortlisted if is_desperate || self.is_wide || self.picked >= LENGTH => {
                    Stage::Likely
                }
                Stage::Likely if wants_remote(self) => Stage::Remote,
                _ => return None,
            };
            self.list(worker);
        }
        let moves = &mut worker.frames[ply].moves;
        let keys = moves.iter().enumerate().map(|(i, entry)| entry.logit * 512 + i as i32);
        let best = moves.swap_remove(keys.max()? as usize % 512);
        Some(Candidate {
            point: best.point,
            surprise: self.log_total - best.logit,
            rank: self.picked,
        })
    }

    /// Fills the frame with the moves of the stage.
    fn list(&mut self, worker: &mut Worker) {
        let ply = worker.board.ply();
        let mut moves = std::mem::take(&mut worker.frames[ply].moves);
        moves.clear();
        if self.stage == Stage::Shortlisted {
            self.threat_plies = self.shortlist.threat_plies();
            moves.extend(self.shortlist.moves());
        } else {
            let likely;
            (likely, self.threat_plies) = worker.likely_points();
            let points = if self.stage == Stage::Likely {
                likely
            } else {
                *worker.board.empty_points() - likely
            };
            let listed = self.shortlist.moves().map(|entry| entry.point).collect();
            worker.evaluator.rate(&worker.board, points - listed, &mut moves);
            if ply == 0 && self.stage == Stage::Likely {
                worker.evaluator.rerank(&worker.board, &mut moves);
            }
        }
        let (params, killer) = (&worker.params, worker.frames[ply].killer);
        let follow_ups = follow_ups(&worker.board);
        for entry in &mut moves {
            entry.logit =
                entry.logit.clamp(i16::MIN.into(), i16::MAX.into()) * params.policy_weight / 100
                    + worker.history.bonus(&worker.board, entry.point, params)
                    + params.follow_up_bonus * i32::from(follow_ups.contains(entry.point))
                    + params.killer_bonus * i32::from(killer == Some(entry.point));
        }
        if ply == 0 {
            self.favour_centre(worker, &mut moves);
        }
        if self.stage == if ply == 0 { Stage::Likely } else { Stage::Shortlisted } {
            self.log_total = log_sum_exp(moves.iter().map(|entry| entry.logit));
        }
        if ply == 0 || self.hint.is_some() || self.skipped.is_some() {
            moves.retain(|entry| {
                Some(entry.point) != self.hint && self.is_allowed(worker, entry.point)
            });
        }
        worker.frames[ply].moves = moves;
    }

    fn favour_centre(&self, worker: &Worker, moves: &mut [Rated]) {
        let centre = worker.board.size().centre();
        let highest = moves.iter().map(|entry| entry.logit).max().unwrap_or(0);
        for entry in moves {
            if Some(entry.point) == worker.open_centre {
                entry.logit = highest;
            } else if self.stage == Stage::Remote {
                // The policy rates all points far from the stones alike.
                let (dx, dy) =
                    (entry.point.x().abs_diff(centre.x()), entry.point.y().abs_diff(centre.y()));
                entry.logit -= OFF_CENTRE_PENALTY * (dx * dx + dy * dy) as i32;
            }
        }
    }

    #[inline]
    fn is_allowed(&self, worker: &Worker, point: Point) -> bool {
        Some(point) != self.skipped && (worker.board.ply() > 0 || !worker.excluded.contains(point))
    }
}

/// The points that build on the mover's last move, if that was a three or a four. Any other move
/// could as well have come before it, and the policy does not see the order of the moves.
#[inline]
fn follow_ups(board: &Board) -> PointSet {
    match board.ply().checked_sub(2) {
        Some(ply) if board.threat_made(ply, board.to_move()) >= Threat::OpenThree => {
            stencil::in_line(board.move_at(ply))
        }
        _ => PointSet::EMPTY,
    }
}

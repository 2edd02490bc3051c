//! Choosing a move, or the steps of an opening.

use std::time::Duration;

use kifune_core::{Limits, Score};
use kifune_gomoku::{Move, Opening, Point, PointSet, Position, Stage, Step};
use kifune_gomoku_engine::TimeManager;
use kifune_gomoku_engine::network::Wdl;

use super::leaves::Leaves;
use crate::network::Error;
use crate::search::{Candidate, Found, Searcher};

/// The longest decision is ten offers. Each search of a decision gets such a part of its time.
const OPENING_SEARCHES: u32 = 11;
/// For each of those searches, if nothing limits it: a decision must end.
const OPENING_VISITS: u64 = 800;

pub struct Player<'a> {
    pub searcher: Searcher<'a>,
    /// Whether the search sees wins by fours and the defences to threes.
    pub has_tactics: bool,
}

/// The tree does not know how long its proofs are, so they give the highest estimate.
pub fn win_rate_score(win_rate: f32) -> Score {
    Wdl { win_rate: win_rate.clamp(0.0, 1.0).into(), draw: 0.0 }.score()
}

impl Player<'_> {
    /// It passes if no point but the `excluded` is legal. The game must not be over.
    pub fn search(
        &mut self,
        position: &Position,
        excluded: &[Point],
    ) -> Result<Found<Move>, Error> {
        let allowed = position.legal_points() - excluded.iter().copied().collect();
        if allowed.is_empty() {
            return Ok(Found {
                candidates: vec![Candidate { line: vec![Move::Pass], visits: 0, win_rate: None }],
                win_rate: 0.5,
                is_proven: false,
                visits: 0,
                evaluations: 0,
                elapsed: Duration::ZERO,
            });
        }
        self.search_among(position, allowed, false)
    }

    fn search_among(
        &mut self,
        position: &Position,
        allowed: PointSet,
        surveys: bool,
    ) -> Result<Found<Move>, Error> {
        let mut leaves = Leaves::new(position, self.has_tactics, false);
        leaves.allowed = Some(allowed);
        let board = (position.size().into(), empty_points(position));
        self.searcher.run(&mut leaves, board, surveys, Move::Place)
    }

    /// One decision under an opening rule: all that the player does before a choice of colour, or
    /// before the other acts.
    pub fn open(mut self, opening: &Opening) -> Result<Vec<Step>, Error> {
        let limits = &mut self.searcher.request.limits;
        let time = TimeManager::new(limits, empty_points(opening.position()));
        *limits = Limits {
            move_time: time.map(|time| time.optimum / OPENING_SEARCHES),
            nodes: limits.nodes.or(time.is_none().then_some(OPENING_VISITS)),
            ..Limits::default()
        };
        let mut next = opening.clone();
        while let Some(stage) = next.stage().filter(|_| next.actor() == opening.actor()) {
            next.play(self.step(&next, stage)?)?;
            if matches!(stage, Stage::Choose(_)) {
                break;
            }
        }
        Ok(next.steps().skip(opening.history().len()).collect())
    }

    fn step(&mut self, opening: &Opening, stage: Stage) -> Result<Step, Error> {
        let (position, steps) = (opening.position(), opening.legal_steps());
        let points = steps.iter().filter_map(|&step| match step {
            Step::Place(point) | Step::Offer(point) | Step::Pick(point) => Some(point),
            _ => None,
        });
        let point = |of: &Candidate<Move>| of.line[0].point().expect("only points are searched");
        let mut search = |surveys| self.search_among(position, points.clone().collect(), surveys);
        Ok(match stage {
            Stage::Place(_) if invites_swap(opening) => {
                Step::Place(point(&search(true)?.levelled().candidates[0]))
            }
            Stage::Place(_) => Step::Place(point(&search(false)?.candidates[0])),
            Stage::Offer => Step::Offer(point(&search(false)?.candidates[0])),
            Stage::Pick => {
                let rate = |offer: &Candidate<Move>| offer.win_rate.unwrap_or(1.0);
                let mut offers = search(true)?.candidates;
                offers.sort_by(|a, b| rate(a).total_cmp(&rate(b)));
                Step::Pick(point(&offers[0]))
            }
            Stage::Declare { .. } => steps[0],
            Stage::Choose(_) => {
                let (mover, found) = (position.to_move(), self.search(position, &[])?);
                opening.taking(if found.win_rate < 0.5 { !mover } else { mover })
            }
        })
    }
}

fn empty_points(position: &Position) -> usize {
    position.size().get().pow(2) - position.stones().count()
}

/// Whether the opponent chooses a colour after the player's present turn.
fn invites_swap(opening: &Opening) -> bool {
    let mut next = opening.clone();
    while next.actor() == opening.actor()
        && let Some(&step) = next.legal_steps().first()
    {
        next.play(step).expect("the step is legal");
    }
    matches!(next.stage(), Some(Stage::Choose(_)))
}

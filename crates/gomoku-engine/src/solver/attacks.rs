//! The attacker's moves, which a node gets in two stages, since most nodes never need the second.

use kifune_gomoku::patterns::{Board, Class, Threat};
use kifune_gomoku::{Point, PointSet};

use super::graph::{Edge, NodeId, Role, Stage};
use super::replay::first_with;
use super::threats::{Context, Pass, Threats};
use crate::network::{ACTIVATION_UNIT, Rated};
use crate::tactics::defences::{answers, five_blocks};
use crate::tactics::{is_foul, stencil};

/// How many fours in a row are played in looking for the moves that they would make use of.
const FOURS_AHEAD: usize = 3;
const KILLER_WEIGHT: f32 = 0.3;
/// The weight at which the second stage is listed.
const REST_WEIGHT: f32 = 2.0;

impl Threats<'_, '_> {
    /// Replaces the node's placeholder, if it has one, by the moves of `stage`.
    pub(super) fn add_attacks(&mut self, id: NodeId, stage: Stage, context: Context) {
        let mut edges = std::mem::take(&mut self.spare_edges);
        edges.clear();
        edges.extend(self.graph.edges(id).iter().filter(|edge| edge.role == Role::Plain));
        let known: PointSet = edges.iter().map(|edge| edge.point).collect();
        let killer = self.killers.get(&context).copied();
        let (points, is_all) = match (answers(self.board), stage) {
            (Some((answers, _)), _) => (answers, true),
            (None, Stage::Threes) => {
                let empty = self.board.empty_points().iter();
                (
                    empty.filter(|&p| makes_three(self.board, p) || killer == Some(p)).collect(),
                    false,
                )
            }
            (None, Stage::Rest) => (self.quiet_attacks() | known, true),
        };
        self.rated.clear();
        self.evaluator.rate(self.board, points, &mut self.rated);
        self.rated.retain(|entry| !is_foul(self.board, entry.point));
        let highest = self.rated.iter().map(|entry| entry.logit).max().unwrap_or(0);
        let edge = |&Rated { point, logit }: &Rated| {
            let surprise = (highest - logit) as f32 / ACTIVATION_UNIT as f32;
            let is_loose = context[0].is_some_and(|last| !builds_on(self.board, point, last));
            let weight = match killer == Some(point) {
                true => KILLER_WEIGHT,
                false => {
                    self.graph.guide.weight(surprise, !makes_three(self.board, point), is_loose)
                }
            };
            Edge::untried(point, Role::Plain, weight)
        };
        edges.extend(self.rated.iter().filter(|entry| !known.contains(entry.point)).map(edge));
        edges.extend((!is_all).then(|| Edge::placeholder(Stage::Rest, REST_WEIGHT)));
        let tried = edges.iter().take_while(|edge| edge.child != NodeId::UNTRIED).count();
        edges[tried..].sort_by(|a, b| a.weight.total_cmp(&b.weight));
        self.graph.set_edges(id, &edges);
        self.spare_edges = edges;
    }

    /// A move that makes no three can threaten a VCF only together with fours that are there now.
    fn quiet_attacks(&mut self) -> PointSet {
        let empty = *self.board.empty_points();
        if self.pass == Pass::Exhaustive {
            return empty;
        }
        self.threes_after_fours(empty, FOURS_AHEAD) & empty
    }

    fn threes_after_fours(&mut self, among: PointSet, depth: usize) -> PointSet {
        let (us, mut found) = (self.board.to_move(), PointSet::EMPTY);
        for four in (self.board.forcing_points(us) & among).iter() {
            self.counter.make(self.board, four);
            let is_four = self.board.count(us, Threat::Five) > 0;
            if let Some(block) = is_four.then(|| five_blocks(self.board).pop()).flatten() {
                self.counter.make(self.board, block);
                let in_line = stencil::in_line(four) & *self.board.empty_points();
                found.extend(in_line.iter().filter(|&point| makes_three(self.board, point)));
                match first_with(self.board, !us, Threat::Five) {
                    // A stone here would keep the block from being a four.
                    Some(five) => found.insert(five),
                    None if depth > 1 => {
                        found = found | self.threes_after_fours(in_line, depth - 1)
                    }
                    None => {}
                }
                self.board.undo();
            }
            self.board.undo();
        }
        found
    }
}

/// A three of any kind, or better, for the side to move.
#[inline]
fn makes_three(board: &Board, point: Point) -> bool {
    match board.threat(point, board.to_move()) {
        Threat::None | Threat::OpenTwo => false,
        Threat::DoubleTwo => board.classes(point, board.to_move()).contains(&Class::ClosedThree),
        _ => true,
    }
}

/// Whether a stone on `point` would make at least an open two in a line with `last`.
fn builds_on(board: &Board, point: Point, last: Point) -> bool {
    let (dx, dy) = (point.x() as i32 - last.x() as i32, point.y() as i32 - last.y() as i32);
    let direction = match (dx, dy) {
        (_, 0) => 0,
        (0, _) => 1,
        _ if dx == dy => 2,
        _ => 3,
    };
    stencil::in_line(last).contains(point)
        && board.classes(point, board.to_move())[direction] >= Class::OpenTwo
}

//! Tries given first moves one by one, where the solver is content with any one that wins.

use kifune_core::{Limits, StopFlag};
use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{Point, Position};

use super::counter::NodeCounter;
use super::graph::{Graph, NodeId, REFUTED, Role};
use super::guide::Guide;
use super::replay::{holds, proof_of_four, refitted};
use super::threats::{Pass, Threats};
use super::{Instant, Mode, Proof, Solver, Verdict};
use crate::Kernel;
use crate::network::Evaluator;
use crate::tactics::is_foul;

/// Most trials end in a refutation, which a second guide would only find a second time.
const GUIDE: Guide = Guide::ALL[1];

/// What comes of one first move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trial {
    Wins(Proof),
    /// The reply that ends the attack, after any counter-fours and their blocks that prepare it.
    Refuted(Vec<Point>),
    /// It is no attack of the kind asked for, or the opponent has a quicker one.
    Idle,
    Unknown,
}

/// The trials of one position, which share what they learn.
pub struct Trials<'a, 'n> {
    threats: Threats<'a, 'n>,
    mode: Mode,
}

impl Solver {
    /// Lends `work` the trials of an unfinished position. For a VCT, only the failures of
    /// [`Pass::Exhaustive`] are certain.
    pub fn trials<T>(
        &mut self,
        position: &Position,
        mode: Mode,
        pass: Pass,
        stop: &StopFlag,
        work: impl FnOnce(&mut Trials) -> T,
    ) -> T {
        let mut board = Board::new(position);
        let mut counter = NodeCounter::new(Instant::now(), Limits::default(), stop);
        let Solver { network, fours, killers } = self;
        let evaluator = &mut Evaluator::new(network, Kernel::best(), &board);
        let graph = &mut Graph::new(GUIDE);
        let mut threats =
            Threats::new(&mut board, evaluator, graph, (fours, killers), &mut counter, pass);
        threats.turn_end = u64::MAX;
        work(&mut Trials { threats, mode })
    }
}

impl Trials<'_, '_> {
    /// Moves made in search so far.
    pub fn nodes(&self) -> u64 {
        self.threats.counter.nodes
    }

    /// Whether `point` starts a win, within `nodes` more. A point that cannot be played is idle.
    pub fn attempt(&mut self, point: Point, nodes: u64) -> Trial {
        let threats = &mut self.threats;
        if !threats.is_legal(point) {
            return Trial::Idle;
        } else if threats.board.threat(point, threats.board.to_move()) == Threat::Five {
            return Trial::Wins(Proof::five(point));
        }
        threats.counter.allow(nodes);
        threats.counter.make(threats.board, point);
        let trial = match self.mode {
            Mode::Vcf => threats.try_four(point),
            Mode::Vct => threats.try_threat(point),
        };
        threats.undo();
        if !threats.counter.is_spent() {
            return trial;
        }
        // A search that was cut short takes the positions that it could not finish for dead ends.
        *threats.graph = Graph::new(GUIDE);
        threats.proofs.clear();
        if matches!(trial, Trial::Wins(_)) { trial } else { Trial::Unknown }
    }
}

/// In each of these the attack is on the board.
impl Threats<'_, '_> {
    fn try_four(&mut self, four: Point) -> Trial {
        let mut failure = Trial::Idle;
        if self.board.count(self.board.to_move(), Threat::Five) > 0 {
            return failure;
        }
        let proof = proof_of_four(self.board, four, |board, block| {
            let verdict = self.fours.solve(board, self.counter, u64::MAX);
            if verdict == Verdict::None {
                failure = Trial::Refuted(vec![block]);
            }
            verdict.proof().cloned()
        });
        proof.map_or(failure, Trial::Wins)
    }

    fn try_threat(&mut self, attack: Point) -> Trial {
        let id = self.defence_node();
        if id == NodeId::DEAD_END {
            return Trial::Idle;
        }
        while !self.counter.is_spent() {
            self.visit(id, REFUTED, [Some(attack), None]);
            if self.graph.is_proven(id) {
                if let Some(proof) = self.extract_defences(id, attack) {
                    return Trial::Wins(proof);
                }
                self.graph.update(id, REFUTED);
            } else if !self.graph.is_open(id) {
                return Trial::Refuted(self.refutation(id));
            }
        }
        Trial::Unknown
    }

    fn refutation(&self, id: NodeId) -> Vec<Point> {
        let is_refuted = |id| id != NodeId::UNTRIED && self.graph.node(id).number == REFUTED;
        let defences = self.graph.edges(id).iter().filter(|edge| is_refuted(edge.child));
        let Some(defence) = defences.min_by_key(|edge| edge.role != Role::Plain) else {
            return Vec::new();
        };
        let mut line = vec![defence.point];
        if let (Role::Counter | Role::IdleCounter, [block]) =
            (defence.role, self.graph.edges(defence.child))
        {
            line.push(block.point);
            line.extend(self.refutation(block.child));
        }
        line
    }
}

impl Proof {
    /// This VCF as it goes after the opponent, who is to move on `board`, plays the empty `point`.
    /// `None` if that stops it.
    pub fn despite(&self, board: &mut Board, point: Point) -> Option<Proof> {
        if is_foul(board, point) || board.threat(point, board.to_move()) == Threat::Five {
            return None;
        }
        let mover = board.to_move();
        board.with_stone(point, mover, |board| holds(board, self).then(|| refitted(board, self)))
    }
}

//! The search for a win by continuous threats: proof numbers, depth first, guided by the network.

use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{Point, PointSet};
use rustc_hash::FxHashMap;

use super::fours::{Found, Fours, Reach};
use super::graph::{Edge, Graph, Kind, NodeId, PROVEN, REFUTED};
use super::guide::Guide;
use super::meter::Meter;
use super::replay::proof_of;
use super::zone::Zone;
use super::{Proof, Verdict};
use crate::network::{ACTIVATION_UNIT, Evaluator, Rated};
use crate::tactics::defences::{answers, five_blocks};
use crate::tactics::is_foul;
use crate::{Kernel, Network};

/// Nodes for each look for a VCF of the attacker, and of the defender.
const ATTACKER_VCF_NODES: u64 = 120;
const DEFENDER_VCF_NODES: u64 = 20;
/// The guides take turns of this many nodes.
const TURN_NODES: u64 = 20_000;
/// A threat has several defences, so it is more work than its score alone says.
const THREAT_WORK: f32 = 1.5;
const KILLER_WEIGHT: f32 = 0.3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// Tries the moves that make at least a two, and sees only the threats that are quick to find.
    Likely,
    /// Leaves nothing out, so that its failure means that there is no VCT.
    Exhaustive,
}

/// The last threat, and the last reply that was not a four.
type Context = [Option<Point>; 2];

/// The move that last won in each context. After an idle four and its block, it wins again.
pub type Killers = FxHashMap<Context, Point>;

pub struct Threats<'a> {
    pub(super) board: &'a mut Board,
    pub(super) graph: Graph,
    pub(super) meter: &'a mut Meter,
    /// The finished proofs of attack nodes.
    pub(super) proofs: FxHashMap<NodeId, Proof>,
    evaluator: Evaluator<'a>,
    fours: &'a mut Fours,
    killers: &'a mut Killers,
    pass: Pass,
    turn_end: u64,
    rated: Vec<Rated>,
}

impl<'a> Threats<'a> {
    pub fn new(
        board: &'a mut Board,
        network: &'a Network,
        fours: &'a mut Fours,
        killers: &'a mut Killers,
        meter: &'a mut Meter,
        pass: Pass,
    ) -> Threats<'a> {
        let evaluator = Evaluator::new(network, Kernel::best(), board);
        let (graph, proofs, rated) = (Graph::new(Guide::ALL[0]), FxHashMap::default(), Vec::new());
        Threats { board, graph, meter, proofs, evaluator, fours, killers, pass, turn_end: 0, rated }
    }

    pub fn solve(mut self) -> Verdict {
        let mut waiting = Graph::new(Guide::ALL[1]);
        loop {
            let root = self.attack_node();
            self.turn_end = self.meter.nodes + TURN_NODES;
            self.visit(root, REFUTED, [None; 2]);
            if self.graph.is_proven(root) {
                // Writing the proof out can turn up a defence, and the search then goes on.
                if let Some(proof) = self.extract(root) {
                    return Verdict::Win(proof);
                }
            } else if self.graph.is_open(root) {
                std::mem::swap(&mut self.graph, &mut waiting);
                self.proofs.clear();
            } else if !self.meter.is_spent() {
                return Verdict::None;
            }
            if self.meter.is_spent() {
                return Verdict::Unknown;
            }
        }
    }

    /// Works on a node until it is decided, or its number reaches `limit`.
    fn visit(&mut self, id: NodeId, limit: f32, context: Context) {
        if !self.graph.is_open(id) {
            return;
        }
        let is_attack = self.graph.node(id).kind == Kind::Attack;
        if !self.graph.is_expanded(id) {
            if is_attack {
                self.expand_attacks(id, context)
            } else {
                self.expand_defences(id)
            }
            if self.graph.is_full() {
                self.meter.give_up();
            }
        }
        let is_forced = self.faces_five();
        while let Some(choice) = self.graph.update(id, limit).filter(|_| self.may_go_on()) {
            let Edge { point, is_counter, mut child, .. } = self.graph.edges(id)[choice.edge];
            self.meter.make(self.board, point);
            let is_new = child == NodeId::UNTRIED;
            if is_new {
                child = self.defence_node();
                self.graph.set_child(id, choice.edge, child);
            }
            let next_context = match is_attack {
                true if !is_forced => [Some(point), None],
                false if !is_counter => [context[0], Some(point)],
                _ => context,
            };
            // Rounding must not leave a child with nothing to do.
            let least = if is_new { 0.0 } else { self.graph.node(child).number * 1.01 };
            self.visit(child, choice.limit.max(least), next_context);
            self.undo();
            if is_attack && !is_forced && self.graph.is_proven(child) {
                self.killers.insert(context, point);
            }
        }
    }

    /// The node of the board, on which the attacker is to move.
    fn attack_node(&mut self) -> NodeId {
        let hash = self.board.hash();
        if let Some(known) = self.graph.find(hash) {
            return known;
        }
        if self.has_vcf(Reach::Connected, ATTACKER_VCF_NODES) {
            return self.graph.add(hash, Kind::Won, PROVEN, &self.fours.steps);
        }
        if !self.faces_five() {
            let number = self.graph.guide.work(self.evaluator.score(self.board));
            return self.graph.add(hash, Kind::Attack, number, &[]);
        }
        // The network knows little of a position in mid-exchange, so the block is made at once.
        let mut edges = Vec::new();
        for point in five_blocks(self.board) {
            self.meter.make(self.board, point);
            edges.push(Edge { point, is_counter: false, weight: 1.0, child: self.defence_node() });
            self.undo();
        }
        if edges.iter().all(|edge| edge.child == NodeId::DEAD_END) {
            return NodeId::DEAD_END;
        }
        let id = self.graph.add(hash, Kind::Attack, 1.0, &[]);
        self.graph.set_edges(id, &edges);
        self.graph.update(id, PROVEN);
        id
    }

    /// The node of the board, on which the defender is to move.
    fn defence_node(&mut self) -> NodeId {
        let (hash, defender) = (self.board.hash(), self.board.to_move());
        if let Some(known) = self.graph.find(hash) {
            return known;
        }
        if self.board.count(defender, Threat::Five) > 0 {
            return NodeId::DEAD_END;
        }
        if self.faces_five() {
            return self.graph.add(hash, Kind::Four, 1.0, &[]);
        }
        if self.board.count(defender, Threat::OpenFour) > 0 {
            return NodeId::DEAD_END;
        }
        self.board.pass();
        let is_threat = match self.pass {
            Pass::Likely => self.has_vcf(Reach::Connected, ATTACKER_VCF_NODES),
            Pass::Exhaustive => self.has_vcf(Reach::All, u64::MAX),
        };
        self.board.pass();
        if !is_threat {
            return NodeId::DEAD_END;
        }
        let number = THREAT_WORK * self.graph.guide.work(-self.evaluator.score(self.board));
        self.graph.add(hash, Kind::Threat, number, &self.fours.steps)
    }

    fn expand_attacks(&mut self, id: NodeId, context: Context) {
        let us = self.board.to_move();
        let points = match answers(self.board) {
            Some((answers, _)) => answers,
            None if self.pass == Pass::Exhaustive => *self.board.empty_points(),
            None => {
                let empty = self.board.empty_points().iter();
                empty.filter(|&point| self.board.threat(point, us) > Threat::None).collect()
            }
        };
        self.rated.clear();
        self.evaluator.rate(self.board, points, &mut self.rated);
        self.rated.retain(|entry| !is_foul(self.board, entry.point));
        let highest = self.rated.iter().map(|entry| entry.logit).max().unwrap_or(0);
        let killer = self.killers.get(&context).copied();
        let edge = |&Rated { point, logit }: &Rated| {
            let surprise = (highest - logit) as f32 / ACTIVATION_UNIT as f32;
            let weight = match killer == Some(point) {
                true => KILLER_WEIGHT,
                false => self.graph.guide.weight(surprise, self.board.threat(point, us)),
            };
            Edge { point, is_counter: false, weight, child: NodeId::UNTRIED }
        };
        let mut edges: Vec<Edge> = self.rated.iter().map(edge).collect();
        edges.sort_by(|a, b| a.weight.total_cmp(&b.weight));
        self.graph.set_edges(id, &edges);
    }

    fn expand_defences(&mut self, id: NodeId) {
        if self.graph.node(id).kind == Kind::Four {
            let blocks = five_blocks(self.board).into_iter().collect();
            return self.add_defences(id, blocks);
        }
        if self.has_vcf(Reach::Connected, DEFENDER_VCF_NODES) {
            let point = self.fours.steps[0].four;
            let refutation = Edge { point, is_counter: true, weight: 1.0, child: NodeId::DEAD_END };
            return self.graph.set_edges(id, &[refutation]);
        }
        let threat = self.threat_of(id);
        let zone = Zone::of(self.board, &threat);
        self.add_defences(id, zone.points);
    }

    /// Gives a node an edge and a child for each legal one of `points`.
    pub(super) fn add_defences(&mut self, id: NodeId, points: PointSet) {
        let mut edges = self.graph.edges(id).to_vec();
        let is_threat = self.graph.node(id).kind == Kind::Threat;
        let counters = points & self.board.forcing_points(self.board.to_move());
        // Counter-fours come first, since they are the ones that can refute at first sight.
        for point in counters.iter().chain((points - counters).iter()) {
            if is_foul(self.board, point) {
                continue;
            }
            self.meter.make(self.board, point);
            let child = self.attack_node();
            self.undo();
            let is_counter = is_threat && counters.contains(point);
            edges.push(Edge { point, is_counter, weight: 1.0, child });
            if child == NodeId::DEAD_END {
                break;
            }
        }
        self.graph.set_edges(id, &edges);
    }

    /// The VCF that the defender faces at a `Threat` node.
    pub(super) fn threat_of(&mut self, id: NodeId) -> Proof {
        self.board.pass();
        let threat = proof_of(self.board, self.graph.steps(id));
        self.board.pass();
        threat
    }

    pub(super) fn undo(&mut self) {
        self.board.undo();
        self.evaluator.retreat(self.board);
    }

    fn has_vcf(&mut self, reach: Reach, budget: u64) -> bool {
        self.fours.search(self.board, self.meter, reach, budget) == Found::Win
    }

    fn may_go_on(&self) -> bool {
        self.meter.nodes < self.turn_end && !self.meter.is_spent()
    }

    fn faces_five(&self) -> bool {
        self.board.count(!self.board.to_move(), Threat::Five) > 0
    }
}

//! The search for a win by continuous threats: proof numbers, depth first, guided by the network.

use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{Colour, Point, PointSet};
use rustc_hash::FxHashMap;

use super::counter::NodeCounter;
use super::fours::{Found, Fours, Reach};
use super::graph::{
    Choice, Edge, Graph, Kind, LEAST_OPEN, Node, NodeId, PROVEN, REFUTED, Role, Stage,
};
use super::guide::Guide;
use super::replay::proof_of;
use super::zone::Zone;
use super::{Proof, Verdict};
use crate::network::{ACTIVATION_UNIT, Evaluator, Rated};
use crate::tactics::defences::five_blocks;
use crate::tactics::is_foul;

/// Nodes for each look for a VCF: the attacker's, one that is threatened, and the defender's.
const WIN_NODES: u64 = 600;
const THREAT_NODES: u64 = 400;
const COUNTER_NODES: u64 = 80;
/// The guides take turns of this many nodes.
const TURN_NODES: u64 = 20_000;
/// Below 1, so that a threat's first defence is looked at before its score counts in full.
const THREAT_WORK: f32 = 0.6;
/// Once a move has turned out to be a threat, its odds matter less: its weight gets this power.
const KEPT_DOUBT: f32 = 0.35;
/// A counter-four whose logit lies this far below the best defence's is taken to be idle.
const IDLE_SURPRISE: f32 = 2.0;
/// Rounding must not leave a child with nothing to do.
const LEAST_GROWTH: f32 = 1.01;

/// How widely a search of threats looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Tries the moves that a VCF could use, and sees only the threats that are quick to find.
    Likely,
    /// Leaves nothing out, so that its failure means that there is no VCT.
    Exhaustive,
}

/// The last threat, and the last reply that was not a four.
pub type Context = [Option<Point>; 2];

/// The move that last won in each context. After an idle four and its block, it wins again.
pub type Killers = FxHashMap<Context, Point>;

pub struct Threats<'a, 'n> {
    pub(super) board: &'a mut Board,
    pub(super) graph: &'a mut Graph,
    pub(super) counter: &'a mut NodeCounter,
    /// The finished proofs of attack nodes.
    pub(super) proofs: FxHashMap<NodeId, Proof>,
    pub(super) evaluator: &'a mut Evaluator<'n>,
    pub(super) fours: &'a mut Fours,
    pub(super) killers: &'a mut Killers,
    pub(super) pass: Pass,
    pub(super) turn_end: u64,
    pub(super) rated: Vec<Rated>,
    pub(super) spare_edges: Vec<Edge>,
}

impl<'a, 'n> Threats<'a, 'n> {
    pub fn new(
        board: &'a mut Board,
        evaluator: &'a mut Evaluator<'n>,
        graph: &'a mut Graph,
        (fours, killers): (&'a mut Fours, &'a mut Killers),
        counter: &'a mut NodeCounter,
        pass: Pass,
    ) -> Threats<'a, 'n> {
        Threats {
            board,
            graph,
            counter,
            proofs: FxHashMap::default(),
            evaluator,
            fours,
            killers,
            pass,
            turn_end: 0,
            rated: Vec::new(),
            spare_edges: Vec::new(),
        }
    }

    pub fn solve(mut self) -> Verdict {
        let mut waiting = Graph::new(Guide::ALL[1]);
        loop {
            let verdict = self.take_turn(TURN_NODES);
            if verdict != Verdict::Unknown || self.counter.is_spent() {
                return verdict;
            }
            std::mem::swap(self.graph, &mut waiting);
            self.proofs.clear();
        }
    }

    /// Works on the board's position for about `nodes`. The graph stays fit for another turn.
    pub fn take_turn(&mut self, nodes: u64) -> Verdict {
        let root = self.attack_node();
        self.turn_end = self.counter.nodes + nodes;
        loop {
            self.visit(root, REFUTED, [None; 2]);
            if !self.graph.is_proven(root) {
                let is_refuted = !self.graph.is_open(root) && !self.counter.is_spent();
                return if is_refuted { Verdict::None } else { Verdict::Unknown };
            }
            // Writing the proof out can turn up a defence, and the search then goes on.
            if let Some(proof) = self.extract(root) {
                return Verdict::Win(proof);
            } else if !self.may_go_on() {
                return Verdict::Unknown;
            }
        }
    }

    /// Works on a node until it is decided, or its number reaches `limit`.
    pub(super) fn visit(&mut self, id: NodeId, limit: f32, context: Context) {
        if !self.graph.is_open(id) {
            return;
        }
        let is_attack = self.graph.node(id).kind == Kind::Attack;
        match (self.graph.is_expanded(id), is_attack) {
            (true, _) => {}
            (false, true) => self.add_attacks(id, Stage::Threes, context),
            (false, false) => self.expand_defences(id),
        }
        while let Some(choice) = self.graph.update(id, limit).filter(|_| self.may_go_on()) {
            let start = self.counter.nodes;
            match self.graph.edges(id)[choice.edge].role {
                Role::Placeholder(stage) => self.add_attacks(id, stage, context),
                _ if is_attack => self.follow_attack(id, choice, context),
                _ => self.follow_defence(id, choice, context),
            }
            let work = &mut self.graph.node_mut(id).work;
            *work = work.saturating_add((self.counter.nodes - start) as u32);
        }
    }

    fn follow_attack(&mut self, id: NodeId, choice: Choice, context: Context) {
        let (edge, is_forced) = (self.graph.edges(id)[choice.edge], self.faces_five());
        let (child, is_new) = (self.enter(id, choice.edge), edge.child == NodeId::UNTRIED);
        let next = if is_forced { context } else { [Some(edge.point), None] };
        let Node { kind, number, .. } = *self.graph.node(child);
        if !is_new {
            self.visit(child, choice.limit.max(number * LEAST_GROWTH), next);
        } else if kind == Kind::Four {
            // Only the position after the block says what a four is worth.
            self.visit(child, choice.limit.max(LEAST_OPEN * LEAST_GROWTH), next);
        } else if number < choice.limit {
            self.visit(child, choice.limit, next);
        }
        self.undo();
        if !is_forced && self.graph.is_proven(child) {
            self.killers.insert(context, edge.point);
        }
    }

    fn follow_defence(&mut self, id: NodeId, choice: Choice, context: Context) {
        let edge = self.graph.edges(id)[choice.edge];
        let is_direct = edge.role == Role::Plain;
        let model = (!edge.is_simulated).then(|| self.model_within(id, &edge)).flatten();
        let child = self.enter(id, choice.edge);
        if let Some(model) = model {
            self.graph.edges_mut(id)[choice.edge].is_simulated = true;
            self.simulate(child, model);
        } else if edge.child != NodeId::UNTRIED {
            let next = if is_direct { [context[0], Some(edge.point)] } else { context };
            self.visit(child, choice.limit.max(self.graph.node(child).number * LEAST_GROWTH), next);
        }
        self.undo();
    }

    /// Makes the move of an edge, and gives the edge its child if it has none.
    pub(super) fn enter(&mut self, id: NodeId, index: usize) -> NodeId {
        let Edge { point, child, weight, .. } = self.graph.edges(id)[index];
        self.counter.make(self.board, point);
        if child != NodeId::UNTRIED {
            return child;
        }
        let is_attack = self.graph.node(id).kind == Kind::Attack;
        let child = if is_attack { self.defence_node() } else { self.attack_node() };
        let edge = &mut self.graph.edges_mut(id)[index];
        edge.child = child;
        if is_attack && child != NodeId::DEAD_END {
            edge.weight = libm::powf(weight, KEPT_DOUBT);
        }
        child
    }

    fn estimate(&mut self, attacker: Colour) -> f32 {
        let score = self.evaluator.score(self.board);
        let score = if attacker == self.board.to_move() { score } else { -score };
        self.graph.guide.work(score, self.board.forcing_points(!attacker).len())
    }

    /// The node of the board, on which the attacker is to move.
    fn attack_node(&mut self) -> NodeId {
        let hash = self.board.hash();
        if let Some(known) = self.graph.find(hash) {
            return known;
        }
        if self.has_vcf(Reach::Connected, WIN_NODES) {
            return self.graph.add(hash, Kind::Won, PROVEN, &self.fours.steps);
        }
        if !self.faces_five() {
            let number = self.estimate(self.board.to_move());
            return self.graph.add(hash, Kind::Attack, number, &[]);
        }
        // The network knows little of a position in mid-exchange, so the block is made at once.
        let mut edges = Vec::new();
        for point in five_blocks(self.board) {
            self.counter.make(self.board, point);
            edges.push(Edge {
                child: self.defence_node(),
                ..Edge::untried(point, Role::Plain, 1.0)
            });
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
    pub(super) fn defence_node(&mut self) -> NodeId {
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
            Pass::Likely => self.has_vcf(Reach::Connected, THREAT_NODES),
            Pass::Exhaustive => self.has_vcf(Reach::All, u64::MAX),
        };
        self.board.pass();
        if !is_threat {
            return NodeId::DEAD_END;
        }
        let number = THREAT_WORK * self.estimate(!defender);
        self.graph.add(hash, Kind::Threat, number, &self.fours.steps)
    }

    pub(super) fn expand_defences(&mut self, id: NodeId) {
        if self.graph.node(id).kind == Kind::Four {
            let blocks = five_blocks(self.board).into_iter().collect();
            return self.add_defences(id, blocks);
        }
        if self.has_vcf(Reach::Connected, COUNTER_NODES) {
            let point = self.fours.steps[0].four;
            let refutation =
                Edge { child: NodeId::DEAD_END, ..Edge::untried(point, Role::Counter, 1.0) };
            return self.graph.set_edges(id, &[refutation]);
        }
        let threat = self.threat_of(id);
        let zone = Zone::of(self.board, &threat);
        self.add_defences(id, zone.points);
    }

    /// Gives a node an edge for each legal one of `points`, the likeliest first.
    pub(super) fn add_defences(&mut self, id: NodeId, points: PointSet) {
        let is_threat = self.graph.node(id).kind == Kind::Threat;
        self.rated.clear();
        if is_threat {
            self.evaluator.rate(self.board, points, &mut self.rated);
        } else {
            self.rated.extend(points.iter().map(|point| Rated { point, logit: 0 }));
        }
        self.rated.retain(|entry| !is_foul(self.board, entry.point));
        self.rated.sort_by_key(|entry| -entry.logit);
        let fours = self.board.forcing_points(self.board.to_move());
        let edge = |&Rated { point, logit }: &Rated| {
            let surprise = (self.rated[0].logit - logit) as f32 / ACTIVATION_UNIT as f32;
            let role = match is_threat && fours.contains(point) {
                true if surprise > IDLE_SURPRISE => Role::IdleCounter,
                true => Role::Counter,
                false => Role::Plain,
            };
            Edge::untried(point, role, 1.0)
        };
        self.spare_edges.clear();
        self.spare_edges.extend_from_slice(self.graph.edges(id));
        self.spare_edges.extend(self.rated.iter().map(edge));
        self.graph.set_edges(id, &self.spare_edges);
        if self.graph.is_full() {
            self.counter.give_up();
        }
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
        self.fours.search(self.board, self.counter, reach, budget) == Found::Win
    }

    fn may_go_on(&self) -> bool {
        self.counter.nodes < self.turn_end && !self.counter.is_spent()
    }

    pub(super) fn is_legal(&mut self, point: Point) -> bool {
        self.board.empty_points().contains(point) && !is_foul(self.board, point)
    }

    pub(super) fn faces_five(&self) -> bool {
        self.board.count(!self.board.to_move(), Threat::Five) > 0
    }
}

//! Kawano's simulation: tries the proof of one position on a like one.
//!
//! Most defences lose to the same attack as their siblings, and most counter-fours change nothing.
//! Following a proof costs far less than finding it again, and where it fails the search goes on
//! with what it has proven.

use super::graph::{Edge, Kind, NodeId, PROVEN, Role};
use super::threats::Threats;

impl Threats<'_, '_> {
    /// The node to simulate after the defence `edge` of `id`: a sibling that is beaten, or for a
    /// counter-four `id` itself, once the other defences are.
    pub(super) fn model_within(&self, id: NodeId, edge: &Edge) -> Option<NodeId> {
        let direct = self.graph.edges(id).iter().filter(|edge| edge.role == Role::Plain);
        let mut children = direct.map(|edge| edge.child);
        match edge.role {
            Role::Plain => children.rfind(|&child| self.is_model(child)),
            _ => children.all(|child| self.graph.is_proven(child)).then_some(id),
        }
    }

    /// The attacker is to move at `id`. The same holds at `model`, unless `id` follows a counter-four.
    pub(super) fn simulate(&mut self, id: NodeId, model: NodeId) -> bool {
        if !self.graph.is_open(id) || self.counter.is_spent() {
            return self.graph.is_proven(id);
        }
        let step = match self.graph.node(model).kind {
            Kind::Attack => self.graph.winner(model).map(|edge| (edge.point, edge.child)),
            _ => self.graph.edges(id).first().map(|block| (block.point, model)),
        };
        let Some((point, model)) = step else { return false };
        let is_known = self.graph.edge_at(id, point).is_some();
        if !is_known && (self.faces_five() || !self.is_legal(point)) {
            return false;
        }
        self.graph.put_first(id, point);
        let child = self.enter(id, 0);
        self.simulate_defences(child, model);
        self.undo();
        self.graph.update(id, PROVEN);
        self.graph.is_proven(id)
    }

    fn simulate_defences(&mut self, id: NodeId, model: NodeId) {
        if !self.graph.is_open(id) {
            return;
        }
        if !self.graph.is_expanded(id) {
            self.expand_defences(id);
        }
        let count = self.graph.edges(id).len();
        // A counter-four may need the answers to all the other defences.
        let turns = [true, false].into_iter().flat_map(|d| (0..count).map(move |index| (d, index)));
        for (is_direct, index) in turns {
            let edge = self.graph.edges(id)[index];
            if (edge.role == Role::Plain) != is_direct || self.graph.is_proven(edge.child) {
                continue;
            }
            let twin = self.graph.edge_at(model, edge.point).map(|twin| twin.child);
            let next = twin.filter(|&twin| self.is_model(twin)).or(self.model_within(id, &edge));
            let child = self.enter(id, index);
            let wins = self.graph.is_proven(child) || next.is_some_and(|m| self.simulate(child, m));
            self.undo();
            if !wins {
                break;
            }
        }
        self.graph.update(id, PROVEN);
    }

    /// A VCF needs no model.
    fn is_model(&self, id: NodeId) -> bool {
        self.graph.is_proven(id) && self.graph.node(id).kind == Kind::Attack
    }
}

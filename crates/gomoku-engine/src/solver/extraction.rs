//! From the proven part of the graph to a [`Proof`].
//!
//! The search lists defences by their [`Zone`], which in renju can miss one. Here every such point
//! is tried. A missed defence joins the graph, and the nodes above it are open again.

use kifune_gomoku::patterns::Threat;
use kifune_gomoku::{Point, PointSet};

use super::Proof;
use super::graph::{Kind, NodeId, PROVEN};
use super::replay::{first_with, holds, proof_of, stoppers, trimmed};
use super::threats::Threats;
use super::zone::Zone;
use crate::tactics::is_foul;

impl Threats<'_, '_> {
    /// The attacker is to move. `None` if the node turns out not to be proven yet, or time is up.
    pub(super) fn extract(&mut self, id: NodeId) -> Option<Proof> {
        if let Some(proof) = self.proofs.get(&id) {
            return Some(proof.clone());
        }
        if self.counter.is_overdue() {
            self.counter.give_up();
            return None;
        }
        let proof = if self.graph.node(id).kind == Kind::Won {
            let proof = proof_of(self.board, self.graph.steps(id));
            Some(trimmed(self.board, &proof))
        } else {
            self.extract_attack(id)
        };
        self.proofs.extend(proof.clone().map(|proof| (id, proof)));
        proof
    }

    fn extract_attack(&mut self, id: NodeId) -> Option<Proof> {
        let proof = self.graph.winner(id).and_then(|edge| {
            self.board.make(edge.point);
            let proof = self.extract_defences(edge.child, edge.point);
            self.undo();
            self.graph.update(edge.child, PROVEN);
            proof
        });
        if self.graph.is_expanded(id) {
            self.graph.update(id, PROVEN);
        }
        proof
    }

    pub(super) fn extract_defences(&mut self, id: NodeId, attack: Point) -> Option<Proof> {
        let attacker = !self.board.to_move();
        let (threat, defences) = match first_with(self.board, attacker, Threat::Five) {
            Some(five) => (Proof::five(five), stoppers(self.board, five)),
            None => self.threat_and_defences(id),
        };
        let defences: PointSet = defences.iter().filter(|&p| !is_foul(self.board, p)).collect();
        let mut replies = Vec::new();
        for point in defences.iter() {
            let edge = self.graph.edge_at(id, point).copied();
            self.board.make(point);
            let other_five = first_with(self.board, attacker, Threat::Five).map(Proof::five);
            let next = other_five
                .or_else(|| self.extract(edge.filter(|e| e.child != NodeId::UNTRIED)?.child));
            self.undo();
            if next.is_none() && edge.is_none() {
                let known = self.graph.edges(id).iter().map(|edge| edge.point).collect();
                self.add_defences(id, defences - known);
            }
            replies.push((point, next?));
        }
        Some(Proof::new(attack, Some(threat), replies))
    }

    /// The threat at a node, and exactly the points that break it.
    fn threat_and_defences(&mut self, id: NodeId) -> (Proof, PointSet) {
        let threat = self.threat_of(id);
        let board = &mut *self.board;
        board.pass();
        let threat = trimmed(board, &threat);
        board.pass();
        let (defender, zone) = (board.to_move(), Zone::of(board, &threat));
        let points = if zone.is_complete { zone.points } else { *board.empty_points() };
        let breaks = |&point: &Point| !board.with_stone(point, defender, |b| holds(b, &threat));
        let defences = points.iter().filter(breaks).collect();
        (threat, defences)
    }
}

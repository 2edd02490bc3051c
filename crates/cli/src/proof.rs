//! Proofs and lines as JSON.

use std::fmt::Display;

use kifune_gomoku_engine::solver::Proof;
use serde_json::{Map, Value, json};

/// A list whose first node is the root. Nodes name their followers by index.
pub fn proof_json(proof: &Proof) -> Value {
    let nodes = proof.nodes().into_iter().map(|node| {
        let replies = node.replies.iter().map(|(reply, next)| (reply.to_string(), json!(next)));
        let replies: Map<_, _> = replies.collect();
        json!({ "move": node.attack.to_string(), "threat": node.threat, "replies": replies })
    });
    nodes.collect()
}

pub fn names(moves: impl IntoIterator<Item = impl Display>) -> Vec<String> {
    moves.into_iter().map(|next| next.to_string()).collect()
}

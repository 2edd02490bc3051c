//! What a search needs of a game, and the descent from the root to a leaf.

use super::tree::{NodeId, Path, Tree};

/// A position that follows the search's descents.
pub trait Game {
    type Move: Copy + PartialEq;

    /// Goes back to the root.
    fn rewind(&mut self);
    fn play(&mut self, chosen: Self::Move);
    /// What the rules say of a new position, `depth` moves below the root. They must end every
    /// descent before it passes a win.
    fn verdict(&mut self, depth: usize) -> Verdict<Self::Move>;
    /// Gives `node` its moves by the network's `answer`.
    fn expand(&mut self, tree: &mut Tree<Self::Move>, node: NodeId, answer: Answer);
}

/// The network's word on one position.
#[derive(Clone, Copy, Debug)]
pub struct Answer<'a> {
    /// A weight for each place on the board, legal or not.
    pub policy: &'a [f32],
    /// The mover's, a draw counting half.
    pub win_rate: f32,
    pub draw: f32,
}

pub enum Verdict<M> {
    /// Whether the side to move wins.
    Proven(bool),
    /// No move is left, and nobody has won.
    Drawn,
    /// Only these moves, of which there is at least one, do not lose. The descent goes on.
    Forced(Vec<M>),
    /// The network is asked.
    Open,
}

/// Goes on down to a leaf, and returns whether that needs the network. Each move is `noted`.
pub(super) fn descend<G: Game>(
    tree: &mut Tree<G::Move>,
    path: &mut Path,
    game: &mut G,
    mut noted: impl FnMut(G::Move),
) -> bool {
    loop {
        let id = path.node();
        if tree.node(id).visits == 0 && !tree.is_open(id) {
            match game.verdict(path.depth()) {
                Verdict::Proven(is_won) => tree.prove(id, is_won),
                Verdict::Drawn => {}
                Verdict::Forced(moves) => {
                    let prior = 1.0 / moves.len() as f32;
                    tree.expand(id, moves.len(), moves.into_iter().map(|forced| (forced, prior)));
                }
                Verdict::Open => return true,
            }
        }
        if !tree.is_open(id) {
            return false;
        }
        let chosen = tree.step(path, tree.choose(id));
        noted(chosen);
        game.play(chosen);
    }
}

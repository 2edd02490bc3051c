//! One move's search for self-play, which stops whenever it needs the network.

use rand::Rng;

use super::game::{Answer, Game, descend};
use super::halving::Halving;
use super::tree::{Path, Tree};

pub struct Decision<M> {
    pub chosen: M,
    /// The improved policy, best first: each move, its share, and the mover's win rate after it.
    pub policy: Vec<(M, f32, f32)>,
    /// What the mover can expect of that policy.
    pub win_rate: f32,
}

pub struct Gumbel<M> {
    tree: Tree<M>,
    halving: Option<Halving<M>>,
    path: Path,
}

impl<M> Default for Gumbel<M> {
    /// It waits for the network's word on the root, which must have a move.
    fn default() -> Gumbel<M> {
        Gumbel { tree: Tree::default(), halving: None, path: Path::default() }
    }
}

impl<M: Copy + PartialEq> Gumbel<M> {
    /// Takes the network's answer for `game`, and leaves `game` at the next position to ask about.
    /// After `visits` descents it decides instead, rewinds `game`, and is ready for another root.
    pub fn advance(
        &mut self,
        game: &mut impl Game<Move = M>,
        answer: Answer,
        visits: usize,
        random: &mut impl Rng,
    ) -> Option<Decision<M>> {
        let Gumbel { tree, halving, path } = self;
        game.expand(tree, path.node(), answer);
        tree.back_up(path, answer.win_rate);
        let halving = halving.get_or_insert_with(|| Halving::new(tree, visits, random));
        while let Some(first) = halving.next(tree) {
            path.restart();
            game.rewind();
            game.play(tree.step(path, first));
            if descend(tree, path, game, |_| {}) {
                return None;
            }
            tree.back_up(path, tree.node(path.node()).win_rate());
        }
        let decision = halving.decide(tree);
        game.rewind();
        *self = Gumbel::default();
        Some(decision)
    }
}

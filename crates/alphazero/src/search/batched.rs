//! One move's search for play, which hands the network many leaves at a time.

use super::game::{Answer, Game, descend};
use super::tree::{Path, ROOT, Tree};

/// Call [`Batched::gather`] and [`Batched::answer`] in turn.
pub struct Batched<M> {
    tree: Tree<M>,
    /// The leaves that wait for the network, each with the moves that lead to it.
    waiting: Vec<(Path, Vec<M>)>,
    descents: usize,
    surveys: bool,
}

impl<M: Copy + PartialEq> Batched<M> {
    /// `game` is at the root, which must have a move. A search that `surveys` visits all of the
    /// root's moves in turn, to find what each is worth and not only which is best.
    pub fn new(game: &mut impl Game<Move = M>, root: Answer, surveys: bool) -> Batched<M> {
        let mut tree = Tree::default();
        game.expand(&mut tree, ROOT, root);
        tree.back_up(&Path::default(), root.win_rate);
        Batched { tree, waiting: Vec::new(), descents: 0, surveys }
    }

    pub fn tree(&self) -> &Tree<M> {
        &self.tree
    }

    pub fn descents(&self) -> usize {
        self.descents
    }

    /// Whether all that the search is for has been proven.
    pub fn is_settled(&self) -> bool {
        let is_known = |edge| self.tree.child(edge).is_some_and(|child| child.is_won.is_some());
        match self.surveys {
            true => self.tree.node(ROOT).edges().iter().all(is_known),
            false => !self.tree.is_open(ROOT),
        }
    }

    /// Makes up to `most` descents, and `asks` about each leaf that needs the network. It ends
    /// early at a leaf that is already waiting.
    pub fn gather<G: Game<Move = M>>(
        &mut self,
        game: &mut G,
        most: usize,
        mut asks: impl FnMut(&G),
    ) {
        for _ in 0..most {
            if self.is_settled() {
                break;
            }
            let (tree, mut path) = (&mut self.tree, Path::default());
            let in_turn = self.descents % tree.node(ROOT).edges().len();
            let first = if self.surveys { in_turn } else { tree.choose(ROOT) };
            let mut moves = vec![tree.step(&mut path, first)];
            game.rewind();
            game.play(moves[0]);
            if !descend(tree, &mut path, game, |chosen| moves.push(chosen)) {
                tree.back_up(&path, tree.node(path.node()).win_rate());
            } else if tree.is_awaited(path.node()) {
                break;
            } else {
                tree.wait_for(&path);
                asks(game);
                self.waiting.push((path, moves));
            }
            self.descents += 1;
        }
    }

    /// Takes an answer for each leaf that was asked about, in the same order.
    pub fn answer<'a>(
        &mut self,
        game: &mut impl Game<Move = M>,
        answers: impl Iterator<Item = Answer<'a>>,
    ) {
        for ((path, moves), answer) in self.waiting.drain(..).zip(answers) {
            game.rewind();
            moves.into_iter().for_each(|chosen| game.play(chosen));
            self.tree.stop_waiting(&path);
            game.expand(&mut self.tree, path.node(), answer);
            self.tree.back_up(&path, answer.win_rate);
        }
    }
}

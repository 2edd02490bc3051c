//! New scores and candidates for the positions of a shard, whose moves and results stay.

use kifune_alphazero::search::Answer;
use kifune_core::Score;
use kifune_gomoku::Size;

use super::leaves::{Certainty, Leaves};
use super::searcher::Searcher;
use crate::batch::{Batch, Job};
use crate::gomoku::shard::{Candidate, Shard, Turn};
use crate::network::{Error, Network};

/// Its network reads features. Call [`Relabelling::step`] until no position is left.
pub struct Relabelling {
    shard: Shard,
    visits: usize,
    capacity: usize,
    /// The numbers of the games that have not been begun, sorted by their sizes.
    waiting: Vec<usize>,
    batch: Batch<Question>,
}

struct Question {
    game: usize,
    /// Its place among the game's turns.
    ply: usize,
    searcher: Searcher,
    labels: Option<Turn>,
}

impl Relabelling {
    /// Searches about `capacity` positions at a time, each with `visits` descents.
    pub fn new(shard: Shard, visits: usize, capacity: usize) -> Relabelling {
        let mut waiting = Vec::from_iter(0..shard.games.len());
        waiting.sort_by_key(|&game| shard.games[game].size.get());
        let shape = Size::STANDARD.into();
        let batch = Batch { jobs: Vec::new(), shape, has_features: true, is_parallel: true };
        let mut work = Relabelling { shard, visits, capacity: capacity.max(1), waiting, batch };
        work.refill();
        work
    }

    /// Asks the network once, and returns whether any position is left.
    pub fn step(&mut self, network: &mut dyn Network) -> Result<bool, Error> {
        for Question { game, ply, labels, .. } in self.batch.step(network)? {
            let turn = self.shard.games[game].turns_mut().nth(ply).expect("it was asked about");
            *turn = Turn { point: turn.point, ..labels.expect("it is done") };
        }
        self.refill();
        Ok(!self.batch.jobs.is_empty())
    }

    pub fn shard(&self, network: &str) -> Shard {
        let games = self.shard.games.clone();
        Shard { network: network.to_owned(), nodes: self.visits as u64, games }
    }

    fn refill(&mut self) {
        while let Some(&number) = self.waiting.last() {
            let shape = self.shard.games[number].size.into();
            if self.batch.jobs.is_empty() {
                self.batch.shape = shape;
            } else if shape != self.batch.shape || self.batch.jobs.len() >= self.capacity {
                return;
            }
            self.waiting.pop();
            self.ask_about(number);
        }
    }

    /// A proof is exact, so it is kept.
    fn ask_about(&mut self, number: usize) {
        let game = &mut self.shard.games[number];
        let (positions, game_seed) = (game.positions(), game.seed);
        for (ply, (turn, position)) in game.turns_mut().zip(positions).enumerate() {
            if !turn.score.is_proven() {
                let seed = game_seed.rotate_left(16) ^ ply as u64;
                let mut searcher =
                    Searcher::new(Leaves::new(&position, true, true), self.visits, seed);
                match searcher.leaves.certainty() {
                    Some(Certainty::Win(win)) => {
                        let (point, score) = (win.first, Score::win_in(win.plies));
                        turn.score = score;
                        turn.candidates = vec![Candidate { point, score, share: u16::MAX }];
                    }
                    Some(Certainty::Loss(plies)) => turn.score = Score::loss_in(plies),
                    Some(Certainty::Draw) => {}
                    None => {
                        self.batch.jobs.push(Question { game: number, ply, searcher, labels: None })
                    }
                }
            }
        }
    }
}

impl Job for Question {
    type Position = Leaves;

    fn asked(&self) -> &Leaves {
        &self.searcher.leaves
    }

    fn advance(&mut self, answer: Answer) {
        self.labels = self.searcher.advance(answer);
    }

    fn is_done(&self) -> bool {
        self.labels.is_some()
    }
}

//! The Gumbel search of one position, whose result is a turn of a shard.

use kifune_alphazero::search::{Answer, Decision, Gumbel};
use kifune_gomoku::Point;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::leaves::Leaves;
use super::win_rate_score;
use crate::gomoku::labels::POLICY_MOVES;
use crate::gomoku::shard::{Candidate, Turn};

pub struct Searcher {
    pub leaves: Leaves,
    search: Gumbel<Point>,
    random: Pcg64Mcg,
    visits: usize,
}

impl Searcher {
    pub fn new(leaves: Leaves, visits: usize, seed: u64) -> Searcher {
        let random = Pcg64Mcg::seed_from_u64(seed);
        Searcher { leaves, search: Gumbel::default(), random, visits: visits.max(2) }
    }

    /// Takes the network's answer, and gives the root's labels once the search is over.
    pub fn advance(&mut self, answer: Answer) -> Option<Turn> {
        let Searcher { leaves, search, random, visits } = self;
        let Decision { chosen, policy, win_rate } =
            search.advance(leaves, answer, *visits, random)?;
        let candidates = policy.into_iter().take(POLICY_MOVES).map(|(point, share, rate)| {
            let share = (share * f32::from(u16::MAX)).round() as u16;
            Candidate { point, score: win_rate_score(rate), share }
        });
        let candidates = candidates.filter(|candidate| candidate.share > 0).collect();
        Some(Turn { point: chosen, score: win_rate_score(win_rate), candidates })
    }
}

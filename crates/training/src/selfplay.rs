//! Many games played in step, so that the caller can run the network on all their positions at once.

use kifune_envs::Shape;

use crate::batch::{Batch, Job};
use crate::network::{Error, Network};

/// What self-play of either game is told. `docs/own-network.md` describes each.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Descents a move.
    pub visits: usize,
    /// How many games go on at a time.
    pub capacity: usize,
    /// The first game's. Each game takes the next.
    pub seed: u64,
    /// Whether games start from a few random stones.
    pub has_openings: bool,
    /// Whether a game ends once its result is clear.
    pub adjudicates: bool,
    /// Whether the network reads features, and not planes.
    pub has_features: bool,
    pub is_parallel: bool,
}

#[cfg(test)]
impl Settings {
    /// As the trainer plays.
    pub(crate) fn trainer(visits: usize, capacity: usize, seed: u64) -> Settings {
        let (has_openings, adjudicates, has_features, is_parallel) = (true, true, true, true);
        Settings { visits, capacity, seed, has_openings, adjudicates, has_features, is_parallel }
    }
}

/// A game in progress.
pub trait Running: Job {
    type Game;

    fn into_game(self) -> Self::Game;
    fn seed(game: &Self::Game) -> u64;
}

/// A game depends on its seed and the network's answers alone.
pub struct SelfPlay<R: Running> {
    batch: Batch<R>,
    waiting: Box<dyn Iterator<Item = R> + Send + Sync>,
    capacity: usize,
    finished: Vec<R::Game>,
}

impl<R: Running> SelfPlay<R> {
    /// `start` begins the game of a seed. One that is over before it begins is left out.
    pub(crate) fn of(
        shape: Shape,
        settings: Settings,
        start: impl FnMut(u64) -> R + Send + Sync + 'static,
    ) -> Self {
        let Settings { capacity, seed, has_features, is_parallel, .. } = settings;
        let games = (0..).map(move |number| seed.wrapping_add(number)).map(start);
        SelfPlay {
            batch: Batch { jobs: Vec::new(), shape, has_features, is_parallel },
            waiting: Box::new(games.filter(|game| !game.is_done())),
            capacity,
            finished: Vec::new(),
        }
    }

    /// Begins games while there is room, until `most` are going on or finished, and asks the
    /// network once. Returns whether any was going on. After an error it can be called again.
    pub fn step(&mut self, network: &mut dyn Network, most: usize) -> Result<bool, Error> {
        let running = self.capacity.min(most.saturating_sub(self.finished.len()));
        let room = running.saturating_sub(self.batch.jobs.len());
        self.batch.jobs.extend(self.waiting.by_ref().take(room));
        let goes_on = !self.batch.jobs.is_empty();
        self.finished.extend(self.batch.step(network)?.into_iter().map(R::into_game));
        Ok(goes_on)
    }

    /// The games that have ended since the last [`SelfPlay::take`].
    pub fn finished(&self) -> usize {
        self.finished.len()
    }

    /// Those games, in the order of their seeds.
    pub fn take(&mut self) -> Vec<R::Game> {
        self.finished.sort_by_key(R::seed);
        std::mem::take(&mut self.finished)
    }
}

//! Hex games by the network's Gumbel search.

use std::sync::Arc;

use kifune_alphazero::search::{Answer, Gumbel};
use kifune_core::Colour;
use kifune_hex_rules::{Cell, Frame, Move, Position, Size, SizeError};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::leaves::Leaves;
use super::shard::{Game, Turn};
use crate::batch::Job;
use crate::selfplay::{Running, Settings};

/// A game is decided once two searches in a row are this sure of one winner.
const CERTAINTY: f32 = 0.97;
/// One game in this many goes on after that, so that a false certainty is found out.
const PLAYED_OUT: u32 = 8;
/// Such a game's searches are this many times shorter.
const HASTE: usize = 4;

pub type SelfPlay = crate::selfplay::SelfPlay<RunningGame>;

/// One game in progress.
pub struct RunningGame {
    game: Game,
    random: Pcg64Mcg,
    adjudicates: bool,
    plays_out: bool,
    is_over: bool,
    visits: usize,
    leaves: Leaves,
    search: Gumbel<Cell>,
}

impl SelfPlay {
    /// On a square board, without the swap rule.
    pub fn new(side: usize, settings: Settings) -> Result<SelfPlay, SizeError> {
        let frame = Arc::new(Frame::new(Size::square(side)?));
        let shape = frame.size.into();
        Ok(SelfPlay::of(shape, settings, move |seed| {
            RunningGame::new(frame.clone(), settings, seed)
        }))
    }
}

impl Running for RunningGame {
    type Game = Game;

    fn into_game(self) -> Game {
        self.game
    }

    fn seed(game: &Game) -> u64 {
        game.seed
    }
}

impl Job for RunningGame {
    type Position = Leaves;

    fn asked(&self) -> &Leaves {
        &self.leaves
    }

    fn advance(&mut self, answer: Answer) {
        let visits = if self.is_decided() { self.visits / HASTE } else { self.visits };
        let RunningGame { search, leaves, random, .. } = self;
        if let Some(decision) = search.advance(leaves, answer, visits.max(2), random) {
            self.play(Turn::new(decision));
        }
    }

    fn is_done(&self) -> bool {
        self.is_over
    }
}

impl RunningGame {
    fn new(frame: Arc<Frame>, settings: Settings, seed: u64) -> RunningGame {
        let (size, mut random) = (frame.size, Pcg64Mcg::seed_from_u64(seed));
        let position = match settings.has_openings {
            true => opening(size, &mut random),
            false => Position::new(size, false),
        };
        let opening = position.played().iter().map(|&(_, cell)| cell).collect();
        RunningGame {
            game: Game { size, seed, opening, turns: Vec::new(), winner: Colour::Black },
            adjudicates: settings.adjudicates,
            plays_out: random.random_ratio(1, PLAYED_OUT),
            random,
            is_over: false,
            visits: settings.visits,
            leaves: Leaves::new(frame, &position, settings.has_features),
            search: Gumbel::default(),
        }
    }

    fn play(&mut self, turn: Turn) {
        let mover = self.leaves.root.mover;
        self.leaves.move_root(turn.cell);
        let has_won = self.leaves.root.board.has_won(&self.leaves.frame, mover);
        self.game.winner = if has_won || turn.win_rate() > 0.5 { mover } else { !mover };
        self.game.turns.push(turn);
        self.is_over = has_won || self.is_decided() && !self.plays_out;
    }

    fn is_decided(&self) -> bool {
        self.adjudicates
            && self.game.turns.last_chunk().is_some_and(|[before, last]| {
                let rates = [1.0 - before.win_rate(), last.win_rate()];
                rates.iter().all(|&rate| rate > CERTAINTY)
                    || rates.iter().all(|&r| r < 1.0 - CERTAINTY)
            })
    }
}

/// Random stones. The first is often near the border, where the close games and the swap
/// decisions are.
fn opening(size: Size, random: &mut impl Rng) -> Position {
    let side = size.width();
    let count = match random.random_range(0..20) {
        0 => 0,
        1..12 => 1,
        _ => random.random_range(2..=side),
    };
    let (mut position, hugs_border) = (Position::new(size, false), random.random_ratio(1, 2));
    let is_outer = |c: Cell| [c.row(), c.column()].iter().any(|&n| n < 2 || n + 2 >= side);
    // Nobody can have won with fewer stones than the side is long.
    while position.stone_count() < count {
        let cell = size.cell(random.random_range(0..size.area()));
        if position.stone_count() > 0 || !hugs_border || is_outer(cell) {
            // An occupied cell is drawn again.
            let _ = position.play(Move::Place(cell));
        }
    }
    position
}

//! Many games played in step, each waiting for the network's word on one position.

use std::ops::Range;

use kifune_core::Colour;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::halving::Halving;
use super::shard::{Game, Shard, Turn};
use crate::board::Frame;
use crate::cell::{Cell, Move, Size};
use crate::network::View;
use crate::position::Position;
use crate::puct::{Leaf, Tree};

/// A game is decided once two searches in a row are this sure of one winner.
const CERTAINTY: f32 = 0.97;
/// One game in this many goes on after that, so that a false certainty is found out.
const PLAYED_OUT: u32 = 8;
/// Such a game's searches are this many times shorter.
const HASTE: usize = 4;
/// Fewer games are not worth handing to another thread.
const GAMES_PER_TASK: usize = 32;

/// Call [`SelfPlay::positions`] and [`SelfPlay::answer`] in turn, until no position is left.
pub struct SelfPlay {
    frame: Frame,
    visits: usize,
    tables: Vec<Table>,
    finished: Vec<Game>,
}

/// One game in progress.
struct Table {
    game: Game,
    random: Pcg64Mcg,
    plays_out: bool,
    is_over: bool,
    root: Leaf,
    tree: Tree,
    halving: Option<Halving>,
    asked: Leaf,
}

impl SelfPlay {
    /// One game for each seed, on a square board, with `visits` evaluations a move.
    pub fn new(
        side: usize,
        visits: usize,
        seeds: Range<u64>,
    ) -> Result<SelfPlay, crate::SizeError> {
        let size = Size::square(side)?;
        let tables = seeds.map(|seed| Table::new(size, seed)).collect();
        Ok(SelfPlay {
            frame: Frame::new(size),
            visits: visits.max(2),
            tables,
            finished: Vec::new(),
        })
    }

    /// `[games, rows, columns]`: the kind of each cell, as the side to move sees the board.
    pub fn positions(&self) -> Vec<u8> {
        let (frame, area) = (&self.frame, self.frame.size.area());
        let mut kinds = vec![0; self.tables.len() * area];
        let asked = self.tables.par_iter().map(|table| &table.asked);
        kinds.par_chunks_mut(area).zip(asked).with_min_len(GAMES_PER_TASK).for_each(
            |(kinds, leaf)| {
                View::new(frame.size, leaf.mover).encode(frame, &leaf.board, kinds);
            },
        );
        kinds
    }

    /// Takes a policy in the layout of each position, followed by its mover's win rate. Returns
    /// false, and changes nothing, unless there are that many numbers, each from 0 to 1.
    #[must_use]
    pub fn answer(&mut self, answers: &[f32]) -> bool {
        let (frame, visits, length) = (&self.frame, self.visits, self.frame.size.area() + 1);
        let is_sound = |row: &[f32]| row.iter().fold(true, |all, p| all & (0.0..=1.0).contains(p));
        if answers.len() != self.tables.len() * length
            || !answers.par_chunks(length * GAMES_PER_TASK).all(is_sound)
        {
            return false;
        }
        let rows = self.tables.par_iter_mut().zip(answers.par_chunks(length));
        rows.with_min_len(GAMES_PER_TASK)
            .for_each(|(table, row)| table.advance(frame, visits, row));
        self.finished.extend(self.tables.extract_if(.., |table| table.is_over).map(|t| t.game));
        true
    }

    /// The games that are over, in the order of their seeds.
    pub fn shard(&self, network: &str) -> Shard {
        let mut games = self.finished.clone();
        games.sort_by_key(|game| game.seed);
        Shard { network: network.to_owned(), visits: self.visits as u64, games }
    }
}

impl Table {
    fn new(size: Size, seed: u64) -> Table {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let position = opening(size, &mut random);
        let root = Leaf::root(position.board, position.to_move());
        let opening = position.played.iter().map(|&(_, cell)| cell).collect();
        Table {
            game: Game { size, seed, opening, turns: Vec::new(), winner: Colour::Black },
            plays_out: random.random_ratio(1, PLAYED_OUT),
            random,
            is_over: false,
            asked: root.clone(),
            root,
            tree: Tree::new(),
            halving: None,
        }
    }

    /// Goes on until the network is needed again, or the game is over.
    fn advance(&mut self, frame: &Frame, visits: usize, answer: &[f32]) {
        let view = View::new(frame.size, self.asked.mover);
        let cells = self.asked.board.empty_cells(frame).iter();
        self.tree.expand(frame, &self.asked, cells.map(|cell| (cell, answer[view.place(cell)])));
        self.tree.back_up(&self.asked, answer[answer.len() - 1]);
        let visits = if self.is_decided() { (visits / HASTE).max(2) } else { visits };
        let (tree, random) = (&mut self.tree, &mut self.random);
        let halving = self.halving.get_or_insert_with(|| Halving::new(tree, visits, random));
        while let Some(first) = halving.next(tree) {
            self.asked.restart(&self.root);
            tree.step(&mut self.asked, first);
            while tree.is_open(self.asked.node()) {
                let index = tree.choose(self.asked.node());
                tree.step(&mut self.asked, index);
            }
            if tree.needs_value(frame, &self.asked) {
                return;
            }
            tree.back_up(&self.asked, tree.node(self.asked.node()).win_rate());
        }
        let (policy, win_rate) = halving.lesson(tree);
        let turn = Turn::new(halving.winner(tree), win_rate, &policy);
        self.play(frame, turn);
    }

    fn play(&mut self, frame: &Frame, turn: Turn) {
        let mover = self.root.mover;
        self.root.board.stones[mover].insert(turn.cell);
        self.root.mover = !mover;
        let has_won = self.root.board.has_won(frame, mover);
        self.game.winner = if has_won || turn.win_rate() > 0.5 { mover } else { !mover };
        self.game.turns.push(turn);
        self.is_over = has_won || self.is_decided() && !self.plays_out;
        self.asked.restart(&self.root);
        (self.tree, self.halving) = (Tree::new(), None);
    }

    fn is_decided(&self) -> bool {
        self.game.turns.last_chunk().is_some_and(|[before, last]| {
            let rates = [1.0 - before.win_rate(), last.win_rate()];
            rates.iter().all(|&rate| rate > CERTAINTY) || rates.iter().all(|&r| r < 1.0 - CERTAINTY)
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

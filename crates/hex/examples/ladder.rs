//! Each strength against the one before it, and the first against a player that only follows its
//! shortest path:
//!
//!     cargo run --release -p kifune-hex --example ladder -- 11 50 0 20 40 60
//!
//! The numbers are the board's side, the pairs of games, and the strengths; 100 takes 2 s a move.
//! Both games of a pair start from one random first stone.

use std::collections::VecDeque;
use std::error::Error;

use kifune_core::{Colour, StopFlag};
use kifune_hex::{Cell, Engine, Move, Options, Position, Request, Size};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

type Fallible<T> = Result<T, Box<dyn Error>>;

const STEPS: [(isize, isize); 6] = [(-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1), (0, -1)];

#[derive(Clone, Copy, Debug)]
enum Player {
    ShortestPath,
    Strength(u8),
}

/// The stones that `colour` still needs.
fn distance(position: &Position, colour: Colour) -> usize {
    let size = position.size();
    let depth = |cell: Cell| if colour == Colour::Black { cell.row() } else { cell.column() };
    let mut queue = VecDeque::new();
    let visit = |queue: &mut VecDeque<_>, cell, stones| match position.stone(cell) {
        None => queue.push_back((cell, stones + 1)),
        Some(owner) if owner == colour => queue.push_front((cell, stones)),
        Some(_) => {}
    };
    size.cells().filter(|&cell| depth(cell) == 0).for_each(|cell| visit(&mut queue, cell, 0));
    let mut seen = [[false; Size::MAX]; Size::MAX];
    while let Some((cell, stones)) = queue.pop_front() {
        if depth(cell) == size.width() - 1 {
            return stones;
        }
        if !std::mem::replace(&mut seen[cell.row()][cell.column()], true) {
            let neighbours = STEPS.iter().filter_map(|&(down, right)| {
                let row = cell.row().checked_add_signed(down)?;
                Cell::new(row, cell.column().checked_add_signed(right)?)
            });
            neighbours.filter(|&next| size.contains(next)).for_each(|next| {
                visit(&mut queue, next, stones);
            });
        }
    }
    size.cells().count()
}

/// The move that leaves the mover's path shortest beside the opponent's. It knows no bridges.
fn shortest_path_move(position: &Position, random: &mut Pcg64Mcg) -> Option<Move> {
    let mover = position.to_move();
    position.legal_moves().into_iter().min_by_key(|&next| {
        let mut after = position.clone();
        after.play(next).expect("the move is legal");
        let lag = distance(&after, mover) as isize - distance(&after, !mover) as isize;
        (lag, random.random::<u32>())
    })
}

fn winner(size: Size, [black, white]: [Player; 2], seed: u64) -> Fallible<Colour> {
    let (mut position, mut random) = (Position::new(size, false), Pcg64Mcg::seed_from_u64(seed));
    position.play(*position.legal_moves().choose(&mut random).ok_or("no move")?)?;
    loop {
        if let Some(winner) = position.winner() {
            return Ok(winner);
        }
        let next = match if position.to_move() == Colour::Black { black } else { white } {
            Player::ShortestPath => shortest_path_move(&position, &mut random).ok_or("no move")?,
            Player::Strength(strength) => {
                let request = Request { strength, seed, ..Request::default() }.or_default_time();
                let mut engine = Engine::new(Options::default())?;
                engine.search(&position, &request, &StopFlag::new(), |_| {})?.best
            }
        };
        position.play(next)?;
    }
}

fn main() -> Fallible<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [side, pairs, strengths @ ..] = arguments.as_slice() else {
        return Err("usage: ladder SIDE PAIRS STRENGTH...".into());
    };
    let (size, pairs): (_, u64) = (Size::square(side.parse()?)?, pairs.parse()?);
    let mut below = Player::ShortestPath;
    for strength in strengths {
        let (player, mut wins) = (Player::Strength(strength.parse()?), 0);
        for seed in 0..pairs {
            wins += u64::from(winner(size, [player, below], seed)? == Colour::Black);
            wins += u64::from(winner(size, [below, player], seed)? == Colour::White);
        }
        println!("{player:?} {wins} - {} {below:?}", 2 * pairs - wins);
        below = player;
    }
    Ok(())
}

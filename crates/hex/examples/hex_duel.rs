//! Paired games between two policies on 11x11, each at its own iterations a move:
//!
//!     cargo run --release -p kifune-hex --example hex_duel -- rave-ucb:4000 rave-ts:2000 50
//!
//! A policy may end in `+knowledge`. The last number counts pairs.
//! Both games of a pair start from one random first stone.

use std::error::Error;
use std::time::Duration;

use kifune_core::{Colour, StopFlag};
use kifune_hex::{Engine, Options, Position, Request, Size};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

type Fallible<T> = Result<T, Box<dyn Error>>;

struct Player {
    engine: Engine,
    iterations: u64,
    thought: Duration,
}

fn player(text: &str) -> Fallible<Player> {
    let (policy, iterations) = text.split_once(':').ok_or("a player is POLICY:ITERATIONS")?;
    let mut options = Options::default();
    options.knowledge = policy.ends_with("+knowledge");
    options.policy = policy.trim_end_matches("+knowledge").parse()?;
    Ok(Player {
        engine: Engine::new(options)?,
        iterations: iterations.parse()?,
        thought: Duration::ZERO,
    })
}

fn first_player_wins(players: &mut [Player; 2], its_colour: Colour, seed: u64) -> Fallible<bool> {
    let mut position = Position::new(Size::STANDARD, false);
    let openings = position.legal_moves();
    position.play(openings[Pcg64Mcg::seed_from_u64(seed).random_range(0..openings.len())])?;
    players.iter_mut().for_each(|player| player.engine.clear());
    while position.winner().is_none() {
        let mover = &mut players[usize::from(position.to_move() != its_colour)];
        let request = Request { seed, ..Request::iterations(mover.iterations) };
        let report = mover.engine.search(&position, &request, &StopFlag::new(), |_| {})?;
        mover.thought += report.elapsed;
        position.play(report.best)?;
    }
    Ok(position.winner() == Some(its_colour))
}

fn main() -> Fallible<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [first, second, pairs] = arguments.as_slice() else {
        return Err("usage: duel POLICY:ITERATIONS POLICY:ITERATIONS PAIRS".into());
    };
    let mut players = [player(first)?, player(second)?];
    let mut pairs_by_wins = [0; 3];
    for seed in 0..pairs.parse()? {
        let as_black = first_player_wins(&mut players, Colour::Black, seed)?;
        let as_white = first_player_wins(&mut players, Colour::White, seed)?;
        pairs_by_wins[usize::from(as_black) + usize::from(as_white)] += 1;
    }
    let [lost, split, won] = pairs_by_wins;
    println!("{first} {} - {} {second}", 2 * won + split, 2 * lost + split);
    println!("pairs won {won}, split {split}, lost {lost}");
    println!("thought {:.1?} and {:.1?}", players[0].thought, players[1].thought);
    Ok(())
}

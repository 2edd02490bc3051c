//! Writes the positions of random games to stdout as hcpe, for the benchmarks.
//!
//!     cargo run --release -p kifune-shogi --example random_games -- RECORDS > random.hcpe

use std::error::Error;
use std::io::{self, BufWriter, Write};

use kifune_shogi::{Annotation, Layout, Outcome, Position};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const GAME_LENGTH: u32 = 150;

fn main() -> Result<(), Box<dyn Error>> {
    let mut left: u64 = std::env::args().nth(1).ok_or("give the number of records")?.parse()?;
    let mut output = BufWriter::with_capacity(1 << 20, io::stdout().lock());
    let mut random = Pcg64Mcg::seed_from_u64(0);
    let mut position = Position::start();
    while left > 0 {
        match position.legal_moves().choose(&mut random) {
            Some(&best) if position.ply() <= GAME_LENGTH => {
                let annotation =
                    Annotation { best, eval: random.random(), outcome: Outcome::Draw, ply: 1 };
                output.write_all(&Layout::Hcpe.write(&position, &annotation)?)?;
                position.play(best)?;
                left -= 1;
            }
            _ => position = Position::start(),
        }
    }
    Ok(output.flush()?)
}

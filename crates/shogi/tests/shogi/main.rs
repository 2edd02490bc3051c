mod corpus;
mod features;
mod files;
mod games;
mod hcpe3;
mod mutations;
mod packed;
mod plain;
mod records;
mod rules;

use kifune_shogi::{
    Annotation, Colour, Game, Kind, Layout, Move, Outcome, Position, Setup, Square,
};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const MATSURI: &str = "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w GR5pnsg 1";
const MOST_MOVES: &str = "R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1";

fn seeded(seed: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(seed)
}

fn position(sfen: &str) -> Position {
    sfen.parse().unwrap()
}

fn game(text: &str) -> Game {
    text.parse().unwrap()
}

fn mv(usi: &str) -> Move {
    usi.parse().unwrap()
}

fn random_game(random: &mut Pcg64Mcg, start: Position, length: usize) -> Game {
    let mut game = Game::new(start);
    for _ in 0..length {
        let Some(&mv) = game.position().legal_moves().choose(random) else { break };
        game.play(mv).unwrap();
    }
    game
}

/// From random games that start even, with each handicap, and from two crowded positions.
fn random_positions(seed: u64, count: usize) -> Vec<Position> {
    let handicap = |name| Position::new(Setup::handicap(name).unwrap()).unwrap();
    let others = ["startpos", MATSURI, MOST_MOVES].map(position);
    let starts: Vec<_> = Setup::handicap_names().map(handicap).chain(others).collect();
    let (mut random, mut positions) = (seeded(seed), Vec::new());
    for start in starts.iter().cycle() {
        let mut game = random_game(&mut random, start.clone(), 240);
        while game.undo().is_some() {
            if positions.len() == count {
                return positions;
            }
            if random.random_ratio(1, 8) {
                positions.push(game.position().clone());
            }
        }
    }
    unreachable!("the starts go round for ever")
}

fn without_king(position: &Position, colour: Colour) -> Position {
    let mut setup = position.setup().clone();
    let is_king = |square: &Square| {
        position.piece_on(*square).is_some_and(|on| (on.colour, on.kind) == (colour, Kind::King))
    };
    setup.set(Square::all().find(is_king).unwrap(), None);
    Position::new(setup).unwrap()
}

/// One record for each position, with a random move, eval and result.
fn random_rows(seed: u64, count: usize, layout: Layout) -> Vec<Vec<u8>> {
    let mut random = seeded(seed);
    let outcomes = [Outcome::Draw, Outcome::Win(Colour::Black), Outcome::Win(Colour::White)];
    let row = |position: &Position| {
        let annotation = Annotation {
            best: *position.legal_moves().choose(&mut random).unwrap(),
            eval: random.random(),
            outcome: *outcomes.choose(&mut random).unwrap(),
            ply: 1,
        };
        layout.write(position, &annotation).unwrap().to_vec()
    };
    random_positions(seed, count).iter().map(row).collect()
}

#[track_caller]
fn assert_names(error: impl ToString, cause: &str) {
    let error = error.to_string();
    assert!(error.contains(cause), "expected {cause:?} in {error:?}");
}

use kifune_gomoku::patterns::{Board, LineTable};
use kifune_gomoku::{ByColour, Colour, Move, Point, Position, Rule, Setup, Size};
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::forward::{self, Heads};
use super::scalar::Scalar;
use super::{Evaluator, Kernel, Network, Rated, features};
use crate::plain::sharp_position;

const EMBEDDED: &[u8] = include_bytes!("../../networks/gomoku.safetensors");

fn outputs(evaluator: &mut Evaluator, board: &Board) -> (Heads, Vec<Rated>) {
    let mut rated = Vec::new();
    evaluator.rate(board, *board.empty_points(), &mut rated);
    (evaluator.heads(board), rated)
}

#[test]
fn every_kernel_updated_lazily_equals_the_scalar_twin_from_scratch() {
    let network = Network::embedded();
    for (seed, kernel) in (0..60).zip(Kernel::available().into_iter().flat_map(|k| [k; 5]).cycle())
    {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let mut position = sharp_position(seed, 5..=22);
        let mut board = Board::new(&position);
        let mut evaluator = Evaluator::new(&network, kernel, &board);
        for _ in 0..40 {
            let point = board.empty_points().iter().choose(&mut random);
            if let Some(point) =
                point.filter(|_| position.outcome().is_none() && random.random_bool(0.6))
            {
                position.play(Move::Place(point)).unwrap();
                board.make(point);
            } else if board.ply() > 0 {
                position.undo();
                board.undo();
                evaluator.retreat(&board);
            }
            if random.random_bool(0.3) {
                let fresh = Board::new(&position);
                let mut twin = Evaluator::new(&network, Kernel::available()[0], &fresh);
                assert_eq!(outputs(&mut evaluator, &board), outputs(&mut twin, &fresh), "{kernel}");
            }
        }
    }
}

#[test]
fn line_rows_equal_the_scalar_twins() {
    let network = Network::embedded();
    let shapes = LineTable::of(Rule::Renju).shapes().iter();
    for (shape, row) in shapes.zip(network.line_rows(Rule::Renju)).step_by(7) {
        let expected = Colour::ALL.map(|viewer| {
            let features = features::line_features(shape, Rule::Renju, viewer);
            forward::line_view(Scalar, &network.weights, features)
        });
        assert_eq!(row.0, if features::is_bare(shape) { [[0; 16]; 2] } else { expected });
    }
}

#[test]
fn turning_the_board_or_swapping_colours_changes_nothing() {
    let network = Network::embedded();
    for position in (0..40).map(|seed| sharp_position(seed, 5..=22)) {
        let (rule, size) = (position.rule(), position.size());
        let score = |place: &dyn Fn(Point) -> Option<Point>, swap: bool| {
            let paint = |colour: Colour| if swap { !colour } else { colour };
            let stones = ByColour::from_fn(|colour| {
                position
                    .stones()
                    .filter(|s| paint(s.1) == colour)
                    .filter_map(|s| place(s.0))
                    .collect()
            });
            let setup =
                Setup { rule, size, stones, dead: Vec::new(), to_move: paint(position.to_move()) };
            network.evaluate(&Position::from_setup(&setup).unwrap()).score
        };
        let expected = network.evaluate(&position).score;
        assert_eq!(score(&|p| Point::new(p.y(), p.x()), false), expected);
        assert_eq!(
            score(&|p| Point::new(size.get() - 1 - p.x(), p.y()), rule != Rule::Renju),
            expected
        );
    }
}

#[test]
fn probabilities_add_up_and_leave_out_forbidden_points() {
    let position =
        Position::from_moves(Rule::Renju, Size::STANDARD, "g8 a1 i8 a3 h7 a5 h9 a7").unwrap();
    let evaluation = Network::embedded().evaluate(&position);
    assert!((evaluation.black_wins + evaluation.white_wins + evaluation.draw - 1.0).abs() < 1e-9);
    assert!(
        (evaluation.black_wins + evaluation.draw / 2.0 - evaluation.score.win_rate()).abs() < 1e-9
    );
    assert!((evaluation.policy.iter().map(|entry| entry.1).sum::<f64>() - 1.0).abs() < 1e-9);
    assert_eq!(evaluation.policy.len(), 225 - 8 - 1);
    assert!(evaluation.policy.iter().all(|entry| entry.0.to_string() != "h8"));
}

#[test]
fn a_damaged_file_is_refused_with_its_name_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.safetensors");
    let load = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        Network::load(&path).map_err(|error| error.to_string())
    };
    assert_eq!(load(EMBEDDED).unwrap().name(), Network::embedded().name());

    let mut flipped = EMBEDDED.to_vec();
    *flipped.last_mut().unwrap() ^= 1;
    let mut newer = EMBEDDED.to_vec();
    let version = newer.windows(13).position(|w| w == br#""version":"1""#).unwrap();
    newer[version + 11] = b'9';
    let checkpoint = include_bytes!("../../networks/gomoku-checkpoint.safetensors");
    let cases: [(&[u8], &str); 5] = [
        (&flipped, "checksum is wrong"),
        (&newer, "version \"9\""),
        (&EMBEDDED[..EMBEDDED.len() / 2], "not a whole safetensors file"),
        (b"", "not a whole safetensors file"),
        (checkpoint, "kifune-gomoku-checkpoint"),
    ];
    for (bytes, cause) in cases {
        let message = load(bytes).unwrap_err();
        assert!(message.contains("mine.safetensors") && message.contains(cause), "{message}");
    }
}

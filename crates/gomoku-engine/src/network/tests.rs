use std::sync::Arc;

use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Move, Position, Rule, Size};
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use super::kernel::{Arithmetic, with_arithmetic};
use super::layer::{Pair, Quad};
use super::{Estimate, Evaluator, Kernel, Network, Rated, Wdl, convolutional, lines, mix9svq};
use crate::plain::sharp_position;

const EMBEDDED: &[u8] = include_bytes!("../../networks/gomoku.safetensors");

/// A network file of version 1, from each tensor's name, type, shape and bytes.
pub fn file_of(format: &str, mut tensors: Vec<(String, Dtype, Vec<usize>, Vec<u8>)>) -> Vec<u8> {
    tensors.sort_by(|a, b| a.0.cmp(&b.0));
    let data: Vec<u8> = tensors.iter().flat_map(|tensor| tensor.3.clone()).collect();
    let checksum = format!("{:08x}", crc32fast::hash(&data));
    let metadata = [("format", format), ("version", "1"), ("checksum", &checksum)];
    let metadata = metadata.map(|(key, value)| (key.to_owned(), value.to_owned()));
    let views = tensors.iter().map(|(name, dtype, shape, bytes)| {
        (name, TensorView::new(*dtype, shape.clone(), bytes).unwrap())
    });
    safetensors::serialize(views, Some(metadata.into())).unwrap()
}

fn outputs(evaluator: &mut Evaluator, board: &Board) -> (Estimate, Estimate, Wdl, Vec<Rated>) {
    let mut rated = Vec::new();
    evaluator.rate(board, *board.empty_points(), &mut rated);
    evaluator.rerank(board, &mut rated);
    let revalued = evaluator.revalued_estimate(board);
    (evaluator.estimate(board), revalued, evaluator.wdl(board), rated)
}

#[test]
fn every_kernel_updated_lazily_equals_the_scalar_twin_from_scratch() {
    let networks = [
        (Network::embedded(), 20, 5..=22),
        (Arc::new(lines::tests::random_network()), 10, 5..=22),
        (mix9svq::tests::random_network(), 5, 5..=22),
        (Arc::new(convolutional::tests::random_network()), 5, 5..=12),
    ];
    for (network, games_each, sides) in networks {
        let kernels = Kernel::available().into_iter().flat_map(|kernel| vec![kernel; games_each]);
        for (seed, kernel) in (0..).zip(kernels) {
            compare_along_a_random_walk(
                &network,
                kernel,
                sharp_position(seed, sides.clone()),
                seed,
            );
        }
    }
}

fn compare_along_a_random_walk(
    network: &Network,
    kernel: Kernel,
    mut position: Position,
    seed: u64,
) {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut board = Board::new(&position);
    let mut evaluator = Evaluator::new(network, kernel, &board);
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
            let mut twin = Evaluator::new(network, Kernel::available()[0], &fresh);
            let expected = outputs(&mut twin, &fresh);
            assert_eq!(outputs(&mut evaluator, &board), expected, "{network:?} {kernel}");
        }
    }
}

#[test]
fn no_kernel_saturates_on_the_largest_bytes() {
    for kernel in Kernel::available() {
        for weight in [i8::MIN, i8::MAX] {
            let (weights, inputs) = ([Quad([[weight; 4]; 16]); 3], [[127; 4]; 3]);
            let sums =
                with_arithmetic!(kernel, math => math.byte_products(&weights, &[5; 16], [&inputs]));
            assert_eq!(sums, [[5 + 12 * 127 * i32::from(weight); 16]], "{kernel}");
        }
    }
}

#[test]
fn every_kernel_rounds_high_products_alike() {
    let mut random = Pcg64Mcg::seed_from_u64(0);
    let [mut a, mut b]: [[i16; 32]; 2] = random.random();
    (a[0], b[0], a[1], b[1]) = (i16::MIN, i16::MIN, 3, 1 << 14);
    let [a, b]: [Pair; 2] = bytemuck::cast([a, b]);
    let products = Kernel::available().into_iter().map(|kernel| {
        with_arithmetic!(kernel, math => {
            let [a, b] = [math.load_wide(&a), math.load_wide(&b)];
            math.store_wide(math.mul_high(a, b))
        })
    });
    let products: Vec<_> = products.collect();
    assert_eq!(products[0].0[0][..2], [i16::MIN, 2]);
    assert!(products.iter().all(|each| *each == products[0]), "{products:?}");
}

#[test]
fn probabilities_add_up_and_leave_out_forbidden_points() {
    let position =
        Position::from_moves(Rule::Renju, Size::STANDARD, "g8 a1 i8 a3 h7 a5 h9 a7").unwrap();
    let evaluation = Network::embedded().evaluate(&position).unwrap();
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
    let version = newer.windows(13).position(|w| w == br#""version":"2""#).unwrap();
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

#[test]
fn a_network_loads_from_bytes() {
    assert_eq!(Network::from_bytes(EMBEDDED).unwrap().name(), Network::embedded().name());
    let error = Network::from_bytes(&EMBEDDED[..100]).unwrap_err().to_string();
    assert!(error.starts_with("cannot load the network from memory: it is not a whole"), "{error}");
    let error = Network::pair_from_bytes(EMBEDDED, EMBEDDED).unwrap_err().to_string();
    assert!(error.starts_with("cannot load the network for Black: "), "{error}");
}

use kifune_files::tensors::Dtype;
use kifune_gomoku::{ByColour, Colour, Point, Position, Rule, Setup, Size};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::features::{CLASS_PAIRS, LINE_FEATURES, SITUATIONS};
use super::neighbours::{ACROSS_ROWS, ALONG_ROWS, MOVE_FEATURES, RESTRICTIONS};
use crate::network::tests::file_of;
use crate::network::{Kernel, Kind, Network};
use crate::plain::sharp_position;

/// Three banks, of which two are mixed, and odd numbers of blocks in the other layers.
pub fn random_network() -> Network {
    let mut random = Pcg64Mcg::seed_from_u64(0);
    let mut tensors = vec![
        ("line_features".to_owned(), vec![LINE_FEATURES, 64], 80),
        ("situations".to_owned(), vec![SITUATIONS, 48], 80),
        ("quarter_offsets".to_owned(), vec![48], 80),
        ("threat_logits".to_owned(), vec![225], 500),
        ("along".to_owned(), vec![ALONG_ROWS, 32], 80),
        ("across".to_owned(), vec![RESTRICTIONS * ACROSS_ROWS, 32], 200),
        ("move_features".to_owned(), vec![MOVE_FEATURES, 32], 80),
        ("send".to_owned(), vec![2, CLASS_PAIRS, 16], 8),
        ("receive".to_owned(), vec![2, CLASS_PAIRS, 32], 2_000),
    ];
    for (name, outputs, inputs) in [
        ("line_hidden", 64, 64),
        ("line_view", 48, 64),
        ("local", 48, 96),
        ("first", 48, 304),
        ("second", 48, 48),
        ("value", 4, 48),
        ("query", 96, 48),
        ("region_query", 96, 48),
        ("line_query", 128, 48),
        ("rerank_query", 64, 48),
        ("revaluation", 32, 128),
        ("revaluation_value", 4, 32),
    ] {
        tensors.push((format!("{name}.weight"), vec![outputs, inputs], 30_000 / inputs as i32));
        tensors.push((format!("{name}.bias"), vec![outputs], 100_000));
    }
    let tensors = tensors.into_iter().map(|(name, shape, most)| {
        let (dtype, bytes) = if name.ends_with("bias") { (Dtype::I32, 4) } else { (Dtype::I16, 2) };
        let numbers = (0..shape.iter().product()).map(|_: usize| random.random_range(-most..=most));
        let data = numbers.flat_map(|number| number.to_le_bytes().into_iter().take(bytes));
        (name, dtype, shape, data.collect())
    });
    Network::parse(&file_of(super::FORMAT, tensors.collect())).unwrap()
}

#[test]
fn the_first_released_network_evaluates_as_it_did() {
    let network = Network::parse(include_bytes!("../../../tests/line-network-1.safetensors"));
    let position = Position::from_moves(Rule::Renju, Size::STANDARD, "h8 i9 f6 h9").unwrap();
    let evaluation = network.unwrap().evaluate(&position).unwrap();
    let (best, share) = evaluation.policy[0];
    assert_eq!(format!("{} {best} {share:.3}", evaluation.score.0), "29 g9 0.486");
}

#[test]
fn line_rows_equal_the_scalar_twins() {
    let network = Network::embedded();
    let Kind::Lines(model) = &network.kind else { panic!("the embedded network reads lines") };
    let expected = model.build_table(Rule::Renju, Kernel::available()[0]);
    assert!(model.table(Rule::Renju).rows == expected.rows);
}

#[test]
fn turning_the_board_or_swapping_colours_changes_nothing() {
    let networks = [Network::embedded(), random_network().into()];
    for (seed, network) in (0..60).zip(networks.iter().cycle()) {
        let position = sharp_position(seed, 5..=22);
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
            network.evaluate(&Position::from_setup(&setup).unwrap()).unwrap().score
        };
        let expected = network.evaluate(&position).unwrap().score;
        assert_eq!(score(&|p| Point::new(p.y(), p.x()), false), expected);
        assert_eq!(
            score(&|p| Point::new(size.get() - 1 - p.x(), p.y()), rule != Rule::Renju),
            expected
        );
    }
}

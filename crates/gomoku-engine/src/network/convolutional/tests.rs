//! The trainer's tests compare this network's numbers with PyTorch's.

use std::collections::{BTreeMap, HashMap};

use kifune_gomoku::{Position, Rule, Size};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use super::FORMAT;
use crate::network::Network;

const WIDTH: usize = 18;

fn shapes(side: usize) -> BTreeMap<&'static str, Vec<usize>> {
    BTreeMap::from([
        ("convolutions.0.weight", vec![WIDTH, 3, 5, 5]),
        ("convolutions.0.bias", vec![WIDTH]),
        ("convolutions.1.weight", vec![WIDTH, WIDTH, 3, 3]),
        ("convolutions.1.bias", vec![WIDTH]),
        ("white_bias", vec![WIDTH]),
        ("policy.weight", vec![1, WIDTH, 1, 1]),
        ("point_biases", vec![side, side]),
        ("value_hidden.weight", vec![WIDTH, 2 * WIDTH]),
        ("value_hidden.bias", vec![WIDTH]),
        ("value_output.weight", vec![2, WIDTH]),
        ("value_output.bias", vec![2]),
    ])
}

fn file(shapes: &BTreeMap<&str, Vec<usize>>, scale: f32) -> Vec<u8> {
    let mut random = Pcg64Mcg::seed_from_u64(0);
    let mut weight = |_| (scale * random.random_range(-1.0..1.0f32)).to_le_bytes();
    let data: Vec<Vec<u8>> = shapes
        .values()
        .map(|shape| (0..shape.iter().product::<usize>()).flat_map(&mut weight).collect())
        .collect();
    let checksum = format!("{:08x}", crc32fast::hash(&data.concat()));
    let metadata = [("format", FORMAT), ("version", "1"), ("checksum", &checksum)];
    let metadata = HashMap::from(metadata.map(|(key, value)| (key.to_owned(), value.to_owned())));
    let tensors = shapes.iter().zip(&data).map(|((name, shape), bytes)| {
        (name, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap())
    });
    safetensors::serialize(tensors, Some(metadata)).unwrap()
}

pub fn random_network(side: usize) -> Network {
    Network::parse(&file(&shapes(side), 0.2)).unwrap()
}

#[test]
fn it_serves_only_its_size() {
    let evaluate =
        |side| random_network(9).evaluate(&Position::new(Rule::Caro5, Size::new(side).unwrap()));
    assert_eq!(evaluate(9).unwrap().policy.len(), 81);
    assert!(evaluate(15).unwrap_err().to_string().contains("not made for caro5 on a 15x15 board"));
}

#[test]
fn a_wrong_tensor_is_named() {
    let refusal = |shapes, scale| Network::parse(&file(&shapes, scale)).unwrap_err().to_string();
    assert!(refusal(shapes(9), f32::NAN).contains("not a finite number"));
    assert!(refusal(shapes(3), 1.0).contains("tensor point_biases"));
    let mut partial = shapes(9);
    partial.remove("convolutions.1.weight");
    assert!(refusal(partial, 1.0).contains("tensor convolutions.1.weight"));
}

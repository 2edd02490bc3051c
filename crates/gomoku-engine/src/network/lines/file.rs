//! Reads the quantised safetensors file that the trainer exports.

use kifune_files::tensors::{Dtype, Fault, Tensors};
use kifune_gomoku::patterns::Threat;

use super::features::{CLASS_PAIRS, LINE_FEATURES, SITUATIONS};
use super::neighbours::{ACROSS_ROWS, ALONG_ROWS, MOVE_FEATURES, RESTRICTIONS};
use super::revaluation::{self, Revaluation};
use super::shape::Shape;
use super::value::USUAL_SPREAD;
use super::{Gates, Mixing, Model, Reranking, Weights};
use crate::network::layer::{Block, Layer, Pair, WEIGHT_SHIFT};

pub const FORMAT: &str = "kifune-gomoku-network";

impl Model {
    pub fn read(file: &Tensors) -> Result<Model, Fault> {
        let shape = shape(file);
        let Shape { banks, mixed, local, quarters, hidden } = shape;
        let generator = (file.rows("line_hidden.bias").unwrap_or(0) / 16).max(1);
        let optional = |name: &str, inputs, outputs| {
            let is_there = file.rows(&format!("{name}.bias")).is_some();
            is_there.then(|| layer(file, name, inputs, 16 * outputs)).transpose()
        };
        // A network without a spread always gives the usual one.
        let values = if file.rows("value.bias") == Some(4) { 4 } else { 2 };
        let mut value = layer(file, "value", hidden, values)?;
        value.biases[0][values..4].fill(USUAL_SPREAD << WEIGHT_SHIFT);
        let revaluation =
            optional("revaluation", revaluation::INPUTS + hidden, revaluation::WIDTH)?;
        let revaluation = revaluation.map(|hidden| {
            layer(file, "revaluation_value", revaluation::WIDTH, values)
                .map(|value| Revaluation { hidden, value })
        });
        let reranks = revaluation.is_some() || file.rows("move_features").is_some();
        let weights = Weights {
            shape,
            line_features: blocks(file, "line_features", &[LINE_FEATURES, 16 * generator])?,
            line_hidden: layer(file, "line_hidden", generator, 16 * generator)?,
            line_view: layer(file, "line_view", generator, 16 * banks)?,
            local: layer(file, "local", 2 * banks, 16 * local)?,
            quarter_offsets: match quarters {
                0 => Vec::new(),
                _ => blocks(file, "quarter_offsets", &[16 * quarters])?,
            },
            situations: blocks(file, "situations", &[SITUATIONS, 16 * hidden])?,
            first: layer(file, "first", shape.pooled(), 16 * hidden)?,
            second: layer(file, "second", hidden, 16 * hidden)?,
            value,
            query: layer(file, "query", hidden, 32 * banks)?,
            region_query: optional("region_query", local, 2 * banks)?,
            mixing: (mixed > 0).then(|| mixing(file, shape)).transpose()?,
            threat_logits: numbers(file, "threat_logits", &[Threat::COUNT * Threat::COUNT])?,
            reranking: reranks.then(|| reranking(file, hidden)).transpose()?,
            revaluation: revaluation.transpose()?,
        };
        Ok(Model { weights, tables: Default::default() })
    }
}

/// A width that the engine cannot run becomes the nearest that it can, so that the error names the
/// tensor and a shape that would do.
fn shape(file: &Tensors) -> Shape {
    let blocks = |name, most| (file.rows(name).unwrap_or(0) / 16).clamp(1, most);
    let banks = blocks("line_view.bias", Shape::LARGEST.banks);
    let local = blocks("local.bias", Shape::LARGEST.local);
    Shape {
        banks,
        mixed: file.rows("send").map_or(0, |rows| rows.clamp(1, banks)),
        local,
        quarters: file.rows("quarter_offsets").map_or(0, |_| local),
        hidden: blocks("first.bias", Shape::LARGEST.hidden),
    }
}

fn reranking(file: &Tensors, hidden: usize) -> Result<Reranking, Fault> {
    let table = |name, rows| {
        let blocks = blocks(file, name, &[rows, 32]);
        blocks.map(|blocks| blocks.as_chunks().0.iter().copied().map(Pair).collect())
    };
    let tables = [
        table("along", ALONG_ROWS)?,
        table("across", RESTRICTIONS * ACROSS_ROWS)?,
        table("move_features", MOVE_FEATURES)?,
    ];
    Ok(Reranking::new(tables, layer(file, "rerank_query", hidden, 64)?))
}

fn mixing(file: &Tensors, Shape { mixed, hidden, .. }: Shape) -> Result<Mixing, Fault> {
    let send = blocks(file, "send", &[mixed, CLASS_PAIRS, 16])?;
    let receive = blocks(file, "receive", &[mixed, CLASS_PAIRS, 32])?;
    let banks = send.chunks(CLASS_PAIRS).zip(receive.as_chunks::<2>().0.chunks(CLASS_PAIRS));
    Ok(Mixing {
        gates: banks.map(|(send, receive)| Gates::new(send, receive)).collect(),
        query: layer(file, "line_query", hidden, 64 * mixed)?,
    })
}

impl Gates {
    /// The file's rows are for the viewer's class and then the other colour's. The engine's are
    /// for Black's and then White's.
    fn new(send: &[Block], receive: &[[Block; 2]]) -> Box<Gates> {
        let mut gates: Box<Gates> = bytemuck::zeroed_box();
        for pair in 0..CLASS_PAIRS {
            let swapped = super::features::swapped(pair);
            gates.send[pair] = Pair([send[pair], send[swapped]]);
            gates.receive[0][pair] = Pair(receive[pair]);
            gates.receive[1][pair] = Pair([receive[swapped][1], receive[swapped][0]]);
        }
        gates
    }
}

fn numbers(file: &Tensors, name: &str, shape: &[usize]) -> Result<Vec<i16>, Fault> {
    file.numbers(name, Dtype::I16, shape, i16::from_le_bytes)
}

fn blocks(file: &Tensors, name: &str, shape: &[usize]) -> Result<Vec<Block>, Fault> {
    Ok(numbers(file, name, shape)?.as_chunks().0.to_vec())
}

/// `inputs` counts blocks, and `outputs` channels.
fn layer(file: &Tensors, name: &str, inputs: usize, outputs: usize) -> Result<Layer, Fault> {
    let weights = numbers(file, &format!("{name}.weight"), &[outputs, 16 * inputs])?;
    let biases =
        file.numbers(&format!("{name}.bias"), Dtype::I32, &[outputs], i32::from_le_bytes)?;
    Ok(Layer::new(&weights, &biases))
}

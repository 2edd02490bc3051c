//! Reads the quantised safetensors file that the trainer exports.

use kifune_files::tensors::{Dtype, Fault, Tensors};
use kifune_gomoku::patterns::Threat;

use super::features::{LINE_FEATURES, SITUATIONS};
use super::{Model, Weights};
use crate::network::layer::Layer;

pub const FORMAT: &str = "kifune-gomoku-network";

impl Model {
    pub fn read(file: &Tensors) -> Result<Model, Fault> {
        let weights = Weights {
            line_features: table(file, "line_features", &[LINE_FEATURES, 64])?,
            line_hidden: layer(file, "line_hidden", 64)?,
            line_view: layer(file, "line_view", 16)?,
            local: layer(file, "local", 16)?,
            situations: table(file, "situations", &[SITUATIONS, 32])?,
            first: layer(file, "first", 32)?,
            second: layer(file, "second", 32)?,
            value: layer(file, "value", 2)?,
            query: layer(file, "query", 32)?,
            threat_logits: table(file, "threat_logits", &[Threat::COUNT * Threat::COUNT])?,
        };
        Ok(Model { weights: Box::new(weights), rows: Default::default() })
    }
}

fn table<T: bytemuck::Pod, const N: usize>(
    file: &Tensors,
    name: &str,
    shape: &[usize],
) -> Result<Box<[T; N]>, Fault> {
    let values = file.numbers(name, Dtype::I16, shape, i16::from_le_bytes)?;
    let rows = bytemuck::cast_slice::<i16, T>(&values).to_vec();
    rows.try_into().map_err(|_| Fault::Tensor(name.to_owned(), Dtype::I16, shape.to_vec()))
}

fn layer<const IN: usize, const OUT: usize>(
    file: &Tensors,
    name: &str,
    outputs: usize,
) -> Result<Layer<IN, OUT>, Fault> {
    let shape = [outputs, 16 * IN];
    let weights =
        file.numbers(&format!("{name}.weight"), Dtype::I16, &shape, i16::from_le_bytes)?;
    let biases =
        file.numbers(&format!("{name}.bias"), Dtype::I32, &[outputs], i32::from_le_bytes)?;
    Ok(Layer::new(&weights, &biases))
}

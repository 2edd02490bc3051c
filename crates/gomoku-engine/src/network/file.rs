//! Reads the quantised safetensors file that the trainer exports.

use kifune_gomoku::patterns::Threat;
use safetensors::{Dtype, SafeTensors};

use super::features::{LINE_FEATURES, SITUATIONS};
use super::layer::{Layer, Weights};

const FORMAT: &str = "kifune-gomoku-network";
const VERSION: &str = "1";

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("it is larger than {0} MB, so it is no network")]
    TooLarge(u64),
    #[error("it is not a whole safetensors file ({0})")]
    Container(#[from] safetensors::SafeTensorError),
    #[error("its format is {0:?}, not {FORMAT:?}")]
    Format(String),
    #[error("it has version {0:?}, and this release reads version {VERSION}")]
    Version(String),
    #[error("its checksum is wrong, so it is damaged")]
    Checksum,
    #[error("tensor {0} is not {1:?} of shape {2:?}")]
    Tensor(String, Dtype, Vec<usize>),
}

/// The weights and their checksum.
pub fn parse(bytes: &[u8]) -> Result<(Box<Weights>, u32), Fault> {
    let (_, header) = SafeTensors::read_metadata(bytes)?;
    let stated = |key: &str| {
        header.metadata().as_ref().and_then(|map| map.get(key)).cloned().unwrap_or_default()
    };
    if stated("format") != FORMAT {
        return Err(Fault::Format(stated("format")));
    }
    if stated("version") != VERSION {
        return Err(Fault::Version(stated("version")));
    }
    let file = SafeTensors::deserialize(bytes)?;
    let checksum = checksum(&file);
    if stated("checksum") != format!("{checksum:08x}") {
        return Err(Fault::Checksum);
    }
    let weights = Weights {
        line_features: table(&file, "line_features", &[LINE_FEATURES, 64])?,
        line_hidden: layer(&file, "line_hidden", 64)?,
        line_view: layer(&file, "line_view", 16)?,
        local: layer(&file, "local", 16)?,
        situations: table(&file, "situations", &[SITUATIONS, 32])?,
        first: layer(&file, "first", 32)?,
        second: layer(&file, "second", 32)?,
        value: layer(&file, "value", 2)?,
        query: layer(&file, "query", 32)?,
        threat_logits: table(&file, "threat_logits", &[Threat::COUNT * Threat::COUNT])?,
    };
    Ok((Box::new(weights), checksum))
}

fn checksum(file: &SafeTensors) -> u32 {
    let mut tensors = file.tensors();
    tensors.sort_by(|a, b| a.0.cmp(&b.0));
    let mut hasher = crc32fast::Hasher::new();
    tensors.iter().for_each(|(_, tensor)| hasher.update(tensor.data()));
    hasher.finalize()
}

fn table<T: bytemuck::Pod, const N: usize>(
    file: &SafeTensors,
    name: &str,
    shape: &[usize],
) -> Result<Box<[T; N]>, Fault> {
    let values = numbers(file, name, Dtype::I16, shape, i16::from_le_bytes)?;
    let rows = bytemuck::cast_slice::<i16, T>(&values).to_vec();
    rows.try_into().map_err(|_| Fault::Tensor(name.to_owned(), Dtype::I16, shape.to_vec()))
}

fn layer<const IN: usize, const OUT: usize>(
    file: &SafeTensors,
    name: &str,
    outputs: usize,
) -> Result<Layer<IN, OUT>, Fault> {
    let shape = [outputs, 16 * IN];
    let weights = numbers(file, &format!("{name}.weight"), Dtype::I16, &shape, i16::from_le_bytes)?;
    let biases =
        numbers(file, &format!("{name}.bias"), Dtype::I32, &[outputs], i32::from_le_bytes)?;
    Ok(Layer::new(&weights, &biases))
}

fn numbers<T, const BYTES: usize>(
    file: &SafeTensors,
    name: &str,
    dtype: Dtype,
    shape: &[usize],
    decode: fn([u8; BYTES]) -> T,
) -> Result<Vec<T>, Fault> {
    let tensor = file.tensor(name).ok().filter(|t| t.dtype() == dtype && t.shape() == shape);
    let tensor = tensor.ok_or_else(|| Fault::Tensor(name.to_owned(), dtype, shape.to_vec()))?;
    Ok(tensor.data().as_chunks().0.iter().copied().map(decode).collect())
}

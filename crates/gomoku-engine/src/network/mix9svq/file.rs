//! Reads a `.bin.lz4` file.

use std::io::Read;

use lz4_flex::frame::FrameDecoder;

use super::accumulator::Spread;
use super::dense::Group;
use super::{CHANNELS, CODES, Channels, Codebook, Dense, GatedBlock, Model, SHAPES, SPREAD};
use crate::network::fault::Fault;

pub const MAGIC: u32 = 0xacd8_cc6a;
pub const ARCHITECTURE: u32 = 0x84e2_75f6;
pub const BODY_BYTES: usize = 12_409_180;
const HEADER_BYTES: usize = 20;
const MAX_DESCRIPTION_BYTES: usize = 1 << 20;
const LZ4_MAGIC: u32 = 0x184d_2204;

pub fn is_compressed(bytes: &[u8]) -> bool {
    bytes.starts_with(&LZ4_MAGIC.to_le_bytes())
}

impl Model {
    pub fn read(compressed: &[u8]) -> Result<Model, Fault> {
        let refuse = |why: &str| Err(Fault::Mix9svq(why.to_owned()));
        if !is_compressed(compressed) {
            return refuse("it is not an LZ4 file");
        }
        let mut bytes = Vec::with_capacity(BODY_BYTES + MAX_DESCRIPTION_BYTES);
        let most = (HEADER_BYTES + MAX_DESCRIPTION_BYTES + BODY_BYTES) as u64;
        if let Err(error) = FrameDecoder::new(compressed).take(most).read_to_end(&mut bytes) {
            return refuse(&format!("it is damaged or cut short ({error})"));
        }
        let Some((header, rest)) = bytes.split_at_checked(HEADER_BYTES) else {
            return refuse("it ends in its header");
        };
        let [magic, architecture, rules, sizes, description] =
            Reader(header).numbers(u32::from_le_bytes);
        if magic != MAGIC {
            return refuse("it has no network header");
        }
        if architecture != ARCHITECTURE {
            return refuse(&format!(
                "its architecture is {architecture:#x}, not {ARCHITECTURE:#x}"
            ));
        }
        let body = rest.get(description as usize..).unwrap_or_default();
        if body.len() != BODY_BYTES {
            return refuse(&format!("it has {} bytes of weights, not {BODY_BYTES}", body.len()));
        }
        let model = Model::from_body(body, rules, sizes)?;
        if !model.policy_output.iter().chain([&model.policy_bias]).all(|x| x.is_finite()) {
            return Err(kifune_files::tensors::Fault::NotFinite.into());
        }
        Ok(model)
    }

    pub(super) fn from_body(body: &[u8], rules: u32, sizes: u32) -> Result<Model, Fault> {
        let mut reader = Reader(body);
        let mut codebooks = [Codebook::new()?, Codebook::new()?];
        codebooks.iter_mut().for_each(|book| reader.vectors(&mut book.tables_mut().vectors));
        for book in &mut codebooks {
            let codes =
                reader.take(2 * SHAPES).as_chunks().0.iter().copied().map(u16::from_le_bytes);
            book.tables_mut().codes.iter_mut().zip(codes).for_each(|(slot, code)| *slot = code);
        }
        let in_order = |output| output;
        let interleaved = |output: usize| match (output / SPREAD, output % SPREAD) {
            (row @ ..16, input) => input / 2 * 32 + 2 * row + input % 2,
            _ => output,
        };
        Ok(Model {
            checksum: crc32fast::hash(body),
            rules,
            sizes,
            codebooks,
            taps: std::array::from_fn(|_| Spread(reader.numbers(i16::from_le_bytes))),
            tap_biases: reader.numbers(i16::from_le_bytes),
            policy_hidden: reader.dense(64, in_order),
            policy_maker: reader.dense(528, interleaved),
            corner: reader.gated_block(),
            edge: reader.gated_block(),
            centre: reader.gated_block(),
            quadrant: reader.gated_block(),
            value_first: reader.dense(64, in_order),
            value_second: reader.dense(64, in_order),
            value_output: reader.dense(4, in_order),
            policy_output: reader.numbers(f32::from_le_bytes),
            policy_bias: reader.numbers::<_, 4, 1>(f32::from_le_bytes)[0],
        })
    }
}

/// Over bytes whose length has been checked.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count).expect("the length was checked")
    }

    fn numbers<T, const BYTES: usize, const N: usize>(
        &mut self,
        decode: fn([u8; BYTES]) -> T,
    ) -> [T; N] {
        let chunks = self.take(BYTES * N).as_chunks().0;
        std::array::from_fn(|i| decode(chunks[i]))
    }

    /// Every five bytes hold four signed numbers of ten bits.
    fn vectors(&mut self, vectors: &mut [Channels; CODES]) {
        let packed = self.take(CODES * CHANNELS / 4 * 5).as_chunks().0;
        let fours: &mut [[i16; 4]] = bytemuck::cast_slice_mut(&mut vectors[..]);
        for (four, &[a, b, c, d, e]) in fours.iter_mut().zip(packed) {
            let bits = u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]);
            *four = [0, 10, 20, 30].map(|shift| ((bits >> shift) as i16) << 6 >> 6);
        }
    }

    /// `place` says where each of the file's outputs goes.
    fn dense<G: Group, const GROUPS: usize, const BLOCKS: usize>(
        &mut self,
        outputs: usize,
        place: impl Fn(usize) -> usize,
    ) -> Box<Dense<G, GROUPS, BLOCKS>> {
        let mut layer: Box<Dense<G, GROUPS, BLOCKS>> = bytemuck::zeroed_box();
        let inputs = Dense::<G, GROUPS, BLOCKS>::INPUTS;
        let rows = self.take(outputs * inputs).chunks(inputs);
        for (output, (row, &bias)) in rows.zip(self.take(4 * outputs).as_chunks().0).enumerate() {
            layer.set_output(place(output), row, i32::from_le_bytes(bias));
        }
        layer
    }

    fn gated_block(&mut self) -> GatedBlock {
        let (gate, signal) = (self.dense(128, |output| output), self.dense(128, |output| output));
        GatedBlock { gate, signal, output: self.dense(64, |output| output) }
    }
}

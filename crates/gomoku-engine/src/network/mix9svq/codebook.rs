//! The tables that turn the shape of a line into a vector.

use memmap2::MmapMut;

use super::{CHANNELS, CODES, SHAPES};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Channels(pub [i16; CHANNELS]);

/// One serves rows and columns, and another the diagonals.
pub struct Codebook {
    /// A `Tables`. It is read at random, so it asks for large pages.
    memory: MmapMut,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Tables {
    pub vectors: [Channels; CODES],
    /// By shape.
    pub codes: [u16; SHAPES.next_multiple_of(32)],
}

impl Codebook {
    pub fn new() -> std::io::Result<Codebook> {
        let memory = MmapMut::map_anon(Codebook::BYTES)?;
        // A system without them is only slower.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Codebook { memory })
    }

    pub const BYTES: usize = size_of::<Tables>().next_multiple_of(2 << 20);

    pub fn tables_mut(&mut self) -> &mut Tables {
        bytemuck::from_bytes_mut(&mut self.memory[..size_of::<Tables>()])
    }

    pub fn tables(&self) -> &Tables {
        bytemuck::from_bytes(&self.memory[..size_of::<Tables>()])
    }
}

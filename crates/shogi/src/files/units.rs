//! Cuts the inputs into pieces that threads can work on apart.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::inputs::Input;
use super::{Error, Format, Place};
use crate::Layout;
use crate::packed::hcpe3;

const ROWS_A_UNIT: usize = 4096;
const GAME_BYTES_A_UNIT: usize = 32 << 10;
/// A text is read whole.
const MOST_TEXT_BYTES: u64 = 1 << 30;

pub struct Unit<'a> {
    pub input: &'a Input,
    /// The number of its first record in its file.
    pub index: u64,
    /// Where it starts in its file.
    pub byte: u64,
    /// The number of its first row among the whole rows of all the inputs. For hcpe3, the number
    /// of its first byte among those of all the whole games.
    pub serial: u64,
    pub content: Content,
}

pub enum Content {
    Rows(Layout, Vec<u8>),
    /// hcpe3 games, and the length of each.
    Games(Vec<u8>, Vec<usize>),
    /// The whole file, which the thread reads.
    Text,
    /// The rest of the file, which is not a whole record.
    Unreadable(String),
}

impl Unit<'_> {
    pub fn bytes(&self) -> u64 {
        match &self.content {
            Content::Rows(_, bytes) | Content::Games(bytes, _) => bytes.len() as u64,
            Content::Text | Content::Unreadable(_) => self.input.bytes.saturating_sub(self.byte),
        }
    }

    /// Of the record that comes this many records and bytes into the unit.
    pub fn place(&self, records: usize, bytes: usize) -> Place {
        Place {
            index: self.index + records as u64,
            byte: Some(self.byte + bytes as u64),
            line: None,
        }
    }
}

/// The bytes of a KIF, KI2 or CSA file, which may be up to 1 GiB.
pub fn read_text(path: &Path) -> Result<Vec<u8>, Error> {
    let read = || {
        let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, "a text may be up to 1 GiB");
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        if size > MOST_TEXT_BYTES {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        file.take(MOST_TEXT_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MOST_TEXT_BYTES { Err(too_large()) } else { Ok(bytes) }
    };
    read().map_err(Error::at(path))
}

pub fn for_each<'a>(
    inputs: &'a [Input],
    mut visit: impl FnMut(Unit<'a>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut serial = 0;
    for input in inputs {
        let (mut index, mut byte) = (0, 0);
        let mut emit = |content: Content| {
            let unit = Unit { input, index, byte, serial, content };
            byte += unit.bytes();
            match &unit.content {
                Content::Rows(layout, bytes) => {
                    let rows = (bytes.len() / layout.size()) as u64;
                    (index, serial) = (index + rows, serial + rows);
                }
                Content::Games(bytes, lengths) => {
                    (index, serial) = (index + lengths.len() as u64, serial + bytes.len() as u64);
                }
                Content::Text | Content::Unreadable(_) => {}
            }
            visit(unit)
        };
        match input.format {
            Format::Text => emit(Content::Text)?,
            Format::Rows(layout) => cut_rows(input, layout, &mut emit)?,
            Format::Hcpe3 => cut_games(input, &mut emit)?,
        }
    }
    Ok(())
}

type Emit<'a> = &'a mut dyn FnMut(Content) -> Result<(), Error>;

/// Reads as many bytes as the file had when it was found, so that every pass sees the same rows.
fn cut_rows(input: &Input, layout: Layout, emit: Emit) -> Result<(), Error> {
    let mut file = File::open(&input.path).map_err(Error::at(&input.path))?;
    let size = layout.size() as u64;
    let mut rows_left = input.bytes / size;
    while rows_left > 0 {
        let rows = rows_left.min(ROWS_A_UNIT as u64);
        let mut bytes = vec![0; (rows * size) as usize];
        file.read_exact(&mut bytes).map_err(Error::at(&input.path))?;
        emit(Content::Rows(layout, bytes))?;
        rows_left -= rows;
    }
    match input.bytes % size {
        0 => Ok(()),
        rest => emit(Content::Unreadable(format!(
            "the file ends after {rest} of this record's {size} bytes"
        ))),
    }
}

fn cut_games(input: &Input, emit: Emit) -> Result<(), Error> {
    let path = &input.path;
    let file = File::open(path).map_err(Error::at(path))?;
    let mut file = BufReader::with_capacity(1 << 16, file.take(input.bytes));
    let (mut bytes, mut lengths) = (Vec::new(), Vec::new());
    while !file.fill_buf().map_err(Error::at(path))?.is_empty() {
        let start = bytes.len();
        if let Err(error) = hcpe3::copy_game(&mut file, &mut bytes).map_err(Error::at(path))? {
            bytes.truncate(start);
            emit(Content::Games(bytes, lengths))?;
            return emit(Content::Unreadable(error.to_string()));
        }
        lengths.push(bytes.len() - start);
        if bytes.len() >= GAME_BYTES_A_UNIT {
            emit(Content::Games(std::mem::take(&mut bytes), std::mem::take(&mut lengths)))?;
        }
    }
    emit(Content::Games(bytes, lengths))
}

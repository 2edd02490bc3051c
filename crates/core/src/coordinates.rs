//! The names of points and cells, such as `h8`.

use std::fmt;

/// The letter `a` is column 1. Answers name hundreds of points, so this allocates nothing.
pub fn write_coordinates(f: &mut fmt::Formatter<'_>, column: usize, row: usize) -> fmt::Result {
    let (letter, tens, ones) = (b'`' + column as u8, b'0' + row as u8 / 10, b'0' + row as u8 % 10);
    let name: &[u8] = if row < 10 { &[letter, ones] } else { &[letter, tens, ones] };
    f.pad(str::from_utf8(name).map_err(|_| fmt::Error)?)
}

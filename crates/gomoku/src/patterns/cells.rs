//! What a board keeps for each of its points.

use std::ops::{Index, IndexMut};

use super::line::MAX_REACH;
use super::{LineId, LineTable};
use crate::{ByColour, Colour, Point};

/// The furthest that a line reaches from a point, in indices.
const MARGIN: usize = MAX_REACH * Point::index_step(1, 1) as usize;

/// What is known about an empty point. It is frozen while a stone stands there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub struct Cell {
    pub keys: [u32; 4],
    pub lines: [LineId; 4],
    /// Black's four classes, then White's, 4 bits each.
    pub classes: u32,
    pub point: Point,
}

impl Cell {
    #[inline]
    pub fn new(table: &LineTable, keys: [u32; 4], point: Point) -> Cell {
        let lines = keys.map(|key| table.line(key));
        let classes = ByColour::from_fn(|colour| {
            lines.iter().rev().fold(0, |packed, line| packed << 4 | line.classes[colour] as u16)
        });
        Cell {
            keys,
            lines: lines.map(|line| line.id),
            classes: u32::from(classes[Colour::Black]) | u32::from(classes[Colour::White]) << 16,
            point,
        }
    }
}

/// A cell for each point. With a margin at both ends, a neighbour lies at a fixed distance.
#[derive(Clone)]
pub struct Cells([Cell; MARGIN + Point::SLOTS + MARGIN]);

impl Cells {
    pub fn filled(cell: Cell) -> Cells {
        Cells([cell; _])
    }

    /// The cell `index_step` from `point`'s, which means nothing if the step leaves the board.
    #[inline(always)]
    pub fn beside(&self, point: Point, index_step: i32) -> &Cell {
        &self.0[slot(point, index_step)]
    }
}

#[inline(always)]
fn slot(point: Point, index_step: i32) -> usize {
    point.index() + MARGIN.wrapping_add_signed(index_step as isize)
}

impl Index<Point> for Cells {
    type Output = Cell;

    #[inline(always)]
    fn index(&self, point: Point) -> &Cell {
        self.beside(point, 0)
    }
}

impl IndexMut<Point> for Cells {
    #[inline(always)]
    fn index_mut(&mut self, point: Point) -> &mut Cell {
        &mut self.0[slot(point, 0)]
    }
}

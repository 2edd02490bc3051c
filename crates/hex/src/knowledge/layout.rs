//! What a board's size alone decides, in points.

use kifune_core::{ByColour, Colour};
use kifune_hex_rules::{Cell, Size};

use super::bits::{Bits, Point};

/// A connection, seen from one of its ends.
#[derive(Clone, Copy, Debug)]
pub struct Leg<const W: usize> {
    /// The carrier and the far end.
    pub points: Bits<W>,
    pub end: Point,
}

pub struct Layout<const W: usize> {
    pub cells: Vec<Cell>,
    pub inside: Bits<W>,
    /// The points that stand for a colour's edges: top and bottom, or left and right.
    pub edges: [Point; 2],
    /// The cells along each of those edges.
    pub sides: ByColour<[Bits<W>; 2]>,
    pub neighbours: Vec<Bits<W>>,
    /// From each cell to its neighbours, and across its bridges.
    pub steps: Vec<Vec<Leg<W>>>,
}

impl<const W: usize> Layout<W> {
    pub fn new(size: Size) -> Self {
        let cells: Vec<Cell> = size.cells().collect();
        let points = |cells: &[Cell]| -> Bits<W> {
            cells.iter().filter(|&&cell| size.contains(cell)).map(|&cell| size.slot(cell)).collect()
        };
        let line = |place: fn(Cell) -> usize, at: usize| {
            (0..cells.len()).filter(|&point| place(cells[point]) == at).collect()
        };
        let sides = ByColour::from_fn(|colour| match colour {
            Colour::Black => [0, size.height() - 1].map(|row| line(Cell::row, row)),
            Colour::White => [0, size.width() - 1].map(|column| line(Cell::column, column)),
        });
        let steps_from = |cell: &Cell| {
            let ways = (0..6).flat_map(|direction| {
                let [near, next] = [direction, direction + 1].map(|d| cell.neighbour(d));
                [vec![near], vec![near.neighbour(direction + 1), near, next]]
            });
            ways.filter(|way| way.iter().all(|&cell| size.contains(cell)))
                .map(|way| Leg { points: points(&way), end: size.slot(way[0]) })
                .collect()
        };
        Layout {
            inside: points(&cells),
            edges: [size.area(), size.area() + 1],
            sides,
            neighbours: cells.iter().map(|cell| points(&cell.neighbours())).collect(),
            steps: cells.iter().map(steps_from).collect(),
            cells,
        }
    }

    /// Above every point.
    pub fn points(&self) -> usize {
        self.cells.len() + 2
    }

    pub fn cells_of(&self, points: Bits<W>) -> Vec<Cell> {
        points.iter().map(|point| self.cells[point]).collect()
    }

    /// What half a turn of the board makes of these cells.
    pub fn turned(&self, points: Bits<W>) -> Bits<W> {
        points.iter().map(|point| self.cells.len() - 1 - point).collect()
    }

    /// The `stones` that are joined to `seeds`, and all the cells that touch those.
    pub fn group(&self, stones: Bits<W>, seeds: Bits<W>) -> (Bits<W>, Bits<W>) {
        let (mut group, mut around) = (Bits::NONE, Bits::NONE);
        let mut added = seeds & stones;
        while !added.is_empty() {
            group |= added;
            added.each(|point| around |= self.neighbours[point]);
            added = (around & stones) - group;
        }
        (group, around)
    }
}

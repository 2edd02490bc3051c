//! Cells, board sizes and moves.

use std::fmt;

/// Rows lie this far apart in a cell's index, so that a row of a set of cells is one `u32`.
pub const STRIDE: usize = 32;

/// A cell of the largest board. `a1` is the top left, and `b1` is to its right.
///
/// In a search a cell may also lie in the frame, one step outside the board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u16);

impl Cell {
    /// Above every cell's index, the frame's included.
    pub const SLOTS: usize = STRIDE * STRIDE;
    /// Clockwise from the upper left, so that each neighbour touches the next.
    const STEPS: [i16; 6] = [-32, -31, 1, 32, 31, -1];

    /// Both count from 0. `None` if no board is that large.
    pub fn new(row: usize, column: usize) -> Option<Cell> {
        (row < Size::MAX && column < Size::MAX).then(|| Cell::framed(row + 1, column + 1))
    }

    #[inline]
    pub fn row(self) -> usize {
        self.y() - 1
    }

    #[inline]
    pub fn column(self) -> usize {
        self.x() - 1
    }

    /// From coordinates in which the frame is row and column 0.
    #[inline]
    pub const fn framed(y: usize, x: usize) -> Cell {
        Cell((y * STRIDE + x) as u16)
    }

    /// The remainder changes nothing, and spares the hot loops their bounds checks.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % Cell::SLOTS
    }

    #[inline]
    pub const fn y(self) -> usize {
        self.index() / STRIDE
    }

    #[inline]
    pub const fn x(self) -> usize {
        self.index() % STRIDE
    }

    #[inline]
    pub const fn neighbour(self, direction: usize) -> Cell {
        Cell(self.0.wrapping_add_signed(Cell::STEPS[direction % 6]))
    }

    #[inline]
    pub fn neighbours(self) -> [Cell; 6] {
        std::array::from_fn(|direction| self.neighbour(direction))
    }

    /// The cell that is to White what this one is to Black.
    #[inline]
    pub fn mirrored(self) -> Cell {
        Cell::framed(self.x(), self.y())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        kifune_core::write_coordinates(f, self.x(), self.y())
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A board's columns and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a {0}x{1} board is not supported: each side takes 2 to 19 cells")]
pub struct SizeError(usize, usize);

impl Size {
    pub const MIN: usize = 2;
    pub const MAX: usize = 19;
    pub const STANDARD: Size = Size { width: 11, height: 11 };

    pub fn new(width: usize, height: usize) -> Result<Size, SizeError> {
        let fits = [width, height].iter().all(|side| (Size::MIN..=Size::MAX).contains(side));
        let size = Size { width: width as u8, height: height as u8 };
        fits.then_some(size).ok_or(SizeError(width, height))
    }

    pub fn square(side: usize) -> Result<Size, SizeError> {
        Size::new(side, side)
    }

    #[inline]
    pub fn width(self) -> usize {
        self.width.into()
    }

    #[inline]
    pub fn height(self) -> usize {
        self.height.into()
    }

    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        (1..=self.height()).contains(&cell.y()) && (1..=self.width()).contains(&cell.x())
    }

    /// Row by row, from `a1`.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (1..=self.height()).flat_map(move |y| (1..=self.width()).map(move |x| Cell::framed(y, x)))
    }

    #[inline]
    pub fn area(self) -> usize {
        self.width() * self.height()
    }

    /// The cell's place in [`Size::cells`].
    #[inline]
    pub fn slot(self, cell: Cell) -> usize {
        cell.row() * self.width() + cell.column()
    }

    #[inline]
    pub fn cell(self, slot: usize) -> Cell {
        Cell::framed(slot / self.width() + 1, slot % self.width() + 1)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Place(Cell),
    /// The first stone turns white and is mirrored in the long diagonal; Black is to move.
    /// Only a square board has such a mirror.
    SwapPieces,
    /// The players change colours. The board stays as it is, and White is still to move.
    SwapSides,
}

impl kifune_core::GameMove for Move {
    fn changes_sides(self) -> bool {
        self == Move::SwapSides
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Place(cell) => fmt::Display::fmt(cell, f),
            Move::SwapPieces => f.pad("swap-pieces"),
            Move::SwapSides => f.pad("swap-sides"),
        }
    }
}

//! The observation and the mask of legal actions, for both games.

use kifune_core::Colour;

/// The mover's stones, the opponent's, ones if Black is to move, and one for the game's own rule:
/// the mover's forbidden points in gomoku, and in Hex ones while the swap is open.
pub const PLANES: usize = 4;

/// Bit `x` of word `y` stands for row `y`, column `x`. The words past the board are 0.
pub(crate) type Plane = [u32; kifune_gomoku::Size::MAX.get()];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub rows: usize,
    pub columns: usize,
}

impl Shape {
    #[inline]
    pub fn area(self) -> usize {
        self.rows * self.columns
    }

    /// One for each point, and the last for gomoku's pass or Hex's swap.
    #[inline]
    pub fn actions(self) -> usize {
        self.area() + 1
    }

    #[inline]
    pub fn observation_len(self) -> usize {
        PLANES * self.area()
    }

    #[inline]
    pub fn action(self, row: usize, column: usize) -> usize {
        row * self.columns + column
    }

    /// The row and the column of an action that places a stone.
    #[inline]
    pub fn place(self, action: usize) -> Option<(usize, usize)> {
        (action < self.area()).then(|| (action / self.columns, action % self.columns))
    }
}

/// What arrays of zeros and ones can be made of.
pub trait Element: Copy + 'static {
    /// The bits of each byte, from the lowest.
    const BITS: &'static [[Self; 8]; 256];
}

impl Element for bool {
    const BITS: &'static [[bool; 8]; 256] = &bits(false, true);
}

impl Element for u8 {
    const BITS: &'static [[u8; 8]; 256] = &bits(0, 1);
}

impl Element for f32 {
    const BITS: &'static [[f32; 8]; 256] = &bits(0.0, 1.0);
}

const fn bits<T: Copy>(zero: T, one: T) -> [[T; 8]; 256] {
    let (mut table, mut i) = ([[zero; 8]; 256], 0);
    while i < 8 * 256 {
        if (i / 8) >> (i % 8) & 1 != 0 {
            table[i / 8][i % 8] = one;
        }
        i += 1;
    }
    table
}

/// A position from the side of the player to move. The board is never turned or mirrored.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub(crate) shape: Shape,
    pub(crate) mover: Colour,
    pub(crate) own: Plane,
    pub(crate) other: Plane,
    pub(crate) special: Plane,
    pub(crate) legal: Plane,
    pub(crate) allows_last_action: bool,
}

impl View {
    /// With no legal action, and nothing on the last plane.
    pub(crate) fn into_finished(self) -> View {
        let none = Plane::default();
        View { special: none, legal: none, allows_last_action: false, ..self }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Writes all of `[PLANES, rows, columns]`.
    ///
    /// # Panics
    /// If `planes` has another length.
    pub fn write_planes<T: Element>(&self, planes: &mut [T]) {
        assert_eq!(planes.len(), self.shape.observation_len());
        let area = self.shape.area();
        self.write(&self.own, planes);
        self.write(&self.other, &mut planes[area..]);
        planes[2 * area..3 * area].fill(T::BITS[usize::from(self.mover == Colour::Black)][0]);
        self.write(&self.special, &mut planes[3 * area..]);
    }

    /// Writes whether each action is legal.
    ///
    /// # Panics
    /// If `mask` has another length.
    pub fn write_mask(&self, mask: &mut [bool]) {
        assert_eq!(mask.len(), self.shape.actions());
        self.write(&self.legal, mask);
        mask[self.shape.area()] = self.allows_last_action;
    }

    #[inline]
    pub fn allows(&self, action: usize) -> bool {
        match self.shape.place(action) {
            Some((row, column)) => self.legal[row] >> column & 1 != 0,
            None => action == self.shape.area() && self.allows_last_action,
        }
    }

    /// May also write over what follows the plane in `out`.
    #[inline]
    fn write<T: Element>(&self, plane: &Plane, out: &mut [T]) {
        match self.shape.columns {
            ..=8 => write_rows::<T, 1>(self.shape, plane, out),
            9..=16 => write_rows::<T, 2>(self.shape, plane, out),
            _ => write_rows::<T, 3>(self.shape, plane, out),
        }
    }
}

/// Whole bytes are copied with a few moves each, and the next row overwrites what was too much.
#[inline]
fn write_rows<T: Element, const BYTES: usize>(shape: Shape, plane: &Plane, out: &mut [T]) {
    for (y, &row) in plane[..shape.rows].iter().enumerate() {
        let rest = &mut out[y * shape.columns..];
        let elements: [[T; 8]; BYTES] =
            std::array::from_fn(|byte| T::BITS[usize::from(row.to_le_bytes()[byte])]);
        match rest.get_mut(..8 * BYTES) {
            Some(room) => room.copy_from_slice(elements.as_flattened()),
            None => rest.copy_from_slice(&elements.as_flattened()[..rest.len()]),
        }
    }
}

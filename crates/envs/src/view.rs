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
        // A narrow division is the quicker one.
        let (number, columns) = (action as u16, self.columns as u16);
        (action < self.area()).then(|| ((number / columns).into(), (number % columns).into()))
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
    pub(crate) legal: Legal,
}

/// The legal actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Legal {
    pub points: Plane,
    pub last_action: bool,
}

impl Legal {
    #[inline]
    pub fn contains(&self, shape: Shape, action: usize) -> bool {
        match shape.place(action) {
            Some((row, column)) => self.points[row] >> column & 1 != 0,
            None => action == shape.area() && self.last_action,
        }
    }
}

impl View {
    /// With no legal action, and nothing on the last plane.
    pub(crate) fn into_finished(self) -> View {
        View { special: Plane::default(), legal: Legal::default(), ..self }
    }

    /// From the side of the player who waits, and so has no legal action and an empty last plane.
    pub fn of_opponent(&self) -> View {
        View { mover: !self.mover, own: self.other, other: self.own, ..*self }.into_finished()
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Writes all of `[PLANES, rows, columns]`.
    ///
    /// # Panics
    /// If `planes` has another length.
    #[inline]
    pub fn write_planes<T: Element>(&self, planes: &mut [T]) {
        assert_eq!(planes.len(), self.shape.observation_len());
        let area = self.shape.area();
        self.write(&self.own, planes);
        self.write(&self.other, &mut planes[area..]);
        planes[2 * area..3 * area].fill(T::BITS[usize::from(self.mover == Colour::Black)][0]);
        if self.special.iter().fold(0, |any, row| any | row) == 0 {
            planes[3 * area..].fill(T::BITS[0][0]);
        } else {
            self.write(&self.special, &mut planes[3 * area..]);
        }
    }

    /// Writes `[2, rows, columns]`: Black's stones and White's, whoever is to move.
    ///
    /// # Panics
    /// If `planes` has another length.
    pub fn write_stones<T: Element>(&self, planes: &mut [T]) {
        assert_eq!(planes.len(), 2 * self.shape.area());
        let (black, white) = match self.mover {
            Colour::Black => (&self.own, &self.other),
            Colour::White => (&self.other, &self.own),
        };
        self.write(black, planes);
        self.write(white, &mut planes[self.shape.area()..]);
    }

    /// Writes whether each action is legal.
    ///
    /// # Panics
    /// If `mask` has another length.
    #[inline]
    pub fn write_mask(&self, mask: &mut [bool]) {
        assert_eq!(mask.len(), self.shape.actions());
        self.write(&self.legal.points, mask);
        mask[self.shape.area()] = self.legal.last_action;
    }

    #[inline]
    pub fn allows(&self, action: usize) -> bool {
        self.legal.contains(self.shape, action)
    }

    /// In rising order.
    pub fn legal_actions(&self) -> impl Iterator<Item = usize> {
        let shape = self.shape;
        let in_row = move |y: usize| {
            let legal = (0..shape.columns).filter(move |x| self.legal.points[y] >> x & 1 != 0);
            legal.map(move |x| shape.action(y, x))
        };
        (0..shape.rows).flat_map(in_row).chain(self.legal.last_action.then_some(shape.area()))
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
    let mut start = 0;
    for &row in &plane[..shape.rows] {
        let bytes = row.to_le_bytes();
        if let Some(room) = out.get_mut(start..start + 8 * BYTES) {
            for (eight, byte) in room.as_chunks_mut().0.iter_mut().zip(bytes) {
                *eight = T::BITS[usize::from(byte)];
            }
        } else {
            for (x, element) in out[start..start + shape.columns].iter_mut().enumerate() {
                *element = T::BITS[usize::from(bytes[x / 8])][x % 8];
            }
        }
        start += shape.columns;
    }
}

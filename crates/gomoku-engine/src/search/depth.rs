use std::ops::{Add, Sub};

/// Search depth, in hundredths of a ply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(pub i32);

impl Depth {
    pub const ZERO: Depth = Depth(0);
    pub const PLY: Depth = Depth(100);
    pub const MAX_PLIES: u32 = 120;

    pub const fn plies(plies: u32) -> Depth {
        Depth(plies as i32 * Depth::PLY.0)
    }

    /// `per_ply` for each ply of this depth.
    #[inline]
    pub fn times(self, per_ply: i32) -> i32 {
        self.0 * per_ply / Depth::PLY.0
    }
}

impl Add for Depth {
    type Output = Depth;

    #[inline]
    fn add(self, other: Depth) -> Depth {
        Depth(self.0 + other.0)
    }
}

impl Sub for Depth {
    type Output = Depth;

    #[inline]
    fn sub(self, other: Depth) -> Depth {
        Depth(self.0 - other.0)
    }
}

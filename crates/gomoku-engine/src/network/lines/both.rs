//! Both colours' views of one bank, in registers.

use crate::network::kernel::Arithmetic;
use crate::network::layer::{CELL_CEILING, Pair};

/// Black's view, then White's.
#[derive(Clone, Copy)]
pub struct Both<A: Arithmetic>(A, A::Wide);

macro_rules! at_once {
    ($($operation:ident),+) => {$(
        #[inline(always)]
        pub fn $operation(self, other: Self) -> Self {
            Both(self.0, self.0.$operation(self.1, other.1))
        }
    )+};
}

macro_rules! view_by_view {
    ($($operation:ident),+) => {$(
        #[inline(always)]
        pub fn $operation(self, other: Self) -> Self {
            let math = self.0;
            let ([a, b], [c, d]) = (math.split(self.1), math.split(other.1));
            Both::new(math, [math.$operation(a, c), math.$operation(b, d)])
        }
    )+};
}

impl<A: Arithmetic> Both<A> {
    at_once!(add, sub, mul, mul_high);
    view_by_view!(saturating_add, max);

    #[inline(always)]
    pub fn new(math: A, views: [A::Lanes; 2]) -> Self {
        Both(math, math.join(views))
    }

    #[inline(always)]
    pub fn splat(math: A, value: i16) -> Self {
        Both::new(math, [math.splat(value); 2])
    }

    #[inline(always)]
    pub fn load(math: A, pair: &Pair) -> Self {
        Both(math, math.load_wide(pair))
    }

    #[inline(always)]
    pub fn store(self) -> Pair {
        self.0.store_wide(self.1)
    }

    #[inline(always)]
    pub fn add_to(self, sum: &mut Pair) {
        *sum = self.add(Both::load(self.0, sum)).store();
    }

    #[inline(always)]
    pub fn clipped(self) -> Self {
        Both(self.0, self.0.clip(self.1, CELL_CEILING))
    }

    #[inline(always)]
    pub fn rectified(self) -> Self {
        Both(self.0, self.0.clip(self.1, i16::MAX))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> i32 {
        self.0.dot(self.1, other.1)
    }
}

//! The points around a stone that are worth a look.

use std::sync::LazyLock;

use kifune_gomoku::{Point, PointSet, Size};

type Stencils = LazyLock<Box<[PointSet; Point::SLOTS]>>;

/// The 5x5 square and the eight rays to three points away: where good moves nearly always are.
#[inline]
pub fn near(point: Point) -> PointSet {
    static NEAR: Stencils = LazyLock::new(|| stencils(2, 3));
    NEAR[point.index()]
}

/// The points that can share a five with `point`.
#[inline]
pub fn in_line(point: Point) -> PointSet {
    static IN_LINE: Stencils = LazyLock::new(|| stencils(0, 4));
    IN_LINE[point.index()]
}

fn stencils(square: i32, rays: i32) -> Box<[PointSet; Point::SLOTS]> {
    let offsets = (-rays..=rays).flat_map(|dx| (-rays..=rays).map(move |dy| (dx, dy)));
    let offsets: Vec<_> = offsets
        .filter(|&(dx, dy)| {
            dx * dy == 0 || dx.abs() == dy.abs() || dx.abs().max(dy.abs()) <= square
        })
        .collect();
    Box::new(std::array::from_fn(|index| {
        let point = Point::from_index(index);
        offsets.iter().filter_map(|&(dx, dy)| Size::MAX.offset(point, dx, dy)).collect()
    }))
}

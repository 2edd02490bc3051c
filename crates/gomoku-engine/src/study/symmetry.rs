use kifune_core::{Analysis, Progress, StopFlag};
use kifune_gomoku::{Move, Point, Position};

use super::StudyError;
use crate::{Engine, Request};

type Pair = (i32, i32);

/// The eight ways to turn or mirror a shape.
pub(super) const SYMMETRIES: [fn(Pair) -> Pair; 8] = [
    |(x, y)| (x, y),
    |(x, y)| (-x, y),
    |(x, y)| (x, -y),
    |(x, y)| (-x, -y),
    |(x, y)| (y, x),
    |(x, y)| (-y, x),
    |(x, y)| (y, -x),
    |(x, y)| (-y, -x),
];

/// The empty points that make the same shape as another, and so add no choice. Of each set of
/// equal moves, the one nearest the centre that is not `excluded` is left off the list.
///
/// Only the stones count, as in renju's opening rules: the axis need not be one of the board's.
pub fn symmetric_twins(position: &Position, excluded: &[Point]) -> Vec<Point> {
    let (size, last) = (position.size(), position.size().get() as i32 - 1);
    // Doubled, so that the middle of a shape has whole coordinates.
    let doubled = |point: Point| (2 * point.x() as i32, 2 * point.y() as i32);
    let middle = |axis: fn(Pair) -> i32| {
        let values = || position.stones().map(|(point, _)| axis(doubled(point)));
        values().min().zip(values().max()).map_or(last, |(low, high)| (low + high) / 2)
    };
    let (middle_x, middle_y) = (middle(|pair| pair.0), middle(|pair| pair.1));
    let image = |symmetry: fn(Pair) -> Pair, point: Point| {
        let (x, y) = doubled(point);
        let (dx, dy) = symmetry((x - middle_x, y - middle_y));
        let [x, y] =
            [middle_x + dx, middle_y + dy].map(|n| (n >= 0 && n % 2 == 0).then_some(n / 2));
        Point::new(x? as usize, y? as usize).filter(|&point| size.contains(point))
    };
    let keeps_shape = |&symmetry: &fn(Pair) -> Pair| {
        position
            .stones()
            .all(|(p, c)| image(symmetry, p).and_then(|p| position.stone(p)) == Some(c))
    };
    let symmetries: Vec<_> = SYMMETRIES.into_iter().filter(keeps_shape).collect();
    let rank = |point: Point| {
        let (x, y) = doubled(point);
        ((x - last).pow(2) + (y - last).pow(2), point)
    };
    let is_offered = |point: &Point| position.is_legal(*point) && !excluded.contains(point);
    let has_better_twin = |&point: &Point| {
        let twins = symmetries.iter().filter_map(|&symmetry| image(symmetry, point));
        twins.filter(is_offered).any(|twin| rank(twin) < rank(point))
    };
    size.points().filter(is_offered).filter(has_better_twin).collect()
}

impl Engine {
    /// The `request.lines` best fifth moves, of which no two are symmetric. Under Soosyrv-8 and
    /// Taraguchi-10 White picks among them, so the last line's score is what the offer is worth.
    pub fn fifth_moves(
        &mut self,
        position: &Position,
        request: &Request,
        stop: &StopFlag,
        progress: &mut dyn FnMut(Progress<Move>),
    ) -> Result<Analysis<Move>, StudyError> {
        let stones = position.stones().count();
        if stones != 4 {
            return Err(StudyError::NotFourStones(stones));
        }
        let mut request = request.clone();
        request.excluded.extend(symmetric_twins(position, &request.excluded));
        Ok(self.search(position, &request, stop, progress)?)
    }
}

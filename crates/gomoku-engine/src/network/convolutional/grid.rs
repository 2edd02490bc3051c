//! A position's planes and activations, with a margin that spares every test for the edge.

use kifune_gomoku::Point;
use kifune_gomoku::patterns::Board;

use super::{FIRST_KERNEL, Lanes, Model, PLANES, planes};

const MARGIN: usize = FIRST_KERNEL / 2;
/// Of the margin and of dead points. Its weights are zero.
const NO_PLANE: u8 = PLANES as u8;

/// Squares go row by row.
pub struct Grid {
    pub stride: usize,
    /// The lanes of each square.
    pub blocks: usize,
    /// The square of each point.
    pub squares: Vec<usize>,
    pub planes: Vec<u8>,
    /// The last layer's activations, and room for the next one's. Both are zero in the margin.
    pub(super) cells: Vec<Lanes>,
    pub(super) spare: Vec<Lanes>,
}

impl Grid {
    pub fn new(model: &Model) -> Grid {
        let (stride, blocks) = (model.size.get() + 2 * MARGIN, model.white_bias.len());
        let square = |point: Point| (point.y() + MARGIN) * stride + point.x() + MARGIN;
        let cells = vec![Lanes::default(); stride * stride * blocks];
        Grid {
            stride,
            blocks,
            squares: model.size.points().map(square).collect(),
            planes: vec![NO_PLANE; stride * stride],
            spare: cells.clone(),
            cells,
        }
    }

    pub fn set_planes(&mut self, board: &Board) {
        for (&square, plane) in self.squares.iter().zip(planes(board)) {
            self.planes[square] = plane.map_or(NO_PLANE, |plane| plane as u8);
        }
    }

    #[inline]
    pub fn cell(&self, square: usize) -> &[f32] {
        bytemuck::cast_slice(&self.cells[square * self.blocks..][..self.blocks])
    }
}

//! A guess at the best moves: the board as an electric circuit from edge to edge, with a wire for
//! every connection. A cell that carries much current matters.

use super::bits::{Bits, Point};
use super::layout::Layout;
use super::links::Links;

/// Keeps the equations solvable where a pocket is cut off from both edges.
const LEAK: f32 = 1e-4;
// Conductances, where two empty cells that touch have 1.
const BRIDGE: f32 = 0.5;
const CELL_TO_GROUP: f32 = 2.0;
const GROUP_TO_GROUP: f32 = 4.0;
/// Each cell of a carrier adds this share to its wire's resistance.
const CARRIER_RESISTANCE: f32 = 0.1;
/// Rows are worked on in whole groups of so many numbers, which spills only into the unused triangle.
const GROUP: usize = 8;

#[derive(Default)]
pub struct Circuit {
    wires: Vec<(usize, usize, f32)>,
    /// The point of each unknown, and the reverse.
    points: Vec<Point>,
    unknowns: Vec<usize>,
    /// Kirchhoff's equations: the upper triangle, and the right-hand side as the last column.
    matrix: Vec<f32>,
    voltages: Vec<f32>,
}

impl Circuit {
    /// Adds to each point's score its share of the current.
    pub fn add_currents<const W: usize>(
        &mut self,
        layout: &Layout<W>,
        empty: Bits<W>,
        links: &Links<W>,
        scores: &mut [f32],
    ) {
        self.lay_wires(layout, empty, links);
        self.solve();
        let source = self.points.len() - 2;
        let current = |&(a, b, conductance): &(usize, usize, f32)| {
            conductance * (self.voltages[a] - self.voltages[b]).abs()
        };
        let total: f32 = self.wires.iter().filter(|w| w.1 == source).map(current).sum();
        for wire in &self.wires {
            let current = current(wire) / (total + LEAK);
            scores[self.points[wire.0]] += current;
            scores[self.points[wire.1]] += current;
        }
    }

    fn lay_wires<const W: usize>(&mut self, layout: &Layout<W>, empty: Bits<W>, links: &Links<W>) {
        // Groups have many wires. With them last, elimination leaves most of the matrix at zero.
        self.points.clear();
        self.points.extend(empty.iter().chain(links.groups.iter()));
        self.unknowns.resize(layout.points(), 0);
        (0..).zip(&self.points).for_each(|(unknown, &point)| self.unknowns[point] = unknown);
        self.wires.clear();
        let mut lay = |ends: [Point; 2], conductance: f32| {
            let [a, b] = ends.map(|end| self.unknowns[end]);
            self.wires.push((a.min(b), a.max(b), conductance));
        };
        for cell in empty.iter() {
            for step in layout.steps[cell].iter().filter(|s| s.end > cell) {
                if step.points.is_within(empty) {
                    let is_bridge = step.points != Bits::of(step.end);
                    lay([cell, step.end], if is_bridge { BRIDGE } else { 1.0 });
                }
            }
        }
        for pair in &links.pairs {
            if let Some(size) = pair.fulls.iter().map(|carrier| carrier.len()).min() {
                let has_cell = pair.ends.iter().any(|&end| empty.contains(end));
                let direct = if has_cell { CELL_TO_GROUP } else { GROUP_TO_GROUP };
                lay(pair.ends, direct / (1.0 + CARRIER_RESISTANCE * size as f32));
            }
        }
    }

    /// The last two points are the edges, held at 1 and 0.
    fn solve(&mut self) {
        let count = self.points.len() - 2;
        let width = (count + 1).next_multiple_of(GROUP);
        self.matrix.clear();
        self.matrix.resize(count * width, 0.0);
        for &(a, b, conductance) in &self.wires {
            self.matrix[a * width + a] += conductance;
            if b < count {
                self.matrix[b * width + b] += conductance;
                self.matrix[a * width + b] -= conductance;
            } else if b == count {
                self.matrix[a * width + count] += conductance;
            }
        }
        for pivot in 0..count {
            let (row, below) = self.matrix[pivot * width..].split_at_mut(width);
            row[pivot] = 1.0 / (row[pivot] + LEAK);
            for (next, other) in (pivot + 1..).zip(below.chunks_exact_mut(width)) {
                if row[next] != 0.0 {
                    let factor = row[next] * row[pivot];
                    let from = &row.as_chunks::<GROUP>().0[next / GROUP..];
                    for (xs, ys) in
                        other.as_chunks_mut::<GROUP>().0[next / GROUP..].iter_mut().zip(from)
                    {
                        *xs = std::array::from_fn(|lane| xs[lane] - factor * ys[lane]);
                    }
                }
            }
        }
        self.voltages.clear();
        self.voltages.resize(count + 2, 0.0);
        self.voltages[count] = 1.0;
        for (pivot, row) in self.matrix.chunks_exact(width).enumerate().rev() {
            let known = row[pivot + 1..count].iter().zip(&self.voltages[pivot + 1..]);
            let rest: f32 = known.map(|(factor, voltage)| factor * voltage).sum();
            self.voltages[pivot] = (row[count] - rest) * row[pivot];
        }
    }
}

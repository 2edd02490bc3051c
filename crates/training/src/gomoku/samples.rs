//! Turns games into the arrays that the line network learns from.

use std::collections::HashMap;
use std::sync::OnceLock;

use kifune_gomoku::patterns::{Board, LineId, LineShape, LineTable};
use kifune_gomoku::{Colour, Point, Rule, Size};
use kifune_gomoku_engine::network::features::{self, CLASS_PAIRS};

use super::labels::{Target, Targets};

/// An empty point that has a stone in one of its lines.
#[derive(Clone, Copy)]
struct Cell {
    lines: [LineId; 4],
    classes: u32,
    slots: [u8; 5],
    threats: u8,
}

/// One position.
pub struct Sample {
    rule: Rule,
    size: Size,
    mover: Colour,
    cells: Box<[Cell]>,
    /// The other empty points, which all look the same to the network.
    bare_points: u16,
    situation: [u8; 2],
    target: Target,
}

/// Arrays for some samples. Their cells follow each other, and each sample's last cell stands for
/// all of its bare points.
#[derive(Default)]
pub struct Batch {
    /// The features of each view of a line that occurs. A line's two views are neighbours.
    pub features: Vec<[i64; 5]>,
    /// The class pair of each view, after two for the lines without a stone.
    pub class_pairs: Vec<u8>,
    /// For each cell, the places of the mover's views in `class_pairs`. The opponent's view is that
    /// number with its lowest bit flipped.
    pub lines: Vec<[i32; 4]>,
    /// For each cell, its [packed classes](Board::packed_classes).
    pub classes: Vec<u32>,
    /// For each cell, its region and the board's four lines through it.
    pub slots: Vec<[u8; 5]>,
    /// For each cell, the index of its threat logit.
    pub threats: Vec<u8>,
    /// For each sample, how many cells it has.
    pub cell_counts: Vec<i64>,
    pub bare_points: Vec<f32>,
    pub situations: Vec<[i64; 2]>,
    /// A move's place counts from its sample's first cell.
    pub targets: Targets,
}

/// Numbers the lines of a batch as they are met.
#[derive(Default)]
struct Numbering {
    /// Black's view of each line of each rule.
    by_id: [Vec<i32>; Rule::ALL.len()],
    /// Outside renju, a line and its negative have the same two views.
    by_features: HashMap<[[usize; 5]; 2], i32>,
}

const UNSEEN: i32 = -1;

impl Sample {
    pub fn new(board: &mut Board, target: Target) -> Sample {
        let (rule, size) = (board.rule(), board.size());
        let is_bare = bare_lines(rule);
        let has_stone =
            |&point: &Point| board.lines(point).iter().any(|&id| !is_bare[usize::from(id)]);
        let mut cells = Vec::with_capacity(board.empty_points().len());
        for point in board.empty_points().iter().filter(has_stone) {
            cells.push(Cell {
                lines: board.lines(point),
                classes: board.packed_classes(point),
                slots: features::slots(size, point),
                threats: features::threat_pair(board, point) as u8,
            });
        }
        Sample {
            rule,
            size,
            mover: board.to_move(),
            bare_points: (board.empty_points().len() - cells.len()) as u16,
            cells: cells.as_slice().into(),
            situation: features::situation(board).map(|feature| feature as u8),
            target,
        }
    }
}

/// By line id. A byte a line stays in the cache, where the shapes would not.
fn bare_lines(rule: Rule) -> &'static [bool] {
    static TABLES: [OnceLock<Vec<bool>>; Rule::ALL.len()] = [const { OnceLock::new() }; _];
    let shapes = LineTable::of(rule).shapes();
    TABLES[rule as usize].get_or_init(|| shapes.iter().map(features::is_bare).collect())
}

impl Batch {
    pub fn new(samples: &[Sample]) -> Batch {
        let cells = samples.iter().map(|sample| sample.cells.len() + 1).sum();
        let mut batch = Batch {
            class_pairs: vec![CLASS_PAIRS as u8; 2],
            lines: Vec::with_capacity(cells),
            classes: Vec::with_capacity(cells),
            slots: Vec::with_capacity(cells),
            threats: Vec::with_capacity(cells),
            ..Batch::default()
        };
        let mut numbering = Numbering::default();
        for sample in samples {
            batch.add_cells(sample, &mut numbering);
            batch.cell_counts.push(sample.cells.len() as i64 + 1);
            batch.bare_points.push(sample.bare_points.into());
            batch.situations.push(sample.situation.map(i64::from));
            batch.targets.push(&sample.target, |point| {
                let slots = features::slots(sample.size, point);
                let place = sample.cells.iter().position(|cell| cell.slots == slots);
                place.unwrap_or(sample.cells.len())
            });
        }
        batch
    }

    fn add_cells(&mut self, sample: &Sample, numbering: &mut Numbering) {
        let shapes = LineTable::of(sample.rule).shapes();
        let numbers = &mut numbering.by_id[sample.rule as usize];
        numbers.resize(shapes.len(), UNSEEN);
        for cell in &sample.cells {
            let views = cell.lines.map(usize::from).map(|line| {
                if numbers[line] == UNSEEN {
                    numbers[line] =
                        self.number(&shapes[line], sample.rule, &mut numbering.by_features);
                }
                numbers[line] ^ sample.mover as i32
            });
            self.lines.push(views);
        }
        self.lines.push([0; 4]);
        self.classes.extend(sample.cells.iter().map(|cell| cell.classes).chain([0]));
        self.slots.extend(sample.cells.iter().map(|cell| cell.slots).chain([[0; 5]]));
        self.threats.extend(sample.cells.iter().map(|cell| cell.threats).chain([0]));
    }

    #[cold]
    fn number(
        &mut self,
        shape: &LineShape,
        rule: Rule,
        known: &mut HashMap<[[usize; 5]; 2], i32>,
    ) -> i32 {
        if features::is_bare(shape) {
            return 0;
        }
        let [black, white] = Colour::ALL.map(|viewer| {
            let mut view = features::line_features(shape, rule, viewer);
            view[..2].sort_unstable();
            view
        });
        if let Some(number) = known.get(&[white, black]) {
            return number ^ 1;
        }
        let number = self.class_pairs.len() as i32;
        known.insert([black, white], number);
        self.features.extend([black, white].map(|view| view.map(|feature| feature as i64)));
        self.class_pairs
            .extend(Colour::ALL.map(|viewer| features::class_pair(shape, viewer) as u8));
        number
    }
}

//! Turns games into the arrays that the trainer learns from.

use kifune_gomoku::patterns::{Board, LineId, LineTable, Threat};
use kifune_gomoku::{Colour, Outcome, Point, Position, Rule};

use super::shard::Game;
use crate::network::features;
use crate::tactics::wins::quick_win;

/// The policy target of a position whose move is not worth learning.
pub const NO_TARGET: i64 = -1;

/// How much of a position's value target comes from the later searches of its game. They see
/// further than its own search, and are less noisy than the result.
const HINDSIGHT: f32 = 0.8;
/// One game in this many is kept for validation.
const HELD_OUT_EVERY: u64 = 40;

/// An empty point that has a stone in one of its lines.
#[derive(Clone, Copy)]
struct Cell {
    lines: [LineId; 4],
    region: u8,
    threats: u8,
}

struct Sample {
    rule: Rule,
    mover: Colour,
    cells: Box<[Cell]>,
    /// The other empty points, which all look the same to the network.
    bare_points: u16,
    /// An index into `cells`, or just past them for a bare point.
    best: Option<u16>,
    situation: [u8; 2],
    win_rate: f32,
    outcome: Outcome,
}

#[derive(Default)]
pub struct Samples(Vec<Sample>);

/// Arrays for some samples, each padded to `width` cells. Row-major shapes are in brackets.
#[derive(Default)]
pub struct Batch {
    pub width: usize,
    /// `[views, 5]`: the features of each line that occurs, as Black and then as White sees it.
    pub features: Vec<i64>,
    /// `[samples, width, 4]`: two more than the place of the mover's view in `features`, or 0 for a
    /// line without a stone. The opponent's view is that number with its lowest bit flipped.
    pub lines: Vec<i32>,
    /// `[samples, width]`
    pub regions: Vec<u8>,
    /// `[samples, width]`: the index of each cell's threat logit.
    pub threats: Vec<i64>,
    /// `[samples, width]`: how many points each cell stands for. Padding stands for none.
    pub multiplicities: Vec<f32>,
    /// `[samples, 2]`
    pub situations: Vec<i64>,
    /// `[samples]`: the cell that the search chose, or [`NO_TARGET`].
    pub best: Vec<i64>,
    /// `[samples]`: the mover's win rate, by this search and the later ones.
    pub win_rates: Vec<f32>,
    /// `[samples]`: the game's result for the mover: 0, 0.5 or 1.
    pub results: Vec<f32>,
}

impl Samples {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the positions of `game` that a search would ask the network about.
    pub fn add_game(&mut self, game: &Game) {
        let mut board = Board::new(&Position::new(game.rule, game.size));
        game.opening.iter().for_each(|&point| board.make(point));
        for (&(best, score), win_rate) in game.moves.iter().zip(win_rates(game)) {
            if board.count(!board.to_move(), Threat::Five) == 0 && quick_win(&mut board).is_none() {
                // The longest resistance in a lost game is mostly idle fours.
                let best = (!score.is_loss()).then_some(best);
                self.0.push(Sample::new(&board, best, win_rate, game.outcome));
            }
            board.make(best);
        }
    }

    /// `None` if an index is out of range.
    pub fn batch(&self, indices: &[usize]) -> Option<Batch> {
        let samples: Vec<&Sample> =
            indices.iter().map(|&i| self.0.get(i)).collect::<Option<_>>()?;
        let width = samples.iter().map(|sample| sample.cells.len() + 1).max().unwrap_or(1);
        let slots = width * samples.len();
        let mut batch = Batch {
            width,
            lines: vec![0; 4 * slots],
            regions: vec![0; slots],
            threats: vec![0; slots],
            multiplicities: vec![0.0; slots],
            ..Batch::default()
        };
        let mut numberings: [Vec<i32>; Rule::ALL.len()] = Default::default();
        for (row, sample) in samples.into_iter().enumerate() {
            batch.add_cells(row * width, sample, &mut numberings[sample.rule as usize]);
            batch.situations.extend(sample.situation.map(i64::from));
            batch.best.push(sample.best.map_or(NO_TARGET, i64::from));
            batch.win_rates.push(sample.win_rate);
            batch.results.push(match sample.outcome {
                Outcome::Draw => 0.5,
                Outcome::Win(winner) => f32::from(winner == sample.mover),
            });
        }
        Some(batch)
    }
}

/// Whole games are held out, since the positions of one game share its result.
pub fn is_held_out(game: &Game) -> bool {
    game.seed % HELD_OUT_EVERY == HELD_OUT_EVERY - 1
}

fn win_rates(game: &Game) -> Vec<f32> {
    let mut rates: Vec<f32> = game.moves.iter().map(|(_, score)| score.win_rate() as f32).collect();
    for i in (1..rates.len()).rev() {
        if !game.moves[i - 1].1.is_proven() {
            rates[i - 1] += HINDSIGHT * (1.0 - rates[i] - rates[i - 1]);
        }
    }
    rates
}

impl Sample {
    fn new(board: &Board, best_point: Option<Point>, win_rate: f32, outcome: Outcome) -> Sample {
        let shapes = LineTable::of(board.rule()).shapes();
        let has_stone = |line: &LineId| !features::is_bare(&shapes[usize::from(*line)]);
        let (mut cells, mut best) = (Vec::new(), None);
        for point in board.empty_points().iter().filter(|&p| board.lines(p).iter().any(has_stone)) {
            best = best.or((Some(point) == best_point).then_some(cells.len()));
            cells.push(Cell {
                lines: board.lines(point),
                region: features::region(board.size(), point) as u8,
                threats: features::threat_pair(board, point) as u8,
            });
        }
        Sample {
            rule: board.rule(),
            mover: board.to_move(),
            bare_points: (board.empty_points().len() - cells.len()) as u16,
            best: best_point.map(|_| best.unwrap_or(cells.len()) as u16),
            cells: cells.into(),
            situation: features::situation(board).map(|feature| feature as u8),
            win_rate,
            outcome,
        }
    }
}

impl Batch {
    /// `numbering` holds Black's view of each line of the rule that the batch has met so far.
    fn add_cells(&mut self, first_slot: usize, sample: &Sample, numbering: &mut Vec<i32>) {
        const UNSEEN: i32 = -1;
        let shapes = LineTable::of(sample.rule).shapes();
        numbering.resize(shapes.len(), UNSEEN);
        for (slot, cell) in (first_slot..).zip(&sample.cells) {
            for (view, line) in self.lines[4 * slot..].iter_mut().zip(cell.lines.map(usize::from)) {
                if numbering[line] == UNSEEN {
                    numbering[line] = 0;
                    if !features::is_bare(&shapes[line]) {
                        numbering[line] = 2 + self.features.len() as i32 / 5;
                        let views = Colour::ALL
                            .map(|c| features::line_features(&shapes[line], sample.rule, c));
                        self.features.extend(views.as_flattened().iter().map(|&f| f as i64));
                    }
                }
                *view = numbering[line] | (sample.mover as i32 & i32::from(numbering[line] != 0));
            }
            self.regions[slot] = cell.region;
            self.threats[slot] = cell.threats.into();
            self.multiplicities[slot] = 1.0;
        }
        self.multiplicities[first_slot + sample.cells.len()] = sample.bare_points.into();
    }
}

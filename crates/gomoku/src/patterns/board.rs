use arrayvec::ArrayVec;
use fearless_simd::{Level, Simd, dispatch};

use super::cells::{Cell, Cells};
use super::line::MAX_REACH;
use super::summary::{LEAST_COUNTED, Summary, may_be_counted, may_change_counts};
use super::threat::{ThreatTable, unpack};
use super::{Class, LineId, LineTable, Threat};
use crate::point::DIRECTIONS;
use crate::{ByColour, Colour, Point, PointSet, Position, Rule, Size};

/// Neighbour masks give each direction this many bits, with the point itself at `MAX_REACH`.
const LANE: usize = 16;
const MOST_CHANGES: usize = 4 * 2 * MAX_REACH;
/// The steps along a line to the points that can share a five with a point.
pub const AROUND: [i32; 8] = [-4, -3, -2, -1, 1, 2, 3, 4];

/// An empty point with one line altered by a move.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub point: Point,
    pub lines_before: [LineId; 4],
    /// Which of the lines `added` replaces.
    pub direction: usize,
    pub added: LineId,
}

/// What it takes to undo one move.
#[derive(Clone)]
struct Step {
    summary: Summary,
    point: Point,
    changed: usize,
    cells: [Cell; MOST_CHANGES],
    /// For each cell, the direction of the line that changed, and the new line.
    swaps: [(u8, LineId); MOST_CHANGES],
}

/// How a stone alters the neighbour that one bit of a neighbour mask stands for.
#[derive(Clone, Copy, Default)]
struct Neighbour {
    /// Keeps the classes of the other three directions.
    other_classes: u32,
    key_step: u16,
    index_step: i8,
    direction: u8,
}

/// A board that knows what a stone of either colour would make on every empty point.
///
/// It is built for speed and trusts its caller: it plays any empty point, and does not notice
/// that a game has ended. Questions about a point that is not empty get meaningless answers.
#[derive(Clone)]
pub struct Board {
    rule: Rule,
    size: Size,
    to_move: Colour,
    table: &'static LineTable,
    threat_tables: ByColour<&'static ThreatTable>,
    /// By the colour of the stone.
    neighbours: ByColour<[Neighbour; 4 * LANE]>,
    cells: Box<Cells>,
    /// For each direction and line, its empty points as bits, from bit `MAX_REACH` up.
    gaps: [[u32; 64]; 4],
    /// For each point, the neighbours that its lines reach, as a neighbour mask.
    in_reach: Box<[u64; Point::SLOTS]>,
    empty: PointSet,
    first_stones: ByColour<PointSet>,
    summary: Summary,
    steps: Vec<Step>,
    ply: usize,
    /// Wider instructions copy a cell in one step.
    level: Level,
}

impl Board {
    pub fn new(position: &Position) -> Board {
        let mut board = Board::blank(position.rule(), position.size(), position.dead_points());
        for (point, colour) in position.stones() {
            board.toggle_empty(point);
            board.first_stones[colour].insert(point);
            board.summary.hash ^= stone_hash(point, colour);
        }
        // Unlike `make`, this looks each line up once, when all of its stones are in its key.
        for colour in Colour::ALL {
            board.first_stones[colour].iter().for_each(|point| board.add_to_keys(point, colour));
        }
        for point in board.empty.iter() {
            let cell = Cell::new(board.table, board.cells[point].keys, point);
            board.cells[point] = cell;
            if may_be_counted(cell.classes) {
                let threats = ByColour::from_fn(|colour| board.threat(point, colour));
                board.summary.replace(point, ByColour::new(Threat::None, Threat::None), threats);
            }
        }
        board.to_move = position.to_move();
        board
    }

    fn add_to_keys(&mut self, point: Point, stone: Colour) {
        let mut around = self.empty_neighbours(point);
        while around != 0 {
            let neighbour = self.neighbours[stone][around.trailing_zeros() as usize];
            around &= around - 1;
            let cell = &mut self.cells[shifted(point, neighbour.index_step)];
            cell.keys[usize::from(neighbour.direction) % 4] += u32::from(neighbour.key_step);
        }
    }

    /// Of its cells, only the keys are right.
    fn blank(rule: Rule, size: Size, dead: PointSet) -> Board {
        let table = LineTable::of(rule);
        let threat_tables = ByColour::from_fn(|colour| Threat::table(rule.restricts(colour)));
        let neighbours =
            ByColour::from_fn(|c| std::array::from_fn(|bit| Neighbour::new(table, c, bit)));
        let mut in_reach = Box::new([0; Point::SLOTS]);
        let outside = Cell::new(table, [table.empty_key(0, 0); 4], Point::from_index(0));
        let mut cells = Box::new(Cells::filled(outside));
        for point in size.points() {
            let rooms = rooms(point, table.reach(), size, &dead);
            for (direction, [behind, ahead]) in rooms.into_iter().enumerate() {
                let lane = ((1 << (behind + 1 + ahead)) - 1) << (MAX_REACH - behind);
                in_reach[point.index()] |= (lane ^ 1 << MAX_REACH) << (direction * LANE);
            }
            cells[point].keys = rooms.map(|[behind, ahead]| table.empty_key(behind, ahead));
        }
        let mut board = Board {
            rule,
            size,
            to_move: Colour::Black,
            table,
            threat_tables,
            neighbours,
            cells,
            gaps: [[0; 64]; 4],
            in_reach,
            empty: PointSet::EMPTY,
            first_stones: ByColour::default(),
            summary: Summary::default(),
            steps: Vec::new(),
            ply: 0,
            level: Level::new(),
        };
        board.summary.hash = mix(((rule as u64 + 1) << 32) + size.get() as u64);
        for point in size.points() {
            if dead.contains(point) {
                board.summary.hash ^= mix(!(point.index() as u64));
            } else {
                board.toggle_empty(point);
            }
        }
        board
    }

    #[inline]
    pub fn rule(&self) -> Rule {
        self.rule
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    /// Moves made since [`Board::new`].
    #[inline]
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// Covers the stones, the side to move, the rule and the size.
    #[inline]
    pub fn hash(&self) -> u64 {
        self.summary.hash ^ (self.to_move as u64).wrapping_neg()
    }

    /// The hash that a move on `point` would lead to.
    #[inline]
    pub fn hash_after(&self, point: Point) -> u64 {
        !self.hash() ^ stone_hash(point, self.to_move)
    }

    #[inline]
    pub fn empty_points(&self) -> &PointSet {
        &self.empty
    }

    /// The stones of the position that the board was made from.
    pub fn first_stones(&self, colour: Colour) -> PointSet {
        self.first_stones[colour]
    }

    #[inline]
    pub fn threat(&self, point: Point, colour: Colour) -> Threat {
        self.threat_tables[colour][usize::from(half(self.cells[point].classes, colour))]
    }

    /// The class along the row, the column and the two diagonals.
    #[inline]
    pub fn classes(&self, point: Point, colour: Colour) -> [Class; 4] {
        unpack(half(self.cells[point].classes, colour))
    }

    /// The mover's four classes and then the opponent's, four bits each from the lowest.
    #[inline(always)]
    pub fn packed_classes(&self, point: Point) -> u32 {
        self.cells[point].classes.rotate_left(16 * self.to_move as u32)
    }

    /// For each direction, the packed classes of the points [`AROUND`] `point`, or 0 where a point
    /// is not empty or cannot be reached.
    // Inlined into AVX-512 code, the loads become gathers, which are slower.
    #[inline(never)]
    pub fn classes_around(&self, point: Point) -> [[u32; AROUND.len()]; 4] {
        // Written out, so that each is compiled for its direction.
        [
            self.classes_along(point, 0),
            self.classes_along(point, 1),
            self.classes_along(point, 2),
            self.classes_along(point, 3),
        ]
    }

    #[inline(always)]
    fn classes_along(&self, point: Point, direction: usize) -> [u32; AROUND.len()] {
        let ((dx, dy), empty) = (DIRECTIONS[direction], self.empty_in_line(point, direction));
        let mut line = [0; AROUND.len()];
        for (classes, offset) in line.iter_mut().zip(AROUND) {
            let found = self.cells.beside(point, offset * Point::index_step(dx, dy)).classes;
            let is_empty = empty & 1 << (MAX_REACH as i32 + offset) != 0;
            *classes = found & u32::from(is_empty).wrapping_neg();
        }
        for classes in &mut line {
            *classes = classes.rotate_left(16 * self.to_move as u32);
        }
        line
    }

    #[inline]
    pub fn lines(&self, point: Point) -> [LineId; 4] {
        self.cells[point].lines
    }

    /// How many points hold `threat`, which must be `DoubleThree` or stronger.
    #[inline]
    pub fn count(&self, colour: Colour, threat: Threat) -> usize {
        debug_assert!(threat >= LEAST_COUNTED);
        usize::from(self.summary.counts[colour][threat as usize])
    }

    /// The points where `colour` would make a four or a five.
    #[inline]
    pub fn forcing_points(&self, colour: Colour) -> PointSet {
        self.summary.forcing[colour]
    }

    /// The move that led from `ply` to the next.
    #[inline]
    pub fn move_at(&self, ply: usize) -> Point {
        self.steps[..self.ply][ply].point
    }

    /// What the stone of `colour` that was played at `ply` made.
    #[inline]
    pub fn threat_made(&self, ply: usize, colour: Colour) -> Threat {
        // A cell is frozen under its stone.
        self.threat(self.move_at(ply), colour)
    }

    /// What the move at `ply` did to the points around it.
    #[inline]
    pub fn changes(&self, ply: usize) -> impl Iterator<Item = Change> {
        let step = &self.steps[..self.ply][ply];
        step.cells[..step.changed].iter().zip(&step.swaps).map(|(cell, &(direction, added))| {
            Change {
                point: cell.point,
                lines_before: cell.lines,
                direction: direction.into(),
                added,
            }
        })
    }

    /// Puts a stone of the side to move on the empty `point`.
    pub fn make(&mut self, point: Point) {
        dispatch!(self.level, simd => self.make_with(simd, point));
    }

    #[inline(always)]
    fn make_with<S: Simd>(&mut self, simd: S, point: Point) {
        debug_assert!(self.empty.contains(point));
        let (colour, own) = (self.to_move, self.cells[point]);
        let mut around = self.empty_neighbours(point);
        self.toggle_empty(point);
        if self.ply == self.steps.len() {
            self.add_step();
        }
        let (step, summary) = (&mut self.steps[self.ply], &mut self.summary);
        (step.summary, step.point) = (*summary, point);
        summary.hash ^= stone_hash(point, colour);
        let tables = self.threat_tables;
        let threats = |classes| ByColour::from_fn(|c| tables[c][usize::from(half(classes, c))]);
        summary.replace(point, threats(own.classes), ByColour::new(Threat::None, Threat::None));
        let (neighbours, lines) = (&self.neighbours[colour], self.table.lines());
        let changed = (around.count_ones() as usize).min(MOST_CHANGES);
        let (mut before, mut after) = ([0; MOST_CHANGES], [0; MOST_CHANGES]);
        let cells = &mut *self.cells;
        for i in 0..changed {
            let neighbour = &neighbours[around.trailing_zeros() as usize % (4 * LANE)];
            around &= around - 1;
            let direction = usize::from(neighbour.direction) % 4;
            let cell = &mut cells[shifted(point, neighbour.index_step)];
            // Every read comes before the first write: reading back a part-written cell stalls.
            step.cells[i] = *cell;
            let key = cell.keys[direction] + u32::from(neighbour.key_step);
            let line = lines[key as usize];
            let gained =
                line.classes[Colour::Black] as u32 | (line.classes[Colour::White] as u32) << 16;
            before[i] = cell.classes;
            after[i] = cell.classes & neighbour.other_classes | gained << (4 * direction);
            step.swaps[i] = (direction as u8, line.id);
            (cell.keys[direction], cell.lines[direction], cell.classes) = (key, line.id, after[i]);
        }
        // Few cells matter here, and a branch for each in the loop above would be mispredicted.
        let mut recount = may_change_counts(simd, &before, &after);
        while recount != 0 {
            let i = recount.trailing_zeros() as usize;
            recount &= recount - 1;
            summary.replace(step.cells[i].point, threats(before[i]), threats(after[i]));
        }
        step.changed = changed;
        self.ply += 1;
        self.to_move = !colour;
    }

    /// Takes back the last [`Board::make`].
    pub fn undo(&mut self) {
        self.ply -= 1;
        self.to_move = !self.to_move;
        let step = &self.steps[self.ply];
        let cells = &mut *self.cells;
        dispatch!(self.level, _ => {
            for cell in &step.cells[..step.changed] {
                cells[cell.point] = *cell;
            }
            self.summary = step.summary;
        });
        self.toggle_empty(step.point);
    }

    /// Hands the turn over. A second pass takes it back, and must come before any earlier move is
    /// undone.
    #[inline]
    pub fn pass(&mut self) {
        self.to_move = !self.to_move;
    }

    /// Looks at the board as it would be with a stone of either colour on the empty `point`.
    pub fn with_stone<T>(
        &mut self,
        point: Point,
        colour: Colour,
        inspect: impl FnOnce(&mut Board) -> T,
    ) -> T {
        let mover = std::mem::replace(&mut self.to_move, colour);
        self.make(point);
        let found = inspect(self);
        self.undo();
        self.to_move = mover;
        found
    }

    /// The empty points of one line through `point` where a stone of colour `stone` would change
    /// `colour`'s class at `point` to one that `wanted` accepts.
    #[inline]
    pub fn points_that_make(
        &self,
        (point, direction): (Point, usize),
        stone: Colour,
        colour: Colour,
        wanted: impl Fn(Class) -> bool,
    ) -> ArrayVec<Point, { 2 * MAX_REACH }> {
        let key = self.cells[point].keys[direction];
        let mut around = self.empty_in_line(point, direction);
        let mut found = ArrayVec::new();
        while around != 0 {
            let neighbour =
                self.neighbours[stone][direction * LANE + around.trailing_zeros() as usize];
            let offset = around.trailing_zeros() as i32 - MAX_REACH as i32;
            around &= around - 1;
            if wanted(self.table.line(key + self.table.key_step(offset, stone)).classes[colour]) {
                found.push(shifted(point, neighbour.index_step));
            }
        }
        found
    }

    /// Whether Black may not play the empty `point`, whoever is to move.
    #[inline]
    pub fn is_forbidden(&mut self, point: Point) -> bool {
        match self.threat(point, Colour::Black) {
            Threat::Foul => true,
            Threat::SuspectThree | Threat::SuspectFour => self.makes_two_real_threes(point),
            _ => false,
        }
    }

    fn makes_two_real_threes(&mut self, point: Point) -> bool {
        let black = Colour::Black;
        let classes = self.classes(point, black);
        let extensions: ArrayVec<_, 4> = (0..4)
            .filter(|&direction| classes[direction] == Class::OpenThree)
            .map(|d| self.points_that_make((point, d), black, black, |c| c == Class::OpenFour))
            .collect();
        self.with_stone(point, black, |board| {
            let mut is_playable =
                |p| board.threat(p, black) != Threat::Five && !board.is_forbidden(p);
            let threes = extensions.iter().filter(|points| points.iter().any(|&p| is_playable(p)));
            threes.take(2).count() == 2
        })
    }

    #[cold]
    fn add_step(&mut self) {
        let cell = self.cells[Point::from_index(0)];
        self.steps.push(Step {
            summary: self.summary,
            point: cell.point,
            changed: 0,
            cells: [cell; MOST_CHANGES],
            swaps: [(0, 0); MOST_CHANGES],
        });
    }

    #[inline]
    fn empty_in_line(&self, point: Point, direction: usize) -> u32 {
        let (line, place) = line_places(point)[direction];
        let window = (self.in_reach[point.index()] >> (direction * LANE)) as u16;
        self.gaps[direction][line] >> place & u32::from(window)
    }

    #[inline]
    fn empty_neighbours(&self, point: Point) -> u64 {
        (0..4).fold(0, |mask, d| mask | u64::from(self.empty_in_line(point, d)) << (d * LANE))
    }

    #[inline]
    fn toggle_empty(&mut self, point: Point) {
        for (gaps, (line, place)) in self.gaps.iter_mut().zip(line_places(point)) {
            gaps[line] ^= 1 << (place + MAX_REACH);
        }
        self.empty.set(point, !self.empty.contains(point));
    }
}

impl Neighbour {
    fn new(table: &LineTable, stone: Colour, bit: usize) -> Neighbour {
        let (direction, offset) = (bit / LANE, (bit % LANE) as i32 - MAX_REACH as i32);
        if offset == 0 || offset.unsigned_abs() as usize > table.reach() {
            return Neighbour::default();
        }
        let (dx, dy) = DIRECTIONS[direction];
        Neighbour {
            other_classes: !(0x000f_000f << (4 * direction)),
            key_step: u16::try_from(table.key_step(-offset, stone)).expect("at most 162 * 364"),
            index_step: i8::try_from(offset * Point::index_step(dx, dy)).expect("at most 5 * 23"),
            direction: direction as u8,
        }
    }
}

#[inline(always)]
fn half(classes: u32, colour: Colour) -> u16 {
    (classes >> (16 * colour as u32)) as u16
}

/// For each direction, how many squares behind and ahead of `point` can hold a stone.
fn rooms(point: Point, reach: usize, size: Size, dead: &PointSet) -> [[usize; 2]; 4] {
    let has_dead = !dead.is_empty();
    let room = |dx: i32, dy: i32| {
        let to_edge = |step: i32, place: usize| match step {
            0 => reach,
            1 => size.get() - 1 - place,
            _ => place,
        };
        let room = reach.min(to_edge(dx, point.x())).min(to_edge(dy, point.y()));
        if !has_dead {
            return room;
        }
        let squares = (1..=room as i32).map_while(|n| size.offset(point, n * dx, n * dy));
        squares.take_while(|&square| !dead.contains(square)).count()
    };
    DIRECTIONS.map(|(dx, dy)| [room(-dx, -dy), room(dx, dy)])
}

/// For each direction, the number of the line through `point` and the point's place along it.
#[inline]
fn line_places(point: Point) -> [(usize, usize); 4] {
    let (x, y) = (point.x(), point.y());
    [(y, x), (x, y), (x + 31 - y, x), (x + y, x)]
}

#[inline]
fn shifted(point: Point, index_step: i8) -> Point {
    Point::from_index(point.index().wrapping_add_signed(index_step as isize))
}

#[inline]
fn stone_hash(point: Point, colour: Colour) -> u64 {
    mix((2 * point.index() + colour as usize + 1) as u64)
}

/// SplitMix64's output function: as cheap as a table look-up, with no table to keep in cache.
#[inline]
fn mix(seed: u64) -> u64 {
    let mut z = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

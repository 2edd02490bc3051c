//! The plain twin of all knowledge and of the solver: trying every move.

use std::collections::HashMap;
use std::sync::LazyLock;

use kifune_core::{ByColour, Colour};
use kifune_hex::{Cell, Move, Position, Setup, Size, assess};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// A game on a few open cells, in which one colour tries to join two sets of cells.
pub struct Brute {
    joiner: Colour,
    open: Vec<Cell>,
    stones: Vec<Cell>,
    /// A chain must hold a cell of each.
    ends: [Vec<Cell>; 2],
    joined: HashMap<u32, bool>,
    known: HashMap<(u32, u32, Colour), bool>,
}

pub fn empty_cells(position: &Position) -> Vec<Cell> {
    position.size().cells().filter(|&cell| position.stone(cell).is_none()).collect()
}

/// The cells along the colour's first or second edge.
pub fn side(size: Size, colour: Colour, is_second: bool) -> Vec<Cell> {
    let is_on_it = |cell: &Cell| match colour {
        Colour::Black => cell.row() == usize::from(is_second) * (size.height() - 1),
        Colour::White => cell.column() == usize::from(is_second) * (size.width() - 1),
    };
    size.cells().filter(is_on_it).collect()
}

impl Brute {
    /// The game itself.
    pub fn new(position: &Position) -> Brute {
        Brute::within(position, Colour::Black, empty_cells(position))
    }

    /// The game with every empty cell outside `open` given to the joiner's opponent.
    pub fn within(position: &Position, joiner: Colour, open: Vec<Cell>) -> Brute {
        let ends = [false, true].map(|is_second| side(position.size(), joiner, is_second));
        Brute::joining(position, joiner, open, ends)
    }

    pub fn joining(
        position: &Position,
        joiner: Colour,
        open: Vec<Cell>,
        ends: [Vec<Cell>; 2],
    ) -> Brute {
        assert!(open.iter().all(|&cell| position.stone(cell).is_none()));
        let stones = position.stones(joiner).collect();
        Brute { joiner, open, stones, ends, joined: HashMap::new(), known: HashMap::new() }
    }

    /// The winner, once some of the open cells have been given away.
    pub fn winner(&mut self, given: &[(Colour, Cell)], mover: Colour) -> Colour {
        let mut taken = ByColour::new(0, 0);
        for &(colour, cell) in given {
            taken[colour] |= 1 << self.open.iter().position(|&open| open == cell).unwrap();
        }
        let joiner = self.joiner;
        if self.joiner_wins(taken[joiner], taken[!joiner], mover) { joiner } else { !joiner }
    }

    pub fn wins_with(&mut self, mover: Colour, cell: Cell) -> bool {
        self.winner(&[(mover, cell)], !mover) == mover
    }

    fn joiner_wins(&mut self, own: u32, other: u32, mover: Colour) -> bool {
        let free = ((1 << self.open.len()) - 1) & !own & !other;
        if self.is_joined(own) || !self.is_joined(own | free) {
            return self.is_joined(own);
        }
        if let Some(&wins) = self.known.get(&(own, other, mover)) {
            return wins;
        }
        let mut moves = (0..self.open.len()).map(|index| 1 << index).filter(|bit| free & bit != 0);
        let wins = if mover == self.joiner {
            moves.any(|bit| self.joiner_wins(own | bit, other, !mover))
        } else {
            moves.all(|bit| self.joiner_wins(own, other | bit, !mover))
        };
        self.known.insert((own, other, mover), wins);
        wins
    }

    fn is_joined(&mut self, own: u32) -> bool {
        *self.joined.entry(own).or_insert_with(|| {
            let mut unseen = [[false; Size::MAX + 2]; Size::MAX + 2];
            let taken = self.open.iter().enumerate().filter(|(index, _)| own >> index & 1 != 0);
            for cell in taken.map(|(_, cell)| cell).chain(&self.stones) {
                unseen[cell.row() + 1][cell.column() + 1] = true;
            }
            let place = |cell: &Cell| (cell.row() + 1, cell.column() + 1);
            let goal: Vec<_> =
                self.ends[1].iter().map(place).filter(|&(y, x)| unseen[y][x]).collect();
            let mut stack: Vec<_> = self.ends[0].iter().map(place).collect();
            while let Some((y, x)) = stack.pop() {
                if std::mem::take(&mut unseen[y][x]) {
                    stack.extend([(y - 1, x), (y - 1, x + 1), (y, x - 1)]);
                    stack.extend([(y, x + 1), (y + 1, x - 1), (y + 1, x)]);
                }
            }
            goal.iter().any(|&(y, x)| !unseen[y][x])
        })
    }
}

/// Every colouring of 3x3 with either side to move, and seeded positions of all boards up to 4x4
/// and late ones of larger boards. No game is over.
pub fn positions() -> impl Iterator<Item = Position> {
    let small = (0..2 * 3usize.pow(9)).map(|code| {
        let (size, mut stones) = (Size::square(3).unwrap(), ByColour::<Vec<Cell>>::default());
        for (cell, place) in size.cells().zip(0..) {
            if let Some(&colour) = Colour::ALL.get(code / 2 / 3usize.pow(place) % 3) {
                stones[colour].push(cell);
            }
        }
        let setup = Setup { size, stones, to_move: Colour::ALL[code % 2], swap_rule: false };
        Position::from_setup(&setup).unwrap()
    });
    let mut random = Pcg64Mcg::seed_from_u64(1);
    let larger = (0..1500).map(move |index| {
        let sides = [2..=4, 4..=4, 4..=4, 5..=6, 5..=8, 8..=13][index % 6].clone();
        let [width, height] = [(); 2].map(|()| random.random_range(sides.clone()));
        let empty = if index == 1 { 16 } else { random.random_range(6..=11) };
        late_position(Size::new(width, height).unwrap(), empty, &mut random)
    });
    small.filter(|position| position.winner().is_none()).chain(larger).chain(CLOSE.iter().cloned())
}

/// Random positions are nearly all decided without search. These are not.
static CLOSE: LazyLock<Vec<Position>> = LazyLock::new(|| {
    let mut random = Pcg64Mcg::seed_from_u64(4);
    let close = (0..150).map(|index| close_position(5 + index % 2, 11, &mut random));
    close.filter(|position| empty_cells(position).len() <= 13).collect()
});

/// Adds stones of either colour for as long as knowledge cannot name the winner, down to `empty`
/// cells.
pub fn close_position(side: usize, empty: usize, random: &mut Pcg64Mcg) -> Position {
    let mut position = Position::new(Size::square(side).unwrap(), false);
    let mut cells = empty_cells(&position);
    cells.shuffle(random);
    let mover = Colour::ALL[random.random_range(0..2)];
    for cell in cells.repeat(3) {
        let mut next = position.clone();
        next.set_to_move(Colour::ALL[random.random_range(0..2)]);
        if empty_cells(&next).len() > empty && next.play(Move::Place(cell)).is_ok() {
            next.set_to_move(mover);
            if assess(&next).winner.is_none() {
                position = next;
            }
        }
    }
    position
}

/// Random stones around `empty` cells, recoloured until neither side has won and, if that can be
/// had, neither wins in one move.
fn late_position(size: Size, empty: usize, random: &mut Pcg64Mcg) -> Position {
    let mut cells: Vec<Cell> = size.cells().collect();
    for attempt in 0.. {
        cells.shuffle(random);
        let mut stones = ByColour::<Vec<Cell>>::default();
        for &cell in cells.iter().skip(empty) {
            stones[Colour::ALL[random.random_range(0..2)]].push(cell);
        }
        let to_move = Colour::ALL[random.random_range(0..2)];
        let position =
            Position::from_setup(&Setup { size, stones, to_move, swap_rule: false }).unwrap();
        if position.winner().is_none() && (attempt >= 50 || !has_winning_cell(&position)) {
            return position;
        }
    }
    unreachable!()
}

fn has_winning_cell(position: &Position) -> bool {
    let wins = |colour, cell| {
        let mut next = position.clone();
        next.set_to_move(colour);
        next.play(Move::Place(cell)).is_ok() && next.winner().is_some()
    };
    empty_cells(position).into_iter().any(|cell| Colour::ALL.into_iter().any(|c| wins(c, cell)))
}

//! What a stone would make along one line.
//!
//! The squares on each side of an empty point have a dense code: base 3 from the nearest square
//! out, plus an offset for the distance to the edge. Adding a stone therefore adds a constant.

use std::collections::HashMap;
use std::sync::OnceLock;

use crate::{ByColour, Colour, Rule};

/// The furthest that any rule looks along a line.
pub(super) const MAX_REACH: usize = 5;

/// What a stone on an empty point would make along one line, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    /// No five through the point is possible.
    Dead,
    ClosedOne,
    OpenOne,
    ClosedTwo,
    OpenTwo,
    ClosedThree,
    /// One move from an open four.
    OpenThree,
    /// One move from a five.
    Four,
    /// A four that no single stone stops.
    OpenFour,
    /// An overline or two fours in one line, for Black in renju.
    Foul,
    Five,
}

impl Class {
    pub const ALL: [Class; 11] = [
        Class::Dead,
        Class::ClosedOne,
        Class::OpenOne,
        Class::ClosedTwo,
        Class::OpenTwo,
        Class::ClosedThree,
        Class::OpenThree,
        Class::Four,
        Class::OpenFour,
        Class::Foul,
        Class::Five,
    ];

    /// The class of a line that is one stone short of this one.
    fn one_short(self) -> Class {
        match self {
            Class::Five => Class::Four,
            Class::OpenFour => Class::OpenThree,
            Class::Four => Class::ClosedThree,
            Class::OpenThree => Class::OpenTwo,
            Class::ClosedThree => Class::ClosedTwo,
            Class::OpenTwo => Class::OpenOne,
            Class::ClosedTwo => Class::ClosedOne,
            Class::Dead | Class::ClosedOne | Class::OpenOne | Class::Foul => Class::Dead,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Square {
    Empty,
    Stone(Colour),
    Edge,
}

/// A line as an evaluator sees it. A line and its mirror image share one shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineShape {
    /// The four squares on each side, nearest first.
    pub sides: [[Square; 4]; 2],
    /// Exact under the rule, even where that depends on a fifth square.
    pub classes: ByColour<Class>,
}

/// An index into [`LineTable::shapes`].
pub type LineId = u16;

#[derive(Clone, Copy)]
#[repr(align(4))]
pub(super) struct Line {
    pub id: LineId,
    pub classes: ByColour<Class>,
}

type Side = [Square; MAX_REACH];

/// Every possible line under one rule.
pub struct LineTable {
    rule: Rule,
    reach: usize,
    sides: Vec<Side>,
    lines: Vec<Line>,
    shapes: Vec<LineShape>,
}

impl LineTable {
    /// Built on first use, in some milliseconds.
    pub fn of(rule: Rule) -> &'static LineTable {
        static TABLES: [OnceLock<LineTable>; Rule::ALL.len()] = [const { OnceLock::new() }; _];
        TABLES[rule as usize].get_or_init(|| LineTable::build(rule))
    }

    pub fn shapes(&self) -> &[LineShape] {
        &self.shapes
    }

    #[inline]
    pub(super) fn reach(&self) -> usize {
        self.reach
    }

    #[inline]
    pub(super) fn line(&self, key: u32) -> Line {
        self.lines[key as usize]
    }

    #[inline]
    pub(super) fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The key of an empty line with this many squares behind and ahead of the point.
    #[inline]
    pub(super) fn empty_key(&self, behind: usize, ahead: usize) -> u32 {
        (first_code(behind) * self.sides.len() + first_code(ahead)) as u32
    }

    /// What a stone `offset` squares ahead of the point adds to the key.
    #[inline]
    pub(super) fn key_step(&self, offset: i32, colour: Colour) -> u32 {
        const POWERS: [u32; MAX_REACH] = [1, 3, 9, 27, 81];
        let side = if offset < 0 { self.sides.len() as u32 } else { 1 };
        (colour as u32 + 1) * POWERS[offset.unsigned_abs() as usize - 1] * side
    }

    fn build(rule: Rule) -> LineTable {
        // Only a rule that cares what lies past a five's ends needs the fifth square.
        let reach = if rule == Rule::Freestyle { 4 } else { MAX_REACH };
        let sides: Vec<Side> = (0..=reach)
            .flat_map(|room| (0..3usize.pow(room as u32)).map(move |code| decode_side(room, code)))
            .collect();
        let dead = Line { id: 0, classes: ByColour::new(Class::Dead, Class::Dead) };
        let lines = vec![dead; sides.len() * sides.len()];
        let mut table = LineTable { rule, reach, sides, lines, shapes: Vec::new() };
        table.classify_lines();
        table.number_shapes();
        table
    }

    fn classify_lines(&mut self) {
        let width = self.sides.len();
        let gaps: Vec<Vec<i32>> = (self.sides.iter())
            .map(|side| (1..).zip(side).filter(|(_, s)| **s == Square::Empty).map(|(d, _)| d))
            .map(Iterator::collect)
            .collect();
        // A stone raises the key, so going downwards finds every fuller line already done.
        for behind in (0..width).rev() {
            for ahead in (0..width).rev() {
                let mirror = ahead * width + behind;
                let offsets = gaps[behind].iter().map(|d| -d).chain(gaps[ahead].iter().copied());
                self.lines[behind * width + ahead].classes = if ahead > behind {
                    self.lines[mirror].classes
                } else {
                    ByColour::from_fn(|c| self.classify([behind, ahead], offsets.clone(), c))
                };
            }
        }
    }

    fn classify(
        &self,
        codes: [usize; 2],
        mut gaps: impl Iterator<Item = i32> + Clone,
        colour: Colour,
    ) -> Class {
        let sides = codes.map(|code| &self.sides[code]);
        let runs = sides.map(|s| s.iter().take_while(|&&s| s == Square::Stone(colour)).count());
        let length = 1 + runs[0] + runs[1];
        let enclosed = (0..2).all(|i| sides[i].get(runs[i]) == Some(&Square::Stone(!colour)));
        if self.rule.row_wins(colour, length, enclosed) {
            return Class::Five;
        }
        let restricted = self.rule.restricts(colour);
        if length > 5 {
            return if restricted { Class::Foul } else { Class::Dead };
        }
        let key = (codes[0] * self.sides.len() + codes[1]) as u32;
        let after = |gap, stone| self.line(key + self.key_step(gap, stone)).classes[colour];
        let best = gaps.clone().map(|gap| after(gap, colour).one_short()).max();
        let class = best.unwrap_or(Class::Dead);
        if class != Class::Four || gaps.any(|gap| after(gap, !colour) < Class::Four) {
            class
        } else if restricted && length != 4 {
            Class::Foul
        } else {
            Class::OpenFour
        }
    }

    fn number_shapes(&mut self) {
        let mut near_codes = HashMap::new();
        let near: Vec<([Square; 4], usize)> = (self.sides.iter())
            .map(|&[a, b, c, d, _]| {
                let next = near_codes.len();
                ([a, b, c, d], *near_codes.entry([a, b, c, d]).or_insert(next))
            })
            .collect();
        let mut variants = vec![Vec::<LineId>::new(); near_codes.len() * near_codes.len()];
        for (key, line) in self.lines.iter_mut().enumerate() {
            let mut pair = [near[key / near.len()], near[key % near.len()]];
            pair.sort_by_key(|side| side.1);
            let ids = &mut variants[pair[0].1 * near_codes.len() + pair[1].1];
            let known = ids.iter().find(|&&id| self.shapes[id as usize].classes == line.classes);
            line.id = known.copied().unwrap_or_else(|| {
                let id = LineId::try_from(self.shapes.len()).expect("under 65,536 shapes");
                self.shapes.push(LineShape { sides: pair.map(|s| s.0), classes: line.classes });
                ids.push(id);
                id
            });
        }
    }
}

/// The code of an empty side with `room` squares before the edge: (3^room - 1) / 2.
#[inline]
fn first_code(room: usize) -> usize {
    const CODES: [usize; MAX_REACH + 1] = [0, 1, 4, 13, 40, 121];
    CODES[room]
}

fn decode_side(room: usize, code: usize) -> Side {
    std::array::from_fn(|i| match code / 3usize.pow(i as u32) % 3 {
        _ if i >= room => Square::Edge,
        0 => Square::Empty,
        1 => Square::Stone(Colour::Black),
        _ => Square::Stone(Colour::White),
    })
}

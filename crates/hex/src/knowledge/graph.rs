//! The board as each colour sees it: its own stones are wires between the empty cells, and the
//! opponent's are gone. Dead and captured cells follow from this view, with no table of patterns.
//!
//! - A cell is *dead* if, for either colour, all its neighbours already touch one another: no
//!   chain can need it, so its colour never decides the game.
//! - A stone *kills* a cell if it makes it dead.
//! - Two cells are *captured* by a colour if its stone on either kills the other: it can answer an
//!   intrusion so that the intruder is dead, and so may be given both.

use kifune_core::{ByColour, Colour};
use kifune_hex_rules::Board;

use super::bits::{Bits, Point};
use super::layout::Layout;

#[derive(Clone, Debug)]
pub struct Graph<const W: usize> {
    pub stones: ByColour<Bits<W>>,
    pub empty: Bits<W>,
    pub winner: Option<Colour>,
    edges: Bits<W>,
    /// Each point, and all that it touches directly or through stones or an edge. Cells that have
    /// been taken since are left in, and masked on reading.
    reach: Vec<ByColour<Bits<W>>>,
}

/// Cells that were given a colour without changing who wins.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filled<const W: usize> {
    pub dead: Bits<W>,
    pub captured: ByColour<Bits<W>>,
}

impl<const W: usize> Graph<W> {
    pub fn new(layout: &Layout<W>, board: &Board) -> Self {
        let mut reach = vec![ByColour::<Bits<W>>::default(); layout.points()];
        for colour in Colour::ALL {
            for (point, around) in layout.neighbours.iter().enumerate() {
                reach[point][colour] = around.with(point);
            }
            for (side, edge) in layout.sides[colour].into_iter().zip(layout.edges) {
                side.with(edge).iter().for_each(|point| reach[point][colour] |= side.with(edge));
            }
        }
        let edges = layout.edges.into_iter().collect();
        let mut graph =
            Graph { stones: ByColour::default(), empty: layout.inside, winner: None, edges, reach };
        for (point, &cell) in layout.cells.iter().enumerate() {
            if let Some(colour) = board.stone(cell) {
                graph.place(colour, point);
            }
        }
        graph
    }

    /// The position after a move, filled in.
    pub fn after(&self, colour: Colour, point: Point) -> (Self, Filled<W>) {
        let mut next = self.clone();
        let changed = next.place(colour, point);
        let filled = next.fill_from(changed, &Colour::ALL);
        (next, filled)
    }

    /// The cells that a move captures or kills. It gains those too, so it is at least as good as a
    /// move there.
    pub fn gained_by(&self, colour: Colour, point: Point) -> Bits<W> {
        let (_, filled) = self.after(colour, point);
        filled.dead | filled.captured[colour]
    }

    /// Colours dead and captured cells, until there are no more or a colour has won.
    pub fn fill(&mut self) -> Filled<W> {
        self.fill_from(self.empty, &Colour::ALL)
    }

    /// As [`Graph::fill`], but only `captor` is given what it has captured.
    pub fn fill_for(&mut self, captor: Colour) {
        self.fill_from(self.empty, &[captor]);
    }

    /// The position with every empty cell outside `kept` given to `colour`.
    pub fn conceding(&self, colour: Colour, kept: Bits<W>) -> Self {
        let mut next = self.clone();
        for point in (self.empty - kept).iter() {
            next.place(colour, point);
        }
        next
    }

    /// Cuts down the cells that a win needs: with all others given to the loser, any that are then
    /// dead or captured by the loser were not needed either.
    pub fn trimmed(&self, winner: Colour, carrier: Bits<W>) -> Bits<W> {
        let mut rest = self.conceding(!winner, carrier);
        rest.fill_for(!winner);
        debug_assert!(rest.winner != Some(!winner));
        rest.empty
    }

    /// The cells at which `colour` kills `point`, by joining all its neighbours to one another.
    #[inline]
    pub fn killers(&self, colour: Colour, point: Point) -> Bits<W> {
        self.touching_all_around(colour, point) & self.empty
    }

    #[inline]
    fn around(&self, colour: Colour, point: Point) -> Bits<W> {
        (self.reach[point][colour] & (self.empty | self.edges)).without(point)
    }

    #[inline]
    fn touching_all_around(&self, colour: Colour, point: Point) -> Bits<W> {
        let mut common = (self.empty | self.edges).without(point);
        self.around(colour, point).each(|neighbour| common &= self.reach[neighbour][colour]);
        common
    }

    /// Returns the points whose neighbours have changed.
    #[inline]
    pub fn place(&mut self, colour: Colour, point: Point) -> Bits<W> {
        let joined = self.around(colour, point);
        joined.each(|neighbour| self.reach[neighbour][colour] |= joined);
        if self.edges.is_within(joined) {
            self.winner = Some(colour);
        }
        self.stones[colour] |= Bits::of(point);
        self.empty -= Bits::of(point);
        joined | self.around(!colour, point)
    }

    fn fill_from(&mut self, mut pending: Bits<W>, captors: &[Colour]) -> Filled<W> {
        let mut filled = Filled::default();
        while let (Some(point), None) = ((pending & self.empty).first(), self.winner) {
            pending -= Bits::of(point);
            let black = self.touching_all_around(Colour::Black, point);
            let common = ByColour::new(black, self.touching_all_around(Colour::White, point));
            let is_useless_to = |&c: &Colour| self.around(c, point).is_within(common[c]);
            if let Some(colour) = Colour::ALL.into_iter().find(is_useless_to) {
                filled.dead |= Bits::of(point);
                pending |= self.place(colour, point);
                continue;
            }
            for &colour in captors {
                let is_killed_too = |&killer: &Point| {
                    self.around(colour, killer).is_within(self.reach[point][colour])
                };
                if let Some(twin) = (common[colour] & self.empty).iter().find(is_killed_too) {
                    filled.captured[colour] |= Bits::of(point).with(twin);
                    pending |= self.place(colour, point) | self.place(colour, twin);
                    break;
                }
            }
        }
        filled
    }
}

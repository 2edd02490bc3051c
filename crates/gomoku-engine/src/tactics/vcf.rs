//! Victory by continuous fours. It tries only promising fours, so it may miss a win.

use kifune_gomoku::patterns::{Board, Class, Threat};
use kifune_gomoku::{Point, PointSet};

use super::defences::five_blocks;
use super::wins::{Win, quick_win};
use super::{is_foul, stencil};

pub struct Vcf<'a> {
    board: &'a mut Board,
    nodes: &'a mut u64,
    node_limit: u64,
}

impl Vcf<'_> {
    /// Looks for a win for the side to move in about `budget` moves, which it adds to `nodes`.
    pub fn search(board: &mut Board, nodes: &mut u64, budget: u64) -> Option<Win> {
        let everywhere = *board.empty_points();
        Vcf { board, node_limit: *nodes + budget, nodes }.attack(everywhere, PointSet::EMPTY)
    }

    /// Tries the fours in `allowed`. Later ones must share a line with an earlier one, as
    /// `connected` records, so that idle fours elsewhere do not multiply the tree.
    fn attack(&mut self, allowed: PointSet, connected: PointSet) -> Option<Win> {
        if let Some(win) = quick_win(self.board) {
            return Some(win);
        }
        let us = self.board.to_move();
        let is_forced = self.board.count(!us, Threat::Five) > 0;
        let allowed =
            if is_forced { five_blocks(self.board).into_iter().collect() } else { allowed };
        for first in (self.board.forcing_points(us) & allowed).iter() {
            if *self.nodes >= self.node_limit {
                break;
            }
            let connected = connected | stencil::in_line(first);
            if (is_forced || self.is_promising(first, connected))
                && !is_foul(self.board, first)
                && let Some(plies) = self.play_four(first, connected)
            {
                return Some(Win { first, plies });
            }
        }
        None
    }

    /// Whether another four could follow `four`: a new one, or one that it adds a three to. For
    /// White in renju any four may do, since its block can be, or create, a forbidden point.
    fn is_promising(&self, four: Point, connected: PointSet) -> bool {
        let us = self.board.to_move();
        match self.board.threat(four, us) {
            _ if self.board.rule().restricts(!us) => true,
            Threat::Four => false,
            Threat::FourPlus => {
                // The four's own point and its block are among the forcing points.
                self.board.classes(four, us).contains(&Class::ClosedThree)
                    || (self.board.forcing_points(us) & connected).len() > 2
            }
            _ => true,
        }
    }

    /// The plies to a win against the best block.
    fn play_four(&mut self, four: Point, connected: PointSet) -> Option<usize> {
        let us = self.board.to_move();
        self.make(four);
        let longest = five_blocks(self.board).into_iter().try_fold(3, |longest, block| {
            let follow_ups = self.board.forcing_points(us) & connected;
            if follow_ups.iter().all(|point| point == block) {
                return None;
            }
            self.make(block);
            let win = self.attack(connected, connected);
            self.board.undo();
            Some(longest.max(win?.plies + 2))
        });
        self.board.undo();
        longest
    }

    fn make(&mut self, point: Point) {
        *self.nodes += 1;
        self.board.make(point);
    }
}

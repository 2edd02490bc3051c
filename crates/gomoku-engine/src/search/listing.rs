//! Which of a position's moves the network is asked about.

use kifune_gomoku::PointSet;
use kifune_gomoku::patterns::Threat;

use super::shortlist::Shortlist;
use super::worker::Worker;
use crate::network::{Estimate, Rated};
use crate::tactics::defences;

impl Worker<'_> {
    /// The points worth rating, and the plies in which the opponent wins after any other, if it does.
    pub(super) fn likely_points(&mut self) -> (PointSet, Option<usize>) {
        let board = &mut self.board;
        let (us, empty) = (board.to_move(), *board.empty_points());
        // Below the root, a five is answered without a picker.
        if board.count(!us, Threat::Five) > 0 {
            let blocks: PointSet = defences::five_blocks(board).into_iter().collect();
            let fives = board.forcing_points(!us).iter();
            let fives = fives.filter(|&p| board.threat(p, !us) == Threat::Five);
            return (blocks | fives.collect(), Some(2));
        }
        match defences::answers(board) {
            Some((answers, plies)) => (answers, Some(plies)),
            None => (self.frames[board.ply()].near & empty, None),
        }
    }

    /// Stores the list too, and gives any revalued estimate that comes of it. It leaves `room` empty.
    pub(super) fn make_shortlist(
        &mut self,
        room: &mut Vec<Rated>,
    ) -> (Shortlist, Option<Estimate>) {
        let (key, (likely, threat_plies)) = (self.board.hash(), self.likely_points());
        room.clear();
        self.evaluator.rate(&self.board, likely, room);
        Shortlist::select(room);
        let revalued = self.evaluator.revalue(&self.board, room);
        let list = Shortlist::new(room, threat_plies);
        list.store(self.team.job.table.shortlist(key), key);
        room.clear();
        (list, revalued)
    }
}

//! Which of a position's moves the network is asked about.

use kifune_gomoku::PointSet;
use kifune_gomoku::patterns::Threat;

use super::shortlist::Shortlist;
use super::worker::Worker;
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

    /// The list from the hash table, or else a new one.
    #[inline]
    pub(super) fn shortlist(&mut self) -> Shortlist {
        let key = self.board.hash();
        let stored = Shortlist::load(self.team.job.table.shortlist(key), key);
        stored.unwrap_or_else(|| self.make_shortlist())
    }

    /// Stores the list too. It empties the ply's moves, so they must not be in use.
    pub(super) fn make_shortlist(&mut self) -> Shortlist {
        let (key, (likely, threat_plies)) = (self.board.hash(), self.likely_points());
        let room = &mut self.frames[self.board.ply()].moves;
        room.clear();
        self.evaluator.rate(&self.board, likely, room);
        Shortlist::select(room);
        self.evaluator.rerank(&self.board, room);
        let list = Shortlist::new(room, threat_plies);
        list.store(self.team.job.table.shortlist(key), key);
        room.clear();
        list
    }
}

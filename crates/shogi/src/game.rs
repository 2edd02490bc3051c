use kifune_core::{ByColour, Colour, Outcome};

use crate::bitboard::Bitboard;
use crate::screening::is_step;
use crate::{Action, IllegalMove, Move, Piece, Position, zobrist};

/// Ends a chain of steps.
const NO_STEP: u32 = u32::MAX;
const LEAST_BUCKETS: usize = 64;

/// How a position stands to the earlier ones of its game, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    None,
    /// The fourth occurrence, and the opponent has checked with every move.
    Win,
    Loss,
    Draw,
    /// When this board last stood with hands that compare, the side to move held less.
    Superior,
    Inferior,
}

/// What is worked out once for each position, so that questions about it need no replay.
#[derive(Clone, Copy, Debug)]
struct Summary {
    /// Of the squares and the turn.
    board_key: u64,
    /// With the board, this decides White's hand too.
    black_hand: [u8; 8],
    is_check: bool,
    /// The pieces that cannot move without a look at their king's safety.
    wary: Bitboard,
    /// The move that led here with the code of its piece afterwards, or 0 at the start.
    arrival: (Move, u8),
    occurrences: u32,
    /// The latest step that was made from this board.
    same_board: u32,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    before: Summary,
    /// The step before it in its bucket.
    next: u32,
    action: Action,
    taken: u8,
}

/// A position and the moves that led to it.
#[derive(Clone, Debug)]
pub struct Game {
    position: Position,
    summary: Summary,
    steps: Vec<Step>,
    /// A hash table of the steps by their board: the latest step of each bucket.
    buckets: Vec<u32>,
}

impl Summary {
    #[inline]
    fn first(position: &Position) -> Summary {
        let key = zobrist::board_key(position.setup());
        Summary::new(position, key, position.is_check(), (Move::NONE, 0))
    }

    /// `is_check` need not count the checks of sliders.
    #[inline(always)]
    fn new(position: &Position, board_key: u64, is_check: bool, arrival: (Move, u8)) -> Summary {
        let (is_check, wary) = position.king_danger(is_check);
        Summary {
            board_key,
            black_hand: position.setup().hands[Colour::Black],
            is_check,
            wary,
            arrival,
            occurrences: 1,
            same_board: NO_STEP,
        }
    }
}

impl Game {
    /// A position that occurs this often ends the game.
    pub const REPETITIONS: u32 = 4;

    #[inline]
    pub fn new(position: Position) -> Game {
        let summary = Summary::first(&position);
        Game { position, summary, steps: Vec::new(), buckets: Vec::new() }
    }

    /// As [`Game::new`], but keeping the memory.
    #[inline]
    pub fn restart(&mut self, position: Position) {
        self.summary = Summary::first(&position);
        self.position = position;
        self.steps.clear();
        self.buckets.clear();
    }

    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn start(&self) -> Position {
        let mut position = self.position.clone();
        self.steps.iter().rev().for_each(|step| position.unmake(step.action, step.taken));
        position
    }

    #[inline]
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> + ExactSizeIterator {
        self.placements().map(|(mv, _)| mv)
    }

    /// Each move with the [`Piece::code`] of its piece as it was after the move.
    #[inline]
    pub fn placements(&self) -> impl DoubleEndedIterator<Item = (Move, u8)> + ExactSizeIterator {
        let after =
            |index| self.steps.get(index + 1).map_or(&self.summary, |step: &Step| &step.before);
        (0..self.steps.len()).map(move |index| after(index).arrival)
    }

    /// The last of [`Game::placements`].
    #[inline]
    pub fn last_placement(&self) -> Option<(Move, u8)> {
        Some(self.summary.arrival).filter(|&(_, code)| code != 0)
    }

    /// What the last move took.
    pub fn last_capture(&self) -> Option<Piece> {
        Piece::from_code(self.steps.last()?.taken)
    }

    /// The position before the last move.
    pub(crate) fn previous(&self) -> Option<Position> {
        let (step, mut position) = (self.steps.last()?, self.position.clone());
        position.unmake(step.action, step.taken);
        Some(position)
    }

    #[inline]
    pub fn is_check(&self) -> bool {
        self.summary.is_check
    }

    #[inline]
    pub fn is_mated(&self) -> bool {
        !self.position.can_move(self.is_check())
    }

    /// A hash of the squares, the hands and the turn, which is the same in every run.
    #[inline]
    pub fn key(&self) -> u64 {
        self.summary.board_key ^ zobrist::hands_key(self.position.setup())
    }

    /// As [`Position::check_move`], and quicker.
    #[inline(always)]
    pub fn check_move(&self, mv: Move) -> Result<(), IllegalMove> {
        match self.position.is_plainly_legal(mv, self.is_check(), self.summary.wary) {
            true => Ok(()),
            false => self.check_fully(mv),
        }
    }

    #[inline(never)]
    fn check_fully(&self, mv: Move) -> Result<(), IllegalMove> {
        self.position.check_move(mv).map(drop)
    }

    /// Play may go on after a repetition, as it does in some records.
    #[inline]
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.check_move(mv)?;
        let action = mv.trusted_action();
        let placed = mv.placed(self.position.setup());
        let taken = self.position.make(action);
        self.remember(action, taken);

        let board_key = self.summary.board_key ^ zobrist::change(action, placed, taken);
        let king = self.position.king(self.position.turn());
        let is_check = king.is_some_and(|king| is_step(placed, action.to(), king));
        self.summary = Summary::new(&self.position, board_key, is_check, (mv, placed));
        let mut index = self.buckets[self.bucket(board_key)];
        while let Some(step) = self.step(index).filter(|step| step.before.board_key != board_key) {
            index = step.next;
        }
        if index != NO_STEP {
            self.summary.same_board = index;
            let earlier = self.occurrences_before().next().map(|(_, summary)| summary.occurrences);
            self.summary.occurrences += earlier.unwrap_or(0);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn undo(&mut self) -> Option<Move> {
        let step = self.steps.pop()?;
        let bucket = self.bucket(step.before.board_key);
        self.buckets[bucket] = step.next;
        self.position.unmake(step.action, step.taken);
        Some(std::mem::replace(&mut self.summary, step.before).arrival.0)
    }

    #[inline]
    fn step(&self, index: u32) -> Option<&Step> {
        self.steps.get(index as usize)
    }

    #[inline]
    fn bucket(&self, board_key: u64) -> usize {
        board_key as usize & (self.buckets.len() - 1)
    }

    #[inline]
    fn remember(&mut self, action: Action, taken: u8) {
        if 4 * self.steps.len() >= self.buckets.len() {
            self.grow();
        }
        let next = self.link(self.summary.board_key, self.steps.len());
        self.steps.push(Step { before: self.summary, next, action, taken });
    }

    /// Makes a step the latest of its bucket, and returns the one that was.
    #[inline]
    fn link(&mut self, board_key: u64, index: usize) -> u32 {
        let bucket = self.bucket(board_key);
        std::mem::replace(&mut self.buckets[bucket], index as u32)
    }

    #[cold]
    fn grow(&mut self) {
        let count = LEAST_BUCKETS.max(4 * self.buckets.len());
        self.buckets.clear();
        self.buckets.resize(count, NO_STEP);
        for index in 0..self.steps.len() {
            self.steps[index].next = self.link(self.steps[index].before.board_key, index);
        }
    }

    /// The earlier positions with this board, latest first, and the steps made from them.
    #[inline]
    fn same_boards(&self) -> impl Iterator<Item = (usize, &Summary)> {
        let at = |index: u32| Some((index as usize, &self.step(index)?.before));
        std::iter::successors(at(self.summary.same_board), move |(_, found)| at(found.same_board))
    }

    #[inline]
    fn occurrences_before(&self) -> impl Iterator<Item = (usize, &Summary)> {
        self.same_boards().filter(|(_, earlier)| earlier.black_hand == self.summary.black_hand)
    }

    /// How often this position has occurred, counting now.
    #[inline]
    pub fn occurrences(&self) -> u32 {
        self.summary.occurrences
    }

    /// The outcome if this position has now occurred `times` times, which must be 2 or more: a
    /// draw, unless one side has checked with every move since the first of them, and so loses.
    #[inline]
    pub fn repetition(&self, times: u32) -> Option<Outcome> {
        if self.occurrences() < times { None } else { self.judge_repetition(times) }
    }

    fn judge_repetition(&self, times: u32) -> Option<Outcome> {
        let (first, _) = self.occurrences_before().nth(times.saturating_sub(2) as usize)?;
        let us = self.position.turn();
        let mut always_checked = ByColour::new(true, true);
        for (step, side) in self.steps[first..].iter().zip([us, !us].into_iter().cycle()) {
            always_checked[side] &= step.before.is_check;
        }
        let victim = [us, !us].into_iter().find(|&side| always_checked[side]);
        Some(victim.map_or(Outcome::Draw, Outcome::Win))
    }

    #[inline]
    pub fn repetition_state(&self) -> Repetition {
        if self.summary.same_board == NO_STEP { Repetition::None } else { self.judge_same_board() }
    }

    fn judge_same_board(&self) -> Repetition {
        let us = self.position.turn();
        match self.repetition(self.occurrences().max(Game::REPETITIONS)) {
            Some(Outcome::Draw) => return Repetition::Draw,
            Some(Outcome::Win(winner)) if winner == us => return Repetition::Win,
            Some(Outcome::Win(_)) => return Repetition::Loss,
            None => {}
        }
        let covers = |more: [u8; 8], less: [u8; 8]| more.iter().zip(less).all(|(&a, b)| a >= b);
        let now = self.summary.black_hand;
        let mut hands = self.same_boards().map(|(_, earlier)| earlier.black_hand);
        match hands.find(|&then| covers(now, then) || covers(then, now)) {
            Some(then) if then == now => Repetition::None,
            Some(then) if covers(now, then) == (us == Colour::Black) => Repetition::Superior,
            Some(_) => Repetition::Inferior,
            None => Repetition::None,
        }
    }
}

use kifune_core::{ByColour, Outcome};

use crate::{Action, IllegalMove, Move, Position};

#[derive(Clone, Copy, Debug)]
struct Step {
    mv: Move,
    action: Action,
    taken: u8,
}

/// A position and the moves that led to it.
#[derive(Clone, Debug)]
pub struct Game {
    position: Position,
    steps: Vec<Step>,
}

impl Game {
    /// A position that occurs this often ends the game.
    pub const REPETITIONS: u32 = 4;

    #[inline]
    pub fn new(position: Position) -> Game {
        Game { position, steps: Vec::new() }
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

    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> + ExactSizeIterator {
        self.steps.iter().map(|step| step.mv)
    }

    /// Play may go on after a repetition, as it does in some records.
    #[inline]
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        let action = self.position.check_move(mv)?;
        let taken = self.position.make(action);
        self.steps.push(Step { mv, action, taken });
        Ok(())
    }

    #[inline]
    pub fn undo(&mut self) -> Option<Move> {
        let step = self.steps.pop()?;
        self.position.unmake(step.action, step.taken);
        Some(step.mv)
    }

    /// The outcome if this position has now occurred `times` times, which must be 2 or more: a
    /// draw, unless one side has checked with every move since the first of them, and so loses.
    pub fn repetition(&self, times: u32) -> Option<Outcome> {
        let mut earlier = self.position.clone();
        let mut always_checked = ByColour::new(true, true);
        let mut seen = 1;
        for step in self.steps.iter().rev() {
            let checked = &mut always_checked[earlier.turn()];
            *checked = *checked && earlier.is_check();
            earlier.unmake(step.action, step.taken);
            if earlier.repeats(&self.position) {
                seen += 1;
                if seen >= times {
                    let us = earlier.turn();
                    let victim = [us, !us].into_iter().find(|&side| always_checked[side]);
                    return Some(victim.map_or(Outcome::Draw, Outcome::Win));
                }
            }
        }
        None
    }
}

//! Many games that move in step, each starting again as soon as it ends.

use kifune_core::Outcome;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::view::Legal;
use crate::{Element, Shape, View};

/// A game's settings and its rules. The two players take turns, and no legal action loses at once.
pub trait Game {
    type State: Copy;

    fn start(&self) -> Self::State;

    /// For a game that is not over.
    fn view(&self, state: &Self::State) -> View;

    /// `action` must be legal.
    fn play(&self, state: &mut Self::State, action: usize) -> Option<Outcome>;

    /// Why `action`, which the board has, is not legal after `played`.
    fn refusal(&self, played: &[u16], action: usize) -> String;
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StepError {
    #[error("expected {boards} actions, one for each board, but found {found}")]
    Count { boards: usize, found: usize },
    #[error("board {board}: action {action} is not from 0 to {last}")]
    NoSuchAction { board: usize, action: i64, last: usize },
    #[error("board {board}: action {action} is illegal: {cause}")]
    Illegal { board: usize, action: usize, cause: String },
}

/// Where a step is written, board after board. Its methods panic if a length does not fit.
pub struct Output<'a, T> {
    /// Of the position that is to be played next, which after the end of a game is a new game's.
    pub observations: &'a mut [T],
    pub masks: &'a mut [bool],
    /// Who is to play: 0 for the player who opened the game, and 1 for the other.
    pub players: &'a mut [u8],
    /// 1 if the action won the game for the player who took it, and otherwise 0.
    pub rewards: &'a mut [f32],
    pub done: &'a mut [bool],
    /// Of the position in which a game ended. The other boards' are left as they are.
    pub final_observations: &'a mut [T],
}

#[derive(Clone)]
struct Slot<State> {
    state: State,
    legal: Legal,
    played: Vec<u16>,
    last_game: Vec<u16>,
}

pub struct Batch<G: Game> {
    game: G,
    shape: Shape,
    start: G::State,
    slots: Vec<Slot<G::State>>,
    random: Pcg64Mcg,
}

impl<G: Game> Batch<G> {
    /// `seed` fixes [`Batch::random_actions`]. Nothing else is left to chance.
    pub fn new(game: G, boards: usize, seed: u64) -> Batch<G> {
        let start = game.start();
        let View { shape, legal, .. } = game.view(&start);
        let slots = vec![Slot { state: start, legal, played: vec![], last_game: vec![] }; boards];
        Batch { game, shape, start, slots, random: Pcg64Mcg::seed_from_u64(seed) }
    }

    pub fn seed(&mut self, seed: u64) {
        self.random = Pcg64Mcg::seed_from_u64(seed);
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The actions of a board's game so far.
    pub fn played(&self, board: usize) -> &[u16] {
        &self.slots[board].played
    }

    /// The actions of the game that ended last on a board. There are none until one has.
    pub fn last_game(&self, board: usize) -> &[u16] {
        &self.slots[board].last_game
    }

    pub fn reset<T: Element>(&mut self, output: &mut Output<T>) {
        let view = self.game.view(&self.start);
        for (board, slot) in self.slots.iter_mut().enumerate() {
            slot.state = self.start;
            slot.played.clear();
            slot.last_game.clear();
            slot.show(&view, board, None, output);
        }
    }

    /// Plays one action on each board. If any is refused, no board and no output changes.
    pub fn step<T: Element>(
        &mut self,
        actions: &[i64],
        output: &mut Output<T>,
    ) -> Result<(), StepError> {
        self.check(actions)?;
        for (board, (slot, &action)) in self.slots.iter_mut().zip(actions).enumerate() {
            let outcome = self.game.play(&mut slot.state, action as usize);
            slot.played.push(action as u16);
            if outcome.is_some() {
                let end = self.game.view(&slot.state).into_finished();
                end.write_planes(part(
                    output.final_observations,
                    board,
                    end.shape.observation_len(),
                ));
                slot.state = self.start;
                std::mem::swap(&mut slot.played, &mut slot.last_game);
                slot.played.clear();
            }
            slot.show(&self.game.view(&slot.state), board, outcome, output);
        }
        Ok(())
    }

    /// A legal action for each board, each as likely as any other.
    pub fn random_actions(&mut self) -> Vec<i64> {
        let (shape, random) = (self.shape, &mut self.random);
        // Most actions are legal for most of a game, so drawing again beats counting them.
        let mut draw = |legal: &Legal| loop {
            let action = random.random_range(0..shape.actions() as u32);
            if legal.contains(shape, action as usize) {
                break i64::from(action);
            }
        };
        self.slots.iter().map(|slot| draw(&slot.legal)).collect()
    }

    fn check(&self, actions: &[i64]) -> Result<(), StepError> {
        if actions.len() != self.slots.len() {
            return Err(StepError::Count { boards: self.slots.len(), found: actions.len() });
        }
        for (board, (slot, &asked)) in self.slots.iter().zip(actions).enumerate() {
            let last = self.shape.area();
            let Some(action) = usize::try_from(asked).ok().filter(|&action| action <= last) else {
                return Err(StepError::NoSuchAction { board, action: asked, last });
            };
            if !slot.legal.contains(self.shape, action) {
                let cause = self.game.refusal(&slot.played, action);
                return Err(StepError::Illegal { board, action, cause });
            }
        }
        Ok(())
    }
}

impl<State> Slot<State> {
    #[inline]
    fn show<T: Element>(
        &mut self,
        view: &View,
        board: usize,
        outcome: Option<Outcome>,
        output: &mut Output<T>,
    ) {
        self.legal = view.legal;
        view.write_planes(part(output.observations, board, view.shape.observation_len()));
        view.write_mask(part(output.masks, board, view.shape.actions()));
        output.players[board] = (self.played.len() % 2) as u8;
        output.rewards[board] = f32::from(matches!(outcome, Some(Outcome::Win(_))));
        output.done[board] = outcome.is_some();
    }
}

#[inline]
fn part<T>(array: &mut [T], board: usize, length: usize) -> &mut [T] {
    &mut array[board * length..][..length]
}

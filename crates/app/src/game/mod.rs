//! One game and all that can happen to it. Nothing here does I/O or reads a clock.
//!
//! An action that fails may leave the `Game` half changed; the caller then drops it unsaved.

mod actions;
mod clock;
mod export;
mod occasion;
mod opening;
mod opening_view;
mod opponent;
mod record;
mod requests;
mod selection;
mod settings;
mod start;
mod view;
mod voice;

use std::time::Duration;

pub use clock::Moment;
use kifune_character::{Advantage, Key};
use kifune_core::{Clock, Colour, Outcome};
use kifune_gomoku::Step;
pub use occasion::Occasion;
pub use opening::{Choice, Opening, Task};
pub use opponent::EngineTurn;
pub use record::{Cause, Ending, Player, Players, Record};
pub use requests::{Action, ChoiceAction, MoveAction, ResignAction};
pub use selection::{GameOrder, Selection, Standing};
use serde::{Deserialize, Serialize};
pub use settings::{NewGame, Settings};
pub use start::Start;
pub use view::{GameList, GameSummary, GameView, RemarkView};
pub use voice::Voice;

use crate::board::{Board, PASS, Played, unreadable};
use crate::error::{ApiError, Code};
use crate::position::{read_moves, write_move};
use crate::text::Side;

type Occasions = Result<Vec<Occasion>, ApiError>;

#[derive(Serialize, Deserialize)]
pub enum Decision {
    Move { next: String, win_rate: f64 },
    Opening(#[serde(with = "crate::text::list")] Vec<Step>),
}

/// What the engine did with its turn.
#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub decision: Decision,
    /// Its clock is charged for the search alone, not for the queue or an absent client.
    pub elapsed: Duration,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Record", try_from = "Record")]
pub struct Game {
    pub record: Record,
    board: Board,
    /// `None` in Hex, and under no opening rule.
    opening: Option<kifune_gomoku::Opening>,
}

impl From<Game> for Record {
    fn from(game: Game) -> Record {
        game.record
    }
}

impl TryFrom<Record> for Game {
    type Error = ApiError;

    fn try_from(record: Record) -> Result<Game, ApiError> {
        Game::restore(record)
    }
}

impl Game {
    /// `greeting` replaces the character's usual one.
    pub fn new(
        id: String,
        settings: Settings,
        greeting: Option<Key>,
        now: Moment,
    ) -> Result<(Game, Vec<Occasion>), ApiError> {
        let mut board = settings.board_after(&[])?;
        let given = settings.start.iter().flat_map(|start| &start.moves);
        let moves = given.map(|next| board.play(next)).collect::<Result<_, _>>()?;
        let time_ms = settings.clock.map(|clock| clock.initial_ms);
        let player = |name: &str, engine| Player { name: name.to_owned(), engine, time_ms };
        let mut players = Players {
            black: player(&settings.name, false),
            white: player(&settings.opponent_name, settings.level.is_some()),
        };
        if settings.colour == Side::White {
            players.swap();
        }
        let record = Record {
            id,
            revision: 0,
            created_ms: now.ms,
            settings,
            players,
            moves,
            choices: Vec::new(),
            declared: None,
            offers: Vec::new(),
            turn_started_ms: now.ms,
            result: None,
            remarks: Vec::new(),
            withdrawn: None,
            advantage: Advantage::Even,
            rematch: None,
        };
        let mut game = Game::restore(record)?;
        if game.board.must_pass() {
            game.push(PASS)?;
        }
        let occasions =
            std::iter::once(greeting.unwrap_or(Key::Greet).into()).chain(game.aftermath());
        let occasions = occasions.collect();
        Ok((game, occasions))
    }

    pub fn restore(record: Record) -> Result<Game, ApiError> {
        let board = record.settings.board_after(&record.moves)?;
        Ok(Game { opening: opening::replay(&record, &board)?, board, record })
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The clock of the player to act, as it stood when the turn began.
    pub fn clock(&self) -> Option<Clock> {
        Some(Clock {
            remaining: Duration::from_millis(self.actor().time_ms?),
            increment: Duration::from_millis(self.record.settings.clock?.increment_ms),
        })
    }

    pub fn check_unfinished(&self) -> Result<(), ApiError> {
        let Some(ending) = &self.record.result else { return Ok(()) };
        let outcome = ending.winner.map_or(Outcome::Draw, |side| Outcome::Win(side.into()));
        let how = if ending.cause == Cause::Time { " on time" } else { "" };
        Err(Code::GameOver.because(format!("the game is over: {outcome}{how}")))
    }

    pub fn check_no_rematch(&self) -> Result<(), ApiError> {
        let Some(id) = &self.record.rematch else { return Ok(()) };
        let refusal = Code::Stale.because(format!("the rematch already exists: game {id}"));
        Err(ApiError { rematch: Some(id.clone()), ..refusal })
    }

    pub fn check_person_acts(&self) -> Result<(), ApiError> {
        self.check_turn(!self.actor().engine, "it is the engine's turn: ask for its reply")
    }

    pub fn check_engine_acts(&self) -> Result<(), ApiError> {
        self.check_turn(self.actor().engine, "it is not the engine's turn")
    }

    /// A person's move; under an opening rule also a stone, an offer or a pick.
    pub fn play(&mut self, typed: &str, now: Moment) -> Occasions {
        // Anything but one move is left as it is, for the board to say what is wrong with it.
        let next = &match read_moves(self.record.settings.game, typed).as_deref() {
            Ok(&[action]) => write_move(action),
            _ => typed.to_owned(),
        };
        self.check_person_acts()?;
        if self.turn().task != Task::Move {
            return self.decide(self.step_at(next.parse().map_err(unreadable)?)?, now);
        }
        self.board.check_for_person(next)?;
        let threatens = self.board.threatens(next);
        self.charge(self.running_ms(now), true, now);
        let point = self.push(next)?.point;
        let crisis = threatens.then(|| self.crisis(point)).flatten();
        Ok(crisis.into_iter().chain(self.aftermath()).collect())
    }

    pub fn choose(&mut self, choice: Choice, now: Moment) -> Occasions {
        self.check_person_acts()?;
        let opening = self.open_opening().filter(|o| Choice::open_in(o).contains(&choice));
        let refusal = || Code::OutOfTurn.because("that is not among turn.choices");
        self.decide(choice.step(opening.ok_or_else(refusal)?), now)
    }

    /// Names the number of fifth moves that Black must offer.
    pub fn declare(&mut self, count: usize, now: Moment) -> Occasions {
        self.check_person_acts()?;
        self.check_turn(self.turn().task == Task::Declare, "no count is to be declared now")?;
        self.decide(Step::Declare(count), now)
    }

    /// A person's step under the opening rule, which earns no increment.
    fn decide(&mut self, step: Step, now: Moment) -> Occasions {
        self.charge(self.running_ms(now), false, now);
        self.take_step(step)?;
        Ok(self.aftermath().into_iter().collect())
    }

    pub fn reply(&mut self, reply: Reply, now: Moment) -> Occasions {
        self.check_engine_acts()?;
        let used_ms = if self.has_begun() { reply.elapsed.as_millis() as u64 } else { 0 };
        if self.actor().time_ms.is_some_and(|left_ms| used_ms >= left_ms) {
            return Ok(self.lose_on_time());
        }
        self.charge(used_ms, self.turn().task == Task::Move, now);
        let mut occasions = Vec::new();
        match reply.decision {
            Decision::Move { next, win_rate } => {
                self.record.advantage = Advantage::from_win_rate(win_rate);
                let played = self.push(&next)?;
                occasions.extend(self.own_move(played));
            }
            Decision::Opening(steps) => {
                steps.iter().try_for_each(|&step| self.take_step(step))?;
                occasions.extend(steps.last().copied().map(Occasion::from));
            }
        }
        occasions.extend(self.aftermath());
        Ok(occasions)
    }

    /// Takes back a person's last offer, or last stone and whatever followed it.
    pub fn take_back(&mut self, now: Moment) -> Occasions {
        self.check_unfinished()?;
        if self.can_withdraw_offer() {
            self.record.offers.pop();
            *self = Game::restore(self.record.clone())?;
            return Ok(Vec::new());
        }
        let none = || Code::OutOfTurn.because("there is no move to take back").kind("no_take_back");
        let ply = self.take_back_ply().ok_or_else(none)?;
        self.charge(self.running_ms(now), false, now);
        let imposed = self.imposed_moves();
        for (index, undone) in (ply..).zip(self.record.moves.split_off(ply)) {
            if undone.point != PASS && index >= imposed {
                self.return_increment(undone.colour.into());
            }
        }
        *self = Game::restore(self.record.clone())?;
        let last = self.record.remarks.extract_if(.., |remark| remark.ply > ply).last();
        self.record.withdrawn = self.record.withdrawn.take().or(last);
        self.record.advantage = Advantage::Even;
        Ok(Vec::new())
    }

    /// The person resigns; of two people, `colour` or else the one whose turn it is.
    pub fn resign(&mut self, colour: Option<Side>, now: Moment) -> Occasions {
        self.check_unfinished()?;
        let actor = self.turn().player;
        let loser = colour.map_or(if self.actor().engine { !actor } else { actor }, Colour::from);
        if self.record.players[loser].engine {
            return Err(ApiError::field("colour", format!("{loser} is the engine's")));
        }
        self.charge(self.running_ms(now), false, now);
        self.end(Some(!loser), Cause::Resignation, Vec::new());
        Ok(self.aftermath().into_iter().collect())
    }

    /// The same settings with the colours changed and a new seed.
    pub fn rematch(
        &mut self,
        id: String,
        seed: u32,
        now: Moment,
    ) -> Result<(Game, Vec<Occasion>), ApiError> {
        if self.record.result.is_none() {
            return Err(Code::OutOfTurn.because("the game is not over yet"));
        }
        self.record.rematch = Some(id.clone());
        let colour = (!Colour::from(self.record.settings.colour)).into();
        let settings = Settings { colour, seed, ..self.record.settings.clone() };
        Game::new(id, settings, Some(Key::Rematch), now)
    }

    /// Ends the game if a person's time has run out.
    pub fn drop_flag(&mut self, now: Moment) -> Option<Vec<Occasion>> {
        let is_out = self.clock_runs() && self.running_ms(now) >= self.actor().time_ms?;
        is_out.then(|| self.lose_on_time())
    }

    fn actor(&self) -> &Player {
        &self.record.players[self.turn().player]
    }

    fn check_turn(&self, holds: bool, otherwise: &str) -> Result<(), ApiError> {
        self.check_unfinished()?;
        holds.then_some(()).ok_or_else(|| Code::OutOfTurn.because(otherwise))
    }

    /// The clocks start after the first stone that a player places.
    fn has_begun(&self) -> bool {
        self.record.moves.len() > self.record.settings.given_moves()
    }

    /// Whether a person's clock is running.
    fn clock_runs(&self) -> bool {
        let actor = self.actor();
        let is_on = self.record.result.is_none() && self.has_begun();
        is_on && !actor.engine && actor.time_ms.is_some()
    }

    fn running_ms(&self, now: Moment) -> u64 {
        if self.clock_runs() { now.charged_since(self.record.turn_started_ms) } else { 0 }
    }

    fn charge(&mut self, used_ms: u64, earns_increment: bool, now: Moment) {
        let clock = self.record.settings.clock.filter(|_| earns_increment);
        let (actor, increment_ms) = (self.turn().player, clock.map_or(0, |c| c.increment_ms));
        let time_ms = &mut self.record.players[actor].time_ms;
        *time_ms = time_ms.map(|left_ms| left_ms.saturating_sub(used_ms) + increment_ms);
        self.record.turn_started_ms = now.ms;
    }

    fn return_increment(&mut self, mover: Colour) {
        let Some(clock) = self.record.settings.clock else { return };
        let time_ms = &mut self.record.players[mover].time_ms;
        *time_ms = time_ms.map(|left_ms| clock.without_increment(left_ms));
    }

    fn lose_on_time(&mut self) -> Vec<Occasion> {
        let loser = self.turn().player;
        self.record.players[loser].time_ms = Some(0);
        self.end(Some(!loser), Cause::Time, Vec::new());
        self.aftermath().into_iter().collect()
    }

    /// Plays `next`, and a pass after it if that leaves Black nothing but forbidden points.
    fn push(&mut self, next: &str) -> Result<Played, ApiError> {
        let played = self.board.play(next)?;
        self.record.moves.push(played.clone());
        match self.board.outcome() {
            Some(Outcome::Win(winner)) if winner == played.colour.into() => {
                let cause = self.record.settings.game.profile().win;
                self.end(Some(winner), cause, played.stones.clone());
            }
            Some(Outcome::Win(winner)) => self.end(Some(winner), Cause::Foul, Vec::new()),
            Some(Outcome::Draw) => self.end(None, Cause::NoMoves, Vec::new()),
            None if self.board.must_pass() => drop(self.push(PASS)?),
            None => {}
        }
        Ok(played)
    }

    fn end(&mut self, winner: Option<Colour>, cause: Cause, line: Vec<String>) {
        self.record.result = Some(Ending { winner: winner.map(Side::from), cause, line });
    }

    /// The number of moves that a take-back would leave.
    pub(crate) fn take_back_ply(&self) -> Option<usize> {
        let is_persons = |&ply: &usize| {
            !self.record.players[self.owner(ply)].engine && self.record.moves[ply].point != PASS
        };
        (self.settled_moves()..self.record.moves.len())
            .rfind(is_persons)
            .filter(|_| self.record.result.is_none())
    }
}

#[cfg(test)]
mod opening_tests;
#[cfg(test)]
mod tests;

//! Whether recent results call for another level.

use kifune_gomoku_engine::Level;
use serde::Serialize;
use utoipa::ToSchema;

use crate::app::App;
use crate::board::GameKind;
use crate::error::ApiError;
use crate::game::{Cause, GameOrder, Record, Selection, Standing};
use crate::level::Strength;
use crate::names;
use crate::text::Text;

/// So many like results of so many last games call for a step. The first that holds is given.
const RUNS: [(usize, usize); 2] = [(3, 3), (4, 5)];
/// The results are sought among so many of the latest games.
const GAMES_READ: u32 = 50;
/// A game that is resigned sooner was given up for some other cause than the opponent's strength.
const FEWEST_PLIES: usize = 9;

#[derive(Serialize, ToSchema)]
pub struct LevelAdvice {
    /// Null while the level suits the player.
    pub step: Option<LevelStep>,
}

#[derive(Serialize, ToSchema)]
pub struct LevelStep {
    pub direction: Direction,
    #[schema(value_type = names::Level)]
    pub level: Text<Level>,
    /// How many of the last `games` at the present level were won, or for a step down, lost.
    pub count: usize,
    pub games: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Up,
    Down,
}

impl App {
    /// Advice after a game, from the results up to it, since the player last changed level. Only a
    /// game that is still the latest of its kind gets any.
    pub fn level_advice(&self, id: &str) -> Result<LevelAdvice, ApiError> {
        let settings = self.transact(|store| self.load_game(store, id))?.record.settings;
        let selection = Selection {
            game: Some(settings.game),
            result: Some(Standing::Finished),
            played: Some(true),
            order: Some(GameOrder::Moved),
            before: None,
            limit: None,
        };
        let games = self.select_games(&selection, GAMES_READ)?;
        let records = games.iter().map(|game| &game.record).filter(|record| is_a_result(record));
        let run =
            Vec::from_iter(records.take_while(|record| record.settings.level == settings.level));
        let level = settings.level.filter(|_| run.first().is_some_and(|latest| latest.id == id));
        let results = Vec::from_iter(run.into_iter().map(direction));
        Ok(LevelAdvice { step: level.and_then(|level| step(settings.game, level, &results)) })
    }
}

fn is_a_result(record: &Record) -> bool {
    let is_resigned = record.result.as_ref().is_some_and(|end| end.cause == Cause::Resignation);
    // A game from a chosen position need not have been even.
    let is_fair = record.settings.level.is_some() && record.settings.start.is_none();
    is_fair && !(is_resigned && record.moves.len() < FEWEST_PLIES)
}

/// A draw points neither way.
fn direction(record: &Record) -> Option<Direction> {
    let winner = record.result.as_ref()?.winner?;
    Some(if record.players[winner.into()].engine { Direction::Down } else { Direction::Up })
}

/// The latest result is first.
pub(super) fn step(
    game: GameKind,
    level: Strength,
    results: &[Option<Direction>],
) -> Option<LevelStep> {
    let direction = (*results.first()?)?;
    let (count, games) = RUNS.into_iter().find_map(|(least, games)| {
        let count = results.get(..games)?.iter().filter(|&&own| own == Some(direction)).count();
        (count >= least).then_some((count, games))
    })?;
    let against = |named: &Level| Strength::from(*named).number(game).cmp(&level.number(game));
    let next = match direction {
        Direction::Up => Level::ALL.into_iter().find(|named| against(named).is_gt()),
        Direction::Down => Level::ALL.into_iter().rfind(|named| against(named).is_lt()),
    };
    Some(LevelStep { direction, level: Text(next?), count, games })
}

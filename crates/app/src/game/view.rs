//! A game as clients see it: all that a page needs, so that it need know no rules.

use std::collections::BTreeMap;

use kifune_character::{Character, Key};
use kifune_gomoku::{Opening, Stage};
use serde::Serialize;
use utoipa::ToSchema;

use super::opening_view::{Decided, NextTask, ZoneView};
use super::record::{Ending, Players};
use super::{Choice, Game, Moment, Settings, Task, voice};
use crate::board::Played;
use crate::names;
use crate::text::Side;

#[derive(Serialize, ToSchema)]
pub struct TurnView {
    /// The player who acts.
    pub player: Side,
    /// If true, ask for the engine's reply.
    pub engine: bool,
    pub task: Task,
    /// The colour of the next stone, which under an opening rule may not be the player's.
    pub stone: Side,
    /// Empty unless `task` is `choose`.
    pub choices: Vec<Choice>,
    /// When `task` is `choose`: what follows the choice of a colour.
    pub after_choice: Option<NextTask>,
    /// Where the opening rule wants the next stone; null if it may go anywhere.
    pub zone: Option<ZoneView>,
    /// When `task` is `declare`: the largest `count` allowed. The least is 1.
    pub most_offers: Option<usize>,
    /// When `task` is `offer`: each point that may not be offered, to the offer that it mirrors.
    pub symmetric: BTreeMap<String, String>,
    /// In Hex, whether the move `swap` is legal.
    pub can_swap: bool,
    /// Whether the player's `time_ms` is counting down.
    pub clock_running: bool,
}

/// A line that the character said.
#[derive(Serialize, ToSchema)]
pub struct RemarkView {
    /// The number of moves on the board at the time.
    pub ply: usize,
    #[schema(value_type = String, example = "greet")]
    pub key: Key,
    /// One of the character's poses. If it has no picture of that name, show `idle`.
    #[schema(example = "happy")]
    pub pose: String,
    pub language: String,
    /// Plain text, never markup.
    pub text: String,
    /// Whether the words are an LLM's.
    pub reworded: bool,
    /// Language to text: the line as it was said, and in the character's other languages.
    pub texts: BTreeMap<String, String>,
}

#[derive(Serialize, ToSchema)]
pub struct GameView {
    pub id: String,
    /// Rises with every change. A request to change the game must quote it.
    pub revision: u32,
    /// Milliseconds since 1970.
    pub created_ms: u64,
    pub settings: Settings,
    pub players: Players,
    pub moves: Vec<Played>,
    /// How many of them came with the position, or were placed under the opening rule.
    pub imposed: usize,
    /// The choices made so far under the opening rule.
    pub choices: Vec<Choice>,
    /// The same with who made each, and with the count, the offers and the pick.
    pub decisions: Vec<Decided>,
    /// How many fifth moves Black must offer, once that is known.
    pub offer_count: Option<usize>,
    /// The fifth moves that have been offered.
    pub offers: Vec<String>,
    /// Null once the game is over.
    pub turn: Option<TurnView>,
    /// While Black is to move in renju: point to `double_three`, `double_four` or `overline`.
    #[schema(value_type = BTreeMap<String, names::Foul>)]
    pub forbidden: BTreeMap<String, &'static str>,
    pub can_take_back: bool,
    /// Null while the game goes on.
    pub result: Option<Ending>,
    pub remarks: Vec<RemarkView>,
    /// The id of the rematch, once there is one.
    pub rematch: Option<String>,
}

impl GameView {
    pub fn new(game: Game, speaker: Option<&Character>, now: Moment) -> GameView {
        let (turn, stone, running_ms) = (game.turn(), game.board.to_move(), game.running_ms(now));
        let opening = game.opening.as_ref();
        let symmetric = opening.into_iter().flat_map(Opening::symmetric_to_offers);
        let turn_view = game.record.result.is_none().then(|| TurnView {
            player: turn.player.into(),
            engine: game.actor().engine,
            task: turn.task,
            stone: stone.into(),
            choices: opening.map(Choice::open_in).unwrap_or_default(),
            after_choice: opening.and_then(NextTask::after_choice),
            zone: opening.and_then(ZoneView::of),
            most_offers: match opening.and_then(Opening::stage) {
                Some(Stage::Declare { most }) => Some(most),
                _ => None,
            },
            symmetric: symmetric.map(|(p, offer)| (p.to_string(), offer.to_string())).collect(),
            can_swap: game.board.can_swap(),
            clock_running: game.clock_runs(),
        });
        let forbidden = if turn_view.is_some() { game.board.forbidden() } else { BTreeMap::new() };
        let can_take_back = game.can_withdraw_offer() || game.take_back_ply().is_some();
        let (given, imposed) = (game.record.settings.given_moves(), game.imposed_moves());
        let decisions = opening.map(|opening| Decided::list(opening, given)).unwrap_or_default();

        let mut record = game.record;
        let time_ms = &mut record.players[turn.player].time_ms;
        *time_ms = time_ms.map(|left_ms| left_ms.saturating_sub(running_ms));
        let remarks = std::mem::take(&mut record.remarks).into_iter().map(|said| RemarkView {
            texts: voice::translate(speaker, &record, &said),
            ply: said.ply,
            key: said.key,
            pose: said.pose,
            language: said.language,
            text: said.text,
            reworded: said.reworded,
        });
        let remarks = remarks.collect();
        GameView {
            id: record.id,
            revision: record.revision,
            created_ms: record.created_ms,
            settings: record.settings,
            players: record.players,
            moves: record.moves,
            imposed,
            choices: record.choices,
            decisions,
            offer_count: opening.and_then(Opening::offer_count),
            offers: record.offers,
            turn: turn_view,
            forbidden,
            can_take_back,
            result: record.result,
            remarks,
            rematch: record.rematch,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct GameSummary {
    pub id: String,
    pub created_ms: u64,
    /// When a move was last made or taken back, or the game resigned.
    pub moved_ms: u64,
    pub settings: Settings,
    pub players: Players,
    /// The moves alone.
    pub points: Vec<String>,
    /// After a `swap` in Hex, where the first stone went.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub swapped_to: Option<String>,
    pub result: Option<Ending>,
}

#[derive(Serialize, ToSchema)]
pub struct GameList {
    pub games: Vec<GameSummary>,
}

impl GameSummary {
    pub fn new(Game { record, .. }: &Game) -> GameSummary {
        GameSummary {
            id: record.id.clone(),
            created_ms: record.created_ms,
            moved_ms: record.turn_started_ms,
            settings: record.settings.clone(),
            players: record.players.clone(),
            points: record.moves.iter().map(|played| played.point.clone()).collect(),
            swapped_to: record.moves.iter().find_map(|played| played.swapped_to.clone()),
            result: record.result.clone(),
        }
    }
}

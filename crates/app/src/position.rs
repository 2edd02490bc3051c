//! A position as requests write it, and as the analysis board shows it.

use std::collections::BTreeMap;
use std::fmt;

use kifune_core::{ByColour, Colour, Outcome};
use kifune_gomoku::Rule;
use kifune_hex as hex;
use kifune_records::{Action, NodeId, Record, Spot, Turn, typed};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::board::{Board, GameKind, Rules};
use crate::error::ApiError;
use crate::game::Opening;
use crate::names;
use crate::text::{Side, Text, strings};

/// Moves from the empty board, or a set-up with moves after it. An analysis takes the same fields.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PositionText {
    pub game: GameKind,
    #[schema(value_type = Option<names::Rule>)]
    pub rule: Option<Text<Rule>>,
    pub size: Option<usize>,
    /// In Hex, the rows of a board that is not square; `size` then counts its columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<usize>,
    pub opening: Option<Opening>,
    #[schema(example = "h8 h9 i9")]
    pub moves: String,
    pub black: String,
    pub white: String,
    pub to_move: Option<Side>,
}

impl PositionText {
    pub fn rules(&self) -> Rules {
        // A link or a PlayOK record names its board.
        let usual = self.game.profile().board;
        let named = Some(typed::game(&self.moves, usual));
        let named = named.filter(|&named| GameKind::of(named) == self.game).unwrap_or(usual);
        let rule = self.rule.map(|rule| rule.0).or(named.rule());
        let (columns, rows) = named.dimensions();
        let rows = self.rows.or(self.size.is_none().then_some(rows));
        Rules::new(self.game, rule, self.size.or(Some(columns)), self.opening).with_rows(rows)
    }

    /// The set-up alone.
    pub fn start(&self) -> Result<Board, ApiError> {
        let rules = self.rules();
        let (empty, (stones, to_move)) = (Board::empty(rules)?, self.set_up()?);
        empty.set_up(&stones, to_move, rules.opening)
    }

    pub fn board(&self) -> Result<Board, ApiError> {
        let mut board = self.start()?;
        for (number, action) in (1..).zip(read_moves_on(&board, &self.moves)?) {
            play(&mut board, action, number)?;
        }
        Ok(board)
    }

    pub fn scene(&self) -> Result<Scene, ApiError> {
        let record = self.record()?;
        Ok(Scene::new(&record, record.tree.end()))
    }

    pub fn record(&self) -> Result<Record, ApiError> {
        let (mut record, (stones, to_move)) = (Record::new(self.board()?.game()), self.set_up()?);
        let notes = record.tree.notes_mut(NodeId::ROOT);
        for colour in Colour::ALL {
            notes.setup.extend(stones[colour].iter().map(|&spot| (spot, Some(colour))));
        }
        notes.to_move = (!notes.setup.is_empty() || to_move == Colour::White).then_some(to_move);
        if record.game.is_hex() && self.rules().opening == Opening::Swap {
            record.set_swap_rule();
        }
        record.tree.add_line(NodeId::ROOT, to_move, read_moves(self.game, &self.moves)?);
        Ok(record)
    }

    fn set_up(&self) -> Result<(ByColour<Vec<Spot>>, Colour), ApiError> {
        let black = read_spots(self.game, "black", &self.black)?;
        let white = read_spots(self.game, "white", &self.white)?;
        let side = self.to_move.or((black.len() + white.len() == 0).then_some(Side::Black));
        let side = side.ok_or_else(|| ApiError::field("to_move", "a set-up needs it"))?;
        Ok((ByColour::new(black, white), side.into()))
    }
}

pub fn rules_of(record: &Record) -> Rules {
    let opening = (!record.has_swap_rule()).then_some(Opening::Free);
    let (game, (size, rows)) = (record.game, record.game.dimensions());
    Rules::new(GameKind::of(game), game.rule(), Some(size), opening).with_rows(Some(rows))
}

pub fn read_spots(game: GameKind, field: &str, text: &str) -> Result<Vec<Spot>, ApiError> {
    (game.profile().read_spots)(text).map_err(|cause| ApiError::typed(field, cause))
}

/// The moves to play from `board`, which a link or a PlayOK record must be meant for.
pub fn read_moves_on(board: &Board, text: &str) -> Result<Vec<Action>, ApiError> {
    board.read_moves(text).map_err(|cause| ApiError::typed("moves", cause))
}

/// For a text that [`read_moves_on`] has checked, or will.
pub fn read_moves(game: GameKind, text: &str) -> Result<Vec<Action>, ApiError> {
    typed::listed(text, game.profile().board).map_err(|cause| ApiError::typed("moves", cause))
}

/// As [`read_moves`].
pub fn read_hex_moves(text: &str) -> Result<Vec<hex::Move>, ApiError> {
    let refuse = |action| ApiError::field("moves", format!("Hex has no {action}")).kind("no_pass");
    let hex_move = |action: Action| action.hex_move().ok_or_else(|| refuse(action));
    read_moves(GameKind::Hex, text)?.into_iter().map(hex_move).collect()
}

pub fn write_move(action: Action) -> String {
    if action == Action::SwapPieces { "swap".to_owned() } else { action.to_string() }
}

/// `number` is the move's place in its request.
pub fn play(board: &mut Board, action: Action, number: usize) -> Result<(), ApiError> {
    board.apply(action).map_err(|refusal| refusal.in_move(number))
}

#[derive(Clone, Copy, Serialize, ToSchema)]
pub struct StoneView {
    #[schema(value_type = String)]
    pub point: Text<Spot>,
    pub colour: Side,
    /// The move that placed it; 0 for a set-up stone.
    pub number: usize,
}

#[derive(Serialize, ToSchema)]
pub struct Finish {
    /// Null for a draw.
    pub winner: Option<Side>,
    /// The winning stones, if a move has just joined them.
    pub line: Vec<String>,
}

/// One of renju's 26 openings.
#[derive(Serialize, ToSchema)]
pub struct OpeningName {
    #[schema(example = "D4")]
    pub code: &'static str,
    pub name: &'static str,
    pub kanji: &'static str,
}

impl fmt::Display for OpeningName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} ({})", self.code, self.name, self.kanji)
    }
}

/// All that a board needs to show a position.
#[derive(Serialize, ToSchema)]
pub struct Scene {
    /// In the order in which they were placed.
    pub stones: Vec<StoneView>,
    pub to_move: Side,
    /// While Black is to move in renju: point to `double_three`, `double_four` or `overline`.
    #[schema(value_type = BTreeMap<String, names::Foul>)]
    pub forbidden: BTreeMap<String, &'static str>,
    pub can_swap: bool,
    /// Null while the game goes on.
    pub result: Option<Finish>,
    pub opening: Option<OpeningName>,
    /// Why the rules cannot judge this position, which a file may hold all the same.
    pub fault: Option<String>,
    /// That fault's kind and values, as in a refusal's `detail`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub fault_detail: Option<BTreeMap<&'static str, String>>,
    /// The same position as a request, with the moves since the last set-up or break of the rules.
    pub position: PositionText,
    /// The node of each of those moves.
    pub nodes: Vec<usize>,
}

impl Scene {
    pub fn new(record: &Record, node: NodeId) -> Scene {
        let mut walk = Walk::new(rules_of(record));
        record.tree.path(node).into_iter().for_each(|id| walk.visit(record, id));
        // Libraries play on past a five or a foul. The stones can still be judged as a set-up.
        let board = walk.position.board().or_else(|_| {
            walk.restart();
            walk.position.board()
        });
        let refusal = board.as_ref().err();
        let (fault, fault_detail) = refusal.map(|r| (r.message.clone(), r.detail.clone())).unzip();
        let board = board.ok();
        let live = board.as_ref().filter(|board| board.outcome().is_none());
        Scene {
            stones: walk.stones,
            to_move: walk.to_move.into(),
            forbidden: live.map(|board| board.forbidden()).unwrap_or_default(),
            can_swap: live.is_some_and(|board| board.can_swap()),
            result: board.as_ref().and_then(finish),
            opening: board.as_ref().and_then(|board| board.opening_name()),
            fault,
            fault_detail,
            position: walk.position,
            nodes: walk.nodes,
        }
    }

    pub fn stone(&self, spot: Spot) -> Option<Colour> {
        self.stones.iter().find(|stone| stone.point.0 == spot).map(|stone| stone.colour.into())
    }
}

fn finish(board: &Board) -> Option<Finish> {
    let winner = match board.outcome()? {
        Outcome::Win(colour) => Some(colour.into()),
        Outcome::Draw => None,
    };
    Some(Finish { winner, line: board.winning_line() })
}

/// Follows a line of a record whatever it holds, where `Record::replay` would stop.
struct Walk {
    stones: Vec<StoneView>,
    to_move: Colour,
    number: usize,
    position: PositionText,
    nodes: Vec<usize>,
}

impl Walk {
    fn new(Rules { game, rule, size, rows, opening }: Rules) -> Walk {
        let (rule, size, opening) = (rule.map(Text), Some(size), Some(opening));
        let position = PositionText { game, rule, size, rows, opening, ..PositionText::default() };
        Walk { stones: Vec::new(), to_move: Colour::Black, number: 0, position, nodes: Vec::new() }
    }

    fn visit(&mut self, Record { tree, .. }: &Record, node: NodeId) {
        let notes = tree.notes(node);
        // A problem often leaves it to its solution's first move to say whose turn it is.
        let first = tree.children(node).next().filter(|_| tree.turn(node).is_none());
        let first = first.and_then(|child| tree.turn(child)).filter(|t| t.action != Action::Resign);
        let stated = notes.to_move.or(first.map(|turn| turn.colour));
        if !notes.setup.is_empty() || stated.is_some_and(|side| side != self.to_move) {
            for &(spot, colour) in &notes.setup {
                self.put(spot, colour, 0);
            }
            // A gomoku diagram seldom says whose turn it is, but one more black stone does.
            let black_leads = self.position.game == GameKind::Gomoku
                && self.points(Side::Black).len() == self.points(Side::White).len() + 1;
            let implied = if black_leads { Colour::White } else { self.to_move };
            self.to_move = stated.unwrap_or(implied);
            self.restart();
        }
        if let Some(turn) = tree.turn(node).filter(|turn| turn.action != Action::Resign) {
            self.make(turn, node);
        }
    }

    fn make(&mut self, turn: Turn, node: NodeId) {
        if turn.colour != self.to_move {
            self.to_move = turn.colour;
            self.restart();
        }
        self.number += 1;
        self.to_move = turn.next_colour();
        if matches!(turn.action, Action::SwapPieces | Action::SwapSides) {
            self.position.opening = Some(Opening::Swap);
        }
        match (turn.action, &self.stones[..]) {
            (Action::Place(spot), _) => self.put(spot, Some(turn.colour), self.number),
            (Action::SwapPieces, &[StoneView { point: Text(first), .. }]) => {
                self.stones.clear();
                let mirrored = Spot::new(first.row(), first.column()).unwrap_or(first);
                self.put(mirrored, Some(Colour::White), self.number);
            }
            (Action::Pass, _) if self.position.game == GameKind::Hex => return self.restart(),
            _ => {}
        }
        let separator = if self.nodes.is_empty() { "" } else { " " };
        self.position.moves += &format!("{separator}{}", write_move(turn.action));
        self.nodes.push(node.index());
    }

    fn put(&mut self, spot: Spot, colour: Option<Colour>, number: usize) {
        self.stones.retain(|stone| stone.point.0 != spot);
        let point = Text(spot);
        self.stones.extend(colour.map(|colour| StoneView { point, colour: colour.into(), number }));
    }

    fn points(&self, side: Side) -> Vec<String> {
        strings(self.stones.iter().filter(|stone| stone.colour == side).map(|stone| stone.point.0))
    }

    /// Takes the stones so far as the set-up.
    fn restart(&mut self) {
        self.position.black = self.points(Side::Black).join(" ");
        self.position.white = self.points(Side::White).join(" ");
        self.position.to_move = Some(self.to_move.into());
        self.position.moves.clear();
        self.nodes.clear();
    }
}

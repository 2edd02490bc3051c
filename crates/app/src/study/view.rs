//! A study as clients see it: one node and its line, however large the tree.

use std::collections::BTreeMap;

use kifune_records::NodeId;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{LastChange, Study, Variations};
use crate::board::GameKind;
use crate::error::ApiError;
use crate::names;
use crate::position::{Scene, rules_of, write_move};
use crate::text::Side;

/// More than a board has points, so only a node with repeated moves loses any.
const MAX_CHILDREN: usize = 500;
/// Once a line has listed this many children, its other steps list few.
const MAX_BRANCHES: usize = 20_000;
const FEW_CHILDREN: usize = 4;
/// In characters, and more than a request can write. An export has the whole text.
const MAX_COMMENT: usize = 100_000;
const MAX_SHORT_TEXT: usize = 1_000;

#[derive(Clone, Copy, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct Place {
    /// Which of the file's games, from 0.
    pub game: Option<usize>,
    /// The node to show. The default is 0, the root.
    pub node: Option<usize>,
    /// A later node for the line to go through, in place of the main line. Any other is ignored.
    pub through: Option<usize>,
}

#[derive(Serialize, ToSchema)]
pub struct Branch {
    pub node: usize,
    /// Null for the root, and for a node that only sets up stones or holds notes.
    #[serde(rename = "move")]
    pub played: Option<String>,
    pub colour: Option<Side>,
}

#[derive(Serialize, ToSchema)]
pub struct Step {
    #[serde(flatten)]
    pub branch: Branch,
    /// The moves so far.
    pub number: usize,
    pub has_comment: bool,
    /// What may follow, main line first.
    pub children: Vec<Branch>,
    /// How many more there are. Those listed are then the ones around the line's next step.
    pub more_children: usize,
}

#[derive(Serialize, ToSchema)]
pub struct StudyView {
    pub id: String,
    /// Rises with every change. A request to change the study must quote it.
    pub revision: u32,
    pub title: String,
    pub can_undo: bool,
    pub last_change: Option<LastChange>,
    /// How many games the study has.
    pub games: usize,
    pub game: usize,
    /// The game's nodes are numbered below this. No number is ever used twice.
    pub nodes: usize,
    /// What the file says of this game: `black`, `white`, `result`, `event` and `date`.
    pub details: BTreeMap<&'static str, String>,
    pub node: usize,
    pub comment: String,
    /// Whether the comment is longer than the 100,000 characters given here.
    pub comment_is_cut: bool,
    /// Point to text.
    pub labels: BTreeMap<String, String>,
    pub scene: Scene,
    /// From the root, through the node, to the end of a variation.
    pub line: Vec<Step>,
}

/// It is stored for the list, so changing it needs a migration.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct StudySummary {
    pub id: String,
    pub revision: u32,
    pub title: String,
    /// Of the last change, in milliseconds since 1970.
    pub updated_ms: u64,
    pub games: usize,
    /// This and the rest are the first game's.
    pub game: GameKind,
    #[schema(value_type = Option<names::Rule>)]
    pub rule: Option<String>,
    pub size: usize,
    /// In Hex, the rows of a board that is not square; `size` then counts its columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub rows: Option<usize>,
    /// The start of the main line.
    pub moves: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct StudyList {
    pub studies: Vec<StudySummary>,
}

impl Study {
    /// The game, the node and the line that `place` means.
    pub(super) fn locate(&self, place: Place) -> Result<(usize, NodeId, Vec<NodeId>), ApiError> {
        let index = self.check_game(place.game.unwrap_or(0))?;
        let game = &self.games[index];
        let node = game.node(place.node.unwrap_or(0))?;
        let through = place.through.and_then(|number| game.node(number).ok());
        let through = through.filter(|&later| game.record.tree.path(later).contains(&node));
        Ok((index, node, game.line(through.unwrap_or(node))))
    }

    pub fn view(&self, place: Place) -> Result<StudyView, ApiError> {
        let (index, node, line) = self.locate(place)?;
        let game = &self.games[index];
        let tree = &game.record.tree;
        let details =
            [("black", "PB"), ("white", "PW"), ("result", "RE"), ("event", "EV"), ("date", "DT")];
        let short = |text: &str| cut(text, MAX_SHORT_TEXT);
        let detail = |(key, name)| Some((key, short(tree.notes(NodeId::ROOT).property(name)?)));
        let notes = tree.notes(node);
        let comment = cut(&notes.comment, MAX_COMMENT);
        Ok(StudyView {
            id: self.id.clone(),
            revision: self.revision,
            title: self.title.clone(),
            can_undo: self.last_change.is_some(),
            last_change: self.last_change,
            games: self.games.len(),
            game: index,
            nodes: tree.node_count(),
            details: details.into_iter().filter_map(detail).collect(),
            node: node.index(),
            comment_is_cut: comment.len() < notes.comment.len(),
            comment,
            labels: notes.labels.iter().map(|(at, text)| (at.to_string(), short(text))).collect(),
            scene: Scene::new(&game.record, node),
            line: steps(game, &line, node),
        })
    }

    pub(super) fn summary(&self, updated_ms: u64) -> StudySummary {
        const MOVES: usize = 8;
        let (first, rules) = (&self.games[0], rules_of(&self.games[0].record));
        let moves = first.line(NodeId::ROOT).into_iter().filter_map(|id| branch(first, id).played);
        StudySummary {
            id: self.id.clone(),
            revision: self.revision,
            title: self.title.clone(),
            updated_ms,
            games: self.games.len(),
            game: rules.game,
            rule: rules.rule.map(|rule| rule.to_string()),
            size: rules.size,
            rows: rules.rows,
            moves: moves.take(MOVES).collect(),
        }
    }
}

fn cut(text: &str, most: usize) -> String {
    text.chars().take(most).collect()
}

fn steps(game: &Variations, line: &[NodeId], shown: NodeId) -> Vec<Step> {
    let mut listed = 0;
    let step = |(depth, (&node, number)): (usize, (&NodeId, usize))| {
        let next = line.get(depth + 1).copied();
        let has_room = listed < MAX_BRANCHES || node == shown || next == Some(shown);
        let most = if has_room { MAX_CHILDREN } else { FEW_CHILDREN };
        // Stepping from one variation to the next thus reaches them all.
        let taken = game.children(node).position(|child| Some(child) == next).unwrap_or(0);
        let count = game.children(node).count();
        let first = taken.saturating_sub(most / 2).min(count.saturating_sub(most));
        let children = game.children(node).skip(first).take(most);
        let children: Vec<_> = children.map(|child| branch(game, child)).collect();
        listed += children.len();
        Step {
            branch: branch(game, node),
            number,
            has_comment: !game.record.tree.notes(node).comment.is_empty(),
            more_children: count - children.len(),
            children,
        }
    };
    line.iter().zip(game.move_numbers(line)).enumerate().map(step).collect()
}

fn branch(game: &Variations, node: NodeId) -> Branch {
    let turn = game.record.tree.turn(node);
    let (played, colour) = turn.map(|turn| (write_move(turn.action), turn.colour.into())).unzip();
    Branch { node: node.index(), played, colour }
}

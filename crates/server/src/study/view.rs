//! A study as clients see it: one node and its line, however large the tree.

use std::collections::BTreeMap;

use kifune_records::{Action, NodeId};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Study, Variations};
use crate::board::GameKind;
use crate::error::ApiError;
use crate::position::{Scene, rules_of, write_move};
use crate::text::Side;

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
    node: usize,
    /// Null for the root, and for a node that only sets up stones or holds notes.
    #[serde(rename = "move")]
    played: Option<String>,
    colour: Option<Side>,
}

#[derive(Serialize, ToSchema)]
pub struct Step {
    #[serde(flatten)]
    branch: Branch,
    /// The moves so far.
    number: usize,
    has_comment: bool,
    /// What may follow, main line first.
    children: Vec<Branch>,
}

#[derive(Serialize, ToSchema)]
pub struct StudyView {
    id: String,
    /// Rises with every change. A request to change the study must quote it.
    revision: u32,
    title: String,
    can_undo: bool,
    /// How many games the study has.
    games: usize,
    game: usize,
    /// The game's nodes are numbered below this. Only an undo lowers it.
    nodes: usize,
    /// What the file says of this game: `black`, `white`, `result`, `event` and `date`.
    details: BTreeMap<&'static str, String>,
    node: usize,
    comment: String,
    /// Point to text.
    labels: BTreeMap<String, String>,
    scene: Scene,
    /// From the root, through the node, to the end of a variation.
    line: Vec<Step>,
}

/// It is stored for the list, so changing it needs a migration.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct StudySummary {
    id: String,
    revision: u32,
    title: String,
    /// Of the last change, in milliseconds since 1970.
    updated_ms: u64,
    games: usize,
    /// This and the rest are the first game's.
    game: GameKind,
    rule: Option<String>,
    size: usize,
    /// The start of the main line.
    moves: Vec<String>,
}

impl Study {
    pub fn view(&self, place: Place) -> Result<StudyView, ApiError> {
        let index = self.check_game(place.game.unwrap_or(0))?;
        let game = &self.games[index];
        let (tree, node) = (&game.record.tree, game.node(place.node.unwrap_or(0))?);
        let through = place.through.and_then(|number| game.node(number).ok());
        let through = through.filter(|&later| tree.path(later).contains(&node));
        let mut number = 0;
        let step = |id: NodeId| {
            number += usize::from(tree.turn(id).is_some_and(|turn| turn.action != Action::Resign));
            Step {
                branch: branch(game, id),
                number,
                has_comment: !tree.notes(id).comment.is_empty(),
                children: game.children(id).into_iter().map(|id| branch(game, id)).collect(),
            }
        };
        let details =
            [("black", "PB"), ("white", "PW"), ("result", "RE"), ("event", "EV"), ("date", "DT")];
        let detail = |(key, name)| Some((key, tree.notes(NodeId::ROOT).property(name)?.to_owned()));
        let notes = tree.notes(node);
        Ok(StudyView {
            id: self.id.clone(),
            revision: self.revision,
            title: self.title.clone(),
            can_undo: self.batches > 0,
            games: self.games.len(),
            game: index,
            nodes: tree.node_count(),
            details: details.into_iter().filter_map(detail).collect(),
            node: node.index(),
            comment: notes.comment.clone(),
            labels: notes.labels.iter().map(|(at, text)| (at.to_string(), text.clone())).collect(),
            scene: Scene::new(&game.record, node),
            line: game.line(through.unwrap_or(node)).into_iter().map(step).collect(),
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
            moves: moves.take(MOVES).collect(),
        }
    }
}

fn branch(game: &Variations, node: NodeId) -> Branch {
    let turn = game.record.tree.turn(node);
    let (played, colour) = turn.map(|turn| (write_move(turn.action), turn.colour.into())).unzip();
    Branch { node: node.index(), played, colour }
}

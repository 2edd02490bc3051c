//! Reviews, kept with the study whose lines they judge.
//!
//! A review is no edit: it raises no revision, and no undo takes it back. It names its moves by
//! node, so it applies again when their deletion is undone.

use std::collections::HashSet;

use kifune_core::StopFlag;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::cache::check_unchanged;
use super::{Place, Study, Variations};
use crate::app::App;
use crate::error::ApiError;
use crate::position::{PositionText, Scene, rules_of};
use crate::questions::answers::Answer;
use crate::questions::{AnalysisRequest, Search};
use crate::store::StoredReview;

/// The line from the root to a node.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LineEnd {
    /// The study's.
    pub id: String,
    /// Which of its games, from 0.
    #[serde(default)]
    game: usize,
    node: usize,
}

/// Where a move is in its study. It is stored, so changing it needs a migration.
#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
pub struct Judged {
    node: usize,
    parent: usize,
    /// As the study's line counts it.
    number: usize,
}

/// A line as it was when its review began.
#[derive(Clone, Serialize, Deserialize)]
pub struct ReviewedLine {
    pub study: String,
    pub game: usize,
    /// Empty in Hex.
    pub rule: String,
    pub end: usize,
    pub position: PositionText,
    /// How many of its first moves belong to an opening that the players did not choose.
    pub imposed: usize,
    /// One for each of the position's moves.
    moves: Vec<Judged>,
}

/// A review on its way to the store.
#[derive(Serialize, Deserialize)]
pub struct FinishedReview {
    study: String,
    review: StoredReview,
}

#[derive(Default, Serialize, ToSchema)]
pub struct KeptReview {
    /// Null if none of this game's moves has been reviewed under its present rule.
    #[schema(value_type = Option<crate::questions::answers::Review>)]
    report: Option<serde_json::Value>,
    /// The place of each of the report's `moves`. It ends early where a move has been deleted.
    places: Vec<Judged>,
}

impl ReviewedLine {
    /// What there is to keep of an answer for this line.
    pub fn reviewed(self, answer: &Answer) -> Option<FinishedReview> {
        let Answer::Review(report) = answer else { return None };
        let judged = report.moves.iter().map(|one| self.moves[one.number - 1]).collect();
        let ReviewedLine { study, game, rule, end, .. } = self;
        let review =
            StoredReview { game, rule, node: end, judged, report: serde_json::json!(report) };
        Some(FinishedReview { study, review })
    }
}

impl Study {
    fn line_to_review(&self, end: &LineEnd) -> Result<ReviewedLine, ApiError> {
        let game = &self.games[self.check_game(end.game)?];
        let node = game.node(end.node)?;
        let path = game.record.tree.path(node);
        let scene = |&node: &kifune_records::NodeId| Scene::new(&game.record, node);
        // A line that goes on past the game's end is judged up to there.
        let Scene { position, nodes, .. } = match scene(&node) {
            whole if !whole.nodes.is_empty() => whole,
            _ => scene(&path[path[1..].partition_point(|node| !scene(node).nodes.is_empty())]),
        };
        let numbers = game.move_numbers(&path);
        let place = |(pair, &number): (&[kifune_records::NodeId], _)| Judged {
            node: pair[1].index(),
            parent: pair[0].index(),
            number,
        };
        let places = path.windows(2).zip(&numbers[1..]).map(place);
        let moves: Vec<_> = places.filter(|place| nodes.contains(&place.node)).collect();
        let tree = &game.record.tree;
        let opening = tree.main_line().filter(|&node| tree.turn(node).is_some());
        let opening = opening.take(game.record.imposed_moves());
        let imposed = opening.filter(|node| nodes.contains(&node.index())).count();
        if imposed > 0 && imposed == moves.len() {
            let cause = "all of this line is an opening that the players did not choose";
            return Err(ApiError::field("study", cause).kind("only_opening"));
        }
        let (game, rule, end) = (end.game, rule_name(game), end.node);
        Ok(ReviewedLine { study: self.id.clone(), game, rule, end, position, imposed, moves })
    }
}

impl App {
    /// Answers any question. A review of a study's line is stored before it is returned.
    pub fn ask(
        &self,
        request: AnalysisRequest,
        stop: &StopFlag,
        on_progress: &dyn Fn(Answer),
    ) -> Result<Answer, ApiError> {
        let (search, line) = self.begin_question(request)?;
        let answer = search.run(&self.engines, stop, on_progress)?;
        let review = line.and_then(|line| line.reviewed(&answer));
        review.map(|review| self.keep_review(review)).transpose()?;
        Ok(answer)
    }

    /// Checks a request, and finds the study's line that it names, if it names one.
    pub fn begin_question(
        &self,
        mut request: AnalysisRequest,
    ) -> Result<(Search, Option<ReviewedLine>), ApiError> {
        let find = |end: &LineEnd| self.study_cache().open(self, &end.id)?.line_to_review(end);
        let line = request.study.as_ref().map(find).transpose()?;
        line.as_ref().map(|line| request.set_line(line)).transpose()?;
        Ok((request.check()?, line))
    }

    pub fn keep_review(
        &self,
        FinishedReview { study, review }: FinishedReview,
    ) -> Result<(), ApiError> {
        let mut cache = self.study_cache();
        let summary = cache.open(self, &study)?.summary(self.now().ms);
        self.transact(|store| {
            check_unchanged(store, &summary.id, summary.revision)?;
            Ok(store.add_review(&summary, review)?)
        })
    }

    /// The review that judges most of the line that `place` shows; of equals, the latest.
    pub fn kept_review(&self, id: &str, place: Place) -> Result<KeptReview, ApiError> {
        let mut cache = self.study_cache();
        let study = cache.open(self, id)?;
        let (index, _, line) = study.locate(place)?;
        let (game, line) = (&study.games[index], line.iter().map(|node| node.index()));
        let line: HashSet<_> = line.collect();
        let standing = |(number, mut places): (i64, Vec<Judged>)| {
            places.truncate(places.partition_point(|place| game.node(place.node).is_ok()));
            (!places.is_empty()).then_some((number, places))
        };
        let shared = |places: &[Judged]| places.iter().filter(|p| line.contains(&p.node)).count();
        self.transact(|store| {
            let reviews = store.reviews(id, index, &rule_name(game))?;
            let best = reviews.into_iter().filter_map(standing).max_by_key(|(_, p)| shared(p));
            let Some((number, places)) = best else { return Ok(KeptReview::default()) };
            Ok(KeptReview { report: Some(store.review_report(id, number)?), places })
        })
    }
}

fn rule_name(game: &Variations) -> String {
    rules_of(&game.record).rule.map(|rule| rule.to_string()).unwrap_or_default()
}

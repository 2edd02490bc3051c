use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Stored;
use super::memory::Tables;
use crate::study::{Batch, Judged, Origin, StudySummary};

const DAY_MS: u64 = 24 * 60 * 60 * 1_000;
/// A study that is not listed holds only a position. It is deleted beyond either limit.
pub const UNLISTED_MS: u64 = 30 * DAY_MS;
pub const MAX_UNLISTED: u32 = 1_000;
/// Its use is noted no more often than this.
pub const SEEN_WITHIN_MS: u64 = DAY_MS;

pub struct AddedStudy<'a> {
    pub summary: &'a StudySummary,
    /// One that is not holds only a position, and may be deleted once it is long out of use.
    pub listed: bool,
    /// It passes to this study from any other that has it.
    pub key: Option<&'a str>,
    pub origin: &'a Origin,
    pub file: &'a [u8],
}

#[derive(Clone)]
pub struct StoredStudy {
    pub revision: u32,
    pub origin: Origin,
    pub file: Vec<u8>,
    /// Each entry with its row's number.
    pub journal: Vec<(i64, Batch)>,
}

/// It is stored, so changing it needs a migration.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredReview {
    pub game: usize,
    /// Empty in Hex.
    pub rule: String,
    /// Where the line ends.
    pub node: usize,
    pub judged: Vec<Judged>,
    pub report: Value,
}

impl StoredReview {
    /// Whether it is of the line that `other` is of, under the same rule.
    pub(crate) fn is_of(&self, other: &StoredReview) -> bool {
        (self.game, &self.rule, self.node) == (other.game, &other.rule, other.node)
    }
}

pub enum JournalChange<'a> {
    Add(&'a Batch),
    /// Takes the entry out, and leaves any other in its place.
    Replace(i64, Option<&'a Batch>),
}

/// A study is a summary, the file that it began as, a journal of edits, and reviews.
pub trait StudyStore {
    fn add_study(&mut self, study: AddedStudy<'_>) -> Stored<()>;

    fn study_revision(&self, id: &str) -> Stored<Option<u32>>;

    fn study_with_key(&self, key: &str) -> Stored<Option<String>>;

    /// Notes that the study is in use, in a store that deletes those that are not.
    fn touch_study(&mut self, _id: &str, _now_ms: u64) -> Stored<()> {
        Ok(())
    }

    fn load_study(&self, id: &str) -> Stored<Option<StoredStudy>>;

    /// Sets the revision to the summary's, and lists the study first.
    fn change_study(&mut self, summary: &StudySummary, change: JournalChange<'_>) -> Stored<()>;

    /// Replaces any earlier review of that line under that rule, and lists the study first.
    fn add_review(&mut self, summary: &StudySummary, review: StoredReview) -> Stored<()>;

    /// The number of each review and the moves that it judges, oldest first.
    fn reviews(&self, id: &str, game: usize, rule: &str) -> Stored<Vec<(i64, Vec<Judged>)>>;

    fn review_report(&self, id: &str, number: i64) -> Stored<Value>;

    /// Oldest first.
    fn all_reviews(&self, id: &str) -> Stored<Vec<StoredReview>>;

    /// Whether there was such a study.
    fn delete_study(&mut self, id: &str) -> Stored<bool>;

    /// Last changed first, starting after the study `before`. A damaged one hides no others.
    fn list_studies(&self, before: Option<&str>, limit: u32) -> Stored<Vec<StudySummary>>;
}

pub(super) struct StudyRow {
    summary: StudySummary,
    listed: bool,
    key: Option<String>,
    stored: StoredStudy,
    reviews: Vec<StoredReview>,
}

impl Tables {
    fn study(&self, id: &str) -> Option<&StudyRow> {
        self.studies.iter().find(|row| row.summary.id == id)
    }

    fn list_first(&mut self, summary: &StudySummary, change: impl FnOnce(&mut StudyRow)) {
        self.studies.sort_by_key(|row| row.summary.id == summary.id);
        if let Some(row) = self.studies.last_mut().filter(|row| row.summary.id == summary.id) {
            (row.summary, row.listed) = (summary.clone(), true);
            row.stored.revision = summary.revision;
            change(row);
        }
    }
}

impl StudyStore for Tables {
    fn add_study(&mut self, study: AddedStudy<'_>) -> Stored<()> {
        let AddedStudy { summary, listed, key, origin, file } = study;
        let (origin, file, key) = (origin.clone(), file.to_vec(), key.map(str::to_owned));
        let stored = StoredStudy { revision: 0, origin, file, journal: Vec::new() };
        self.studies.iter_mut().filter(|row| row.key == key).for_each(|row| row.key = None);
        let (summary, reviews) = (summary.clone(), Vec::new());
        self.studies.push(StudyRow { summary, listed, key, stored, reviews });
        Ok(())
    }

    fn study_revision(&self, id: &str) -> Stored<Option<u32>> {
        Ok(self.study(id).map(|row| row.stored.revision))
    }

    fn study_with_key(&self, key: &str) -> Stored<Option<String>> {
        let row = self.studies.iter().find(|row| row.key.as_deref() == Some(key));
        Ok(row.map(|row| row.summary.id.clone()))
    }

    fn load_study(&self, id: &str) -> Stored<Option<StoredStudy>> {
        Ok(self.study(id).map(|row| row.stored.clone()))
    }

    fn change_study(&mut self, summary: &StudySummary, change: JournalChange<'_>) -> Stored<()> {
        self.list_first(summary, |StudyRow { stored: StoredStudy { journal, .. }, .. }| {
            let (number, batch) = match change {
                JournalChange::Add(batch) => (summary.revision.into(), Some(batch)),
                JournalChange::Replace(number, batch) => (number, batch),
            };
            journal.retain(|entry| entry.0 != number);
            journal.extend(batch.map(|batch| (number, batch.clone())));
            journal.sort_by_key(|entry| entry.0);
        });
        Ok(())
    }

    fn add_review(&mut self, summary: &StudySummary, review: StoredReview) -> Stored<()> {
        self.list_first(summary, |row| {
            row.reviews.retain(|old| !old.is_of(&review));
            row.reviews.push(review);
        });
        Ok(())
    }

    fn reviews(&self, id: &str, game: usize, rule: &str) -> Stored<Vec<(i64, Vec<Judged>)>> {
        let all = (0..).zip(self.study(id).into_iter().flat_map(|row| &row.reviews));
        let fitting = all.filter(|(_, kept)| kept.game == game && kept.rule == rule);
        Ok(fitting.map(|(number, kept)| (number, kept.judged.clone())).collect())
    }

    fn review_report(&self, id: &str, number: i64) -> Stored<Value> {
        Ok(self.study(id).map_or(Value::Null, |row| row.reviews[number as usize].report.clone()))
    }

    fn all_reviews(&self, id: &str) -> Stored<Vec<StoredReview>> {
        Ok(self.study(id).map(|row| row.reviews.clone()).unwrap_or_default())
    }

    fn delete_study(&mut self, id: &str) -> Stored<bool> {
        Ok(self.studies.extract_if(.., |row| row.summary.id == id).count() > 0)
    }

    fn list_studies(&self, before: Option<&str>, limit: u32) -> Stored<Vec<StudySummary>> {
        let end = self.studies.iter().position(|row| Some(&*row.summary.id) == before);
        let rows = self.studies[..end.unwrap_or(self.studies.len())].iter().rev();
        Ok(rows
            .filter(|row| row.listed)
            .take(limit as usize)
            .map(|row| row.summary.clone())
            .collect())
    }
}

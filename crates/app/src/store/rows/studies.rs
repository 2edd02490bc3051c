//! Studies: a summary, the file that each began as, and a row for each edit and each review.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Draft;
use crate::store::{
    AddedStudy, JournalChange, MAX_UNLISTED, SEEN_WITHIN_MS, Stored, StoredReview, StoredStudy,
    StudyStore, UNLISTED_MS,
};
use crate::study::{Batch, Judged, Origin, StudySummary};
use crate::text::Base64;

const HEADS: &str = "study/";
const EDITS: &str = "study-edit/";
const REVIEWS: &str = "study-review/";

#[derive(Serialize, Deserialize)]
struct Head {
    /// Rises with each change of any study.
    number: i64,
    listed: bool,
    key: Option<String>,
    seen_ms: u64,
    summary: StudySummary,
}

impl StudyStore for Draft<'_> {
    fn add_study(&mut self, study: AddedStudy<'_>) -> Stored<()> {
        let AddedStudy { summary, listed, key, origin, file } = study;
        let (id, seen_ms) = (&summary.id, summary.updated_ms);
        let mut heads: Vec<Head> = self.undamaged(HEADS)?;
        for head in heads.iter_mut().filter(|head| key.is_some() && head.key.as_deref() == key) {
            head.key = None;
            self.put(head_key(&head.summary.id), head)?;
        }
        heads.retain(|head| !head.listed);
        heads.sort_by_key(|head| Reverse((head.seen_ms, head.number)));
        for (place, head) in (1..).zip(&heads) {
            if place >= MAX_UNLISTED || head.seen_ms + UNLISTED_MS < seen_ms {
                // It has neither edits nor reviews.
                self.written.insert(head_key(&head.summary.id), None);
                self.written.insert(file_key(&head.summary.id), None);
            }
        }
        let (number, key) = (self.count("studies")?, key.map(str::to_owned));
        self.put(head_key(id), &Head { number, listed, key, seen_ms, summary: summary.clone() })?;
        self.put(file_key(id), &(origin, Base64(file.to_vec())))
    }

    fn study_revision(&self, id: &str) -> Stored<Option<u32>> {
        Ok(self.json(&head_key(id))?.map(|head: Head| head.summary.revision))
    }

    fn study_with_key(&self, key: &str) -> Stored<Option<String>> {
        let mut heads = self.undamaged::<Head>(HEADS)?.into_iter();
        Ok(heads.find(|head| head.key.as_deref() == Some(key)).map(|head| head.summary.id))
    }

    fn touch_study(&mut self, id: &str, now_ms: u64) -> Stored<()> {
        let is_old = |head: &Head| !head.listed && head.seen_ms + SEEN_WITHIN_MS < now_ms;
        let Some(head) = self.json(&head_key(id))?.filter(is_old) else { return Ok(()) };
        self.put(head_key(id), &Head { seen_ms: now_ms, ..head })
    }

    fn load_study(&self, id: &str) -> Stored<Option<StoredStudy>> {
        let Some(revision) = self.study_revision(id)? else { return Ok(None) };
        let (origin, Base64(file)): (Origin, _) = self.required(&file_key(id))?;
        let journal = self.all(&prefix(EDITS, id))?;
        Ok(Some(StoredStudy { revision, origin, file, journal }))
    }

    fn change_study(&mut self, summary: &StudySummary, change: JournalChange<'_>) -> Stored<()> {
        let next = self.list_first(summary)?;
        let (number, batch): (_, Option<&Batch>) = match change {
            JournalChange::Add(batch) => (next, Some(batch)),
            JournalChange::Replace(number, batch) => (number, batch),
        };
        let key = numbered_key(EDITS, &summary.id, number);
        match batch {
            Some(batch) => self.put(key, &(number, batch)),
            None => self.delete(key).map(drop),
        }
    }

    fn add_review(&mut self, summary: &StudySummary, review: StoredReview) -> Stored<()> {
        let id = &summary.id;
        for (number, _) in self.numbered_reviews(id)?.iter().filter(|old| old.1.is_of(&review)) {
            self.delete(numbered_key(REVIEWS, id, *number))?;
        }
        let number = self.list_first(summary)?;
        self.put(numbered_key(REVIEWS, id, number), &(number, review))
    }

    fn reviews(&self, id: &str, game: usize, rule: &str) -> Stored<Vec<(i64, Vec<Judged>)>> {
        let all = self.numbered_reviews(id)?.into_iter();
        let fitting = all.filter(|(_, kept)| kept.game == game && kept.rule == rule);
        Ok(fitting.map(|(number, kept)| (number, kept.judged)).collect())
    }

    fn review_report(&self, id: &str, number: i64) -> Stored<Value> {
        Ok(self.required::<(i64, StoredReview)>(&numbered_key(REVIEWS, id, number))?.1.report)
    }

    fn all_reviews(&self, id: &str) -> Stored<Vec<StoredReview>> {
        Ok(self.numbered_reviews(id)?.into_iter().map(|(_, review)| review).collect())
    }

    fn delete_study(&mut self, id: &str) -> Stored<bool> {
        let parts = [self.keys(&prefix(EDITS, id))?, self.keys(&prefix(REVIEWS, id))?];
        let existed = self.delete(head_key(id))?;
        if existed {
            let keys = parts.into_iter().flatten().chain([file_key(id)]);
            self.written.extend(keys.map(|key| (key, None)));
        }
        Ok(existed)
    }

    fn list_studies(&self, before: Option<&str>, limit: u32) -> Stored<Vec<StudySummary>> {
        let mut heads: Vec<Head> = self.undamaged(HEADS)?;
        heads.sort_by_key(|head| Reverse(head.number));
        let last = heads.iter().position(|head| Some(&*head.summary.id) == before);
        let rest = heads.into_iter().skip(last.map_or(0, |last| last + 1));
        Ok(rest.filter(|head| head.listed).take(limit as usize).map(|head| head.summary).collect())
    }
}

impl Draft<'_> {
    /// Returns the study's new number.
    fn list_first(&mut self, summary: &StudySummary) -> Stored<i64> {
        let (key, number) = (head_key(&summary.id), self.count("studies")?);
        let head = Head { number, listed: true, summary: summary.clone(), ..self.required(&key)? };
        self.put(key, &head).map(|()| number)
    }

    fn numbered_reviews(&self, id: &str) -> Stored<Vec<(i64, StoredReview)>> {
        self.all(&prefix(REVIEWS, id))
    }
}

fn head_key(id: &str) -> String {
    format!("{HEADS}{id}")
}

fn file_key(id: &str) -> String {
    format!("study-file/{id}")
}

fn prefix(table: &str, id: &str) -> String {
    format!("{table}{id}/")
}

/// The keys sort as their numbers do.
fn numbered_key(table: &str, id: &str, number: i64) -> String {
    format!("{}{number:012}", prefix(table, id))
}

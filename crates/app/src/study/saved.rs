//! A study in a backup: its file, its journal and its reviews, so that undo works as before.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Batch, Origin, Study, StudySummary};
use crate::backup::{RestoreReport, check_identity, next_id};
use crate::store::{AddedStudy, JournalChange, Stored, StoredReview, Transaction};
use crate::text::Base64;

/// Far more nodes than undone edits can have added.
const MAX_SKIPPED: usize = 1 << 22;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedStudy {
    id: String,
    revision: u32,
    updated_ms: u64,
    origin: Origin,
    file: Base64,
    journal: Vec<Batch>,
    reviews: Vec<StoredReview>,
}

pub(crate) struct CheckedStudy {
    saved: SavedStudy,
    summary: StudySummary,
}

impl SavedStudy {
    /// The listed ones, least lately changed first. The others hold only a position.
    pub fn all(store: &dyn Transaction) -> Stored<Vec<SavedStudy>> {
        let mut studies = Vec::new();
        for StudySummary { id, updated_ms, .. } in store.list_studies(None, u32::MAX)? {
            let Some(stored) = store.load_study(&id)? else { continue };
            studies.push(SavedStudy {
                revision: stored.revision,
                updated_ms,
                origin: stored.origin,
                file: Base64(stored.file),
                journal: stored.journal.into_iter().map(|(_, batch)| batch).collect(),
                reviews: store.all_reviews(&id)?,
                id,
            });
        }
        studies.reverse();
        Ok(studies)
    }

    pub fn check(mut self) -> Result<CheckedStudy, String> {
        check_identity(&self.id, self.revision)?;
        let study = Study::read(self.id.clone(), &mut self.origin, &self.file.0);
        let mut study = study.map_err(|refusal| format!("file: {refusal}"))?;
        let mut skipped = 0_usize;
        for (at, batch) in self.journal.iter().enumerate() {
            skipped = skipped.saturating_add(batch.skipped);
            if skipped > MAX_SKIPPED {
                return Err(format!("journal[{at}]: it skips too many nodes"));
            }
            study.apply_batch(batch).map_err(|(_, refusal)| format!("journal[{at}]: {refusal}"))?;
        }
        let is_unsound = |review: &StoredReview| {
            review.report["moves"].as_array().is_none_or(|all| all.len() != review.judged.len())
        };
        if let Some(at) = self.reviews.iter().position(is_unsound) {
            return Err(format!("reviews[{at}]: its report is not of the moves that it judges"));
        }
        Ok(CheckedStudy { summary: study.summary(self.updated_ms), saved: self })
    }
}

impl CheckedStudy {
    pub fn restore(self, store: &mut dyn Transaction, report: &mut RestoreReport) -> Stored<()> {
        let CheckedStudy { saved, mut summary } = self;
        let (origin, file) = (&saved.origin, &saved.file.0);
        // How many entries the journal here has, if that or the file's is the start of the other.
        let mut known = None;
        while let Some(ours) = store.load_study(&summary.id)? {
            let mut pairs = ours.journal.iter().zip(&saved.journal);
            if ours.file == *file && pairs.all(|(ours, theirs)| json!(ours.1) == json!(theirs)) {
                (known, summary.revision) = (Some(ours.journal.len()), ours.revision);
                break;
            }
            summary.id = next_id(&summary.id);
        }
        if known.is_none() {
            store.add_study(AddedStudy {
                summary: &summary,
                listed: true,
                key: None,
                origin,
                file,
            })?;
            report.copies += u64::from(summary.id != saved.id);
        }
        let edits = saved.journal.get(known.unwrap_or(0)..);
        if let Some(edits @ [_, ..]) = edits {
            let before = saved.revision.saturating_sub(edits.len() as u32);
            summary.revision = summary.revision.max(before);
            for batch in edits {
                summary.revision += 1;
                store.change_study(&summary, JournalChange::Add(batch))?;
            }
        }
        let ours = store.all_reviews(&summary.id)?;
        let mut reviews = saved.reviews;
        reviews.retain(|review| !ours.iter().any(|own| own.is_of(review)));
        let has_edits = edits.is_some_and(|edits| !edits.is_empty());
        report.studies += u64::from(known.is_none() || has_edits || !reviews.is_empty());
        // The study here has gone further than the file's, and so its own summary is the true one.
        if edits.is_none() && !reviews.is_empty() {
            let mut listed = store.list_studies(None, u32::MAX)?.into_iter();
            summary = listed.find(|own| own.id == summary.id).unwrap_or(summary);
        }
        reviews.into_iter().try_for_each(|review| store.add_review(&summary, review))
    }
}

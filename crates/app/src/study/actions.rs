//! What a user can do with studies. One request works on them at a time, and games do not wait.

use std::sync::{MutexGuard, PoisonError};

use kifune_records::{Format, Record, Written};

use super::cache::{check_unchanged, no_such_study, read_file, replay};
use super::{
    Batch, Cache, Edits, Import, NewStudy, Origin, Page, Place, Study, StudyList, StudyView, Undo,
    Variations, check_text,
};
use crate::app::App;
use crate::error::{ApiError, Code};
use crate::store::{AddedStudy, JournalChange, page_size};

const MAX_KEY: usize = 100;
const MAX_EDITS: usize = 500;

type Shown = Result<StudyView, ApiError>;

impl App {
    /// Shows the position's last move. The study joins the list with its first edit or review.
    pub fn create_study(&self, NewStudy { title, position, key }: NewStudy) -> Shown {
        let record = position.record()?;
        let place = Place { node: Some(record.tree.end().index()), ..Place::default() };
        let file = kifune_records::write(&[record], Format::Sgf).map_err(ApiError::internal)?.bytes;
        self.start_study(Origin { title, ..Origin::default() }, &file, false, key.as_deref(), place)
    }

    pub fn import_study(&self, request: Import, file: &[u8]) -> Shown {
        let Import { title, game, size, rows, rule, encoding, key } = request;
        let (title, game) = (title.unwrap_or_default(), game.unwrap_or_default());
        let origin = Origin { title, game, size, rows, rule, encoding, literal: false };
        self.start_study(origin, file, true, key.as_deref(), Place::default())
    }

    pub fn study(&self, id: &str, place: Place) -> Shown {
        self.study_cache().open(self, id)?.view(place)
    }

    pub fn studies(&self, Page { before, limit }: Page) -> Result<StudyList, ApiError> {
        let limit = page_size(limit)?;
        self.transact(|store| {
            if let Some(id) = &before {
                store.study_revision(id)?.ok_or_else(no_such_study)?;
            }
            Ok(StudyList { studies: store.list_studies(before.as_deref(), limit)? })
        })
    }

    /// Makes every edit or none.
    pub fn edit_study(&self, id: &str, request: Edits) -> Shown {
        let Edits { revision, game, edits, node, through } = request;
        if !(1..=MAX_EDITS).contains(&edits.len()) {
            return Err(ApiError::field("edits", format!("give from 1 to {MAX_EDITS}")));
        }
        let mut cache = self.study_cache();
        // On an error a study that has changed is not put back, and so is read afresh.
        let mut study = cache.take_current(self, id, revision)?;
        let batch = Batch { game, edits, revision: revision + 1, skipped: 0 };
        let reached = match study.apply_batch(&batch) {
            Ok(node) => node,
            Err((0, refusal)) => {
                cache.put(study);
                return Err(refusal);
            }
            Err((_, refusal)) => return Err(refusal),
        };
        study.revision = batch.revision;
        let node = node.or(Some(reached.index()));
        let view = study.view(Place { game: Some(game), node, through })?;
        self.save_study(&study, JournalChange::Add(&batch))?;
        cache.put(study);
        Ok(view)
    }

    /// Takes back the last batch of edits, and shows where it began.
    pub fn undo_edits(&self, id: &str, Undo { revision }: Undo) -> Shown {
        let mut cache = self.study_cache();
        let node_counts = |study: &Study| -> Vec<_> {
            study.games.iter().map(|game| game.record.tree.node_count()).collect()
        };
        let counts = node_counts(&cache.take_current(self, id, revision)?);
        let (mut study, mut journal) = read_file(self, id)?;
        let last = journal.iter().rposition(|(_, batch)| !batch.edits.is_empty());
        let last =
            last.ok_or_else(|| Code::Stale.because("there is nothing to undo").kind("no_undo"))?;
        let (number, Batch { game, edits, .. }) = journal.remove(last);
        replay(&mut study, &journal)?;
        // Every later entry only skips numbers, so this one may do its own skipping last.
        let skipped = counts[game].saturating_sub(node_counts(&study)[game]);
        let gap = Batch { game, skipped, ..Batch::default() };
        study.apply_batch(&gap).map_err(|(_, refusal)| refusal)?;
        study.revision = revision + 1;
        self.save_study(&study, JournalChange::Replace(number, (skipped > 0).then_some(&gap)))?;
        let node = edits.first().and_then(|edit| edit.node());
        cache.put(study).view(Place { game: Some(game), node, through: None })
    }

    pub fn delete_study(&self, id: &str) -> Result<(), ApiError> {
        self.study_cache().close(id);
        self.transact(|store| store.delete_study(id)?.then_some(()).ok_or_else(no_such_study))
    }

    pub fn export_study(&self, id: &str, format: Format) -> Result<Written, ApiError> {
        let mut cache = self.study_cache();
        let games = cache.open(self, id)?.games.iter();
        let records: Vec<Record> = games.map(Variations::to_record).collect();
        Ok(kifune_records::write(&records, format)?)
    }

    /// For a front end that has had to drop writes which the store took, since an open study may
    /// hold them.
    pub fn close_studies(&self) {
        *self.study_cache() = Cache::default();
    }

    pub(crate) fn study_cache(&self) -> MutexGuard<'_, Cache> {
        self.open_studies.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Shows `place` in a new study, or in the one that `key` has started, if that still has it.
    pub(crate) fn start_study(
        &self,
        mut origin: Origin,
        file: &[u8],
        listed: bool,
        key: Option<&str>,
        place: Place,
    ) -> Shown {
        let mut cache = self.study_cache();
        if let Some(key) = key.map(|key| check_text("key", key, MAX_KEY)).transpose()?
            && let Some(id) = self.transact(|store| Ok(store.study_with_key(&key)?))?
            && let Ok(view) = cache.open(self, &id).and_then(|study| study.view(place))
        {
            return Ok(view);
        }
        let study = Study::read(self.new_id()?, &mut origin, file)?;
        let summary = study.summary(self.now().ms);
        let added = AddedStudy { summary: &summary, listed, key, origin: &origin, file };
        self.transact(|store| Ok(store.add_study(added)?))?;
        cache.put(study).view(place)
    }

    fn save_study(&self, study: &Study, change: JournalChange<'_>) -> Result<(), ApiError> {
        let summary = study.summary(self.now().ms);
        self.transact(|store| {
            check_unchanged(store, &study.id, study.revision - 1)?;
            Ok(store.change_study(&summary, change)?)
        })
    }
}

//! The studies that are open, kept in step with the database.

use kifune_records::NodeId;

use super::{Batch, Origin, Place, Study, StudyView};
use crate::app::{App, new_id};
use crate::error::{ApiError, Code};

/// Those least lately used are closed beyond either limit. The one in use always stays.
const MAX_OPEN: usize = 64;
const MAX_OPEN_NODES: usize = 4_000_000;

/// Least lately used first.
#[derive(Default)]
pub struct Shelf(Vec<Study>);

impl Shelf {
    /// A study that is not `listed` joins the list with its first edit.
    pub fn create(
        &mut self,
        app: &App,
        mut origin: Origin,
        file: &[u8],
        listed: bool,
    ) -> Result<&Study, ApiError> {
        let study = Study::read(new_id()?, &mut origin, file)?;
        let summary = study.summary(app.now().ms);
        app.with_store(|store| Ok(store.add_study(&study.id, &summary, listed, &origin, file)?))?;
        Ok(self.put(study))
    }

    pub fn open(&mut self, app: &App, id: &str) -> Result<&Study, ApiError> {
        let study = self.take(app, id)?;
        Ok(self.put(study))
    }

    /// Makes every edit or none, and shows `place`, or else where the last edit leads.
    pub fn edit(
        &mut self,
        app: &App,
        (id, revision): (&str, u32),
        batch: &Batch,
        place: Place,
    ) -> Result<StudyView, ApiError> {
        // On an error a study that has changed is not put back, and so is read afresh.
        let (mut study, mut reached) = (self.take_current(app, id, revision)?, NodeId::ROOT);
        for (done, edit) in batch.edits.iter().enumerate() {
            match study.apply(batch.game, edit) {
                Ok(node) => reached = node,
                Err(refusal) if done == 0 => {
                    self.put(study);
                    return Err(refusal);
                }
                Err(refusal) => return Err(refusal),
            }
        }
        (study.revision, study.batches) = (revision + 1, study.batches + 1);
        let view = study.view(Place { node: place.node.or(Some(reached.index())), ..place })?;
        save(app, &study, Some(batch))?;
        self.put(study);
        Ok(view)
    }

    /// Takes back the last batch of edits, and shows where it began.
    pub fn undo(&mut self, app: &App, id: &str, revision: u32) -> Result<StudyView, ApiError> {
        drop(self.take_current(app, id, revision)?);
        let (mut study, mut journal) = read_file(app, id)?;
        let last = journal.pop().ok_or_else(|| Code::Stale.because("there is nothing to undo"))?;
        replay(&mut study, &journal)?;
        study.revision = revision + 1;
        save(app, &study, None)?;
        let node = last.edits.first().and_then(|edit| edit.node());
        self.put(study).view(Place { game: Some(last.game), node, through: None })
    }

    pub fn delete(&mut self, app: &App, id: &str) -> Result<(), ApiError> {
        self.0.retain(|study| study.id != id);
        app.with_store(|store| store.delete_study(id)?.then_some(()).ok_or_else(no_such_study))
    }

    fn take_current(&mut self, app: &App, id: &str, theirs: u32) -> Result<Study, ApiError> {
        let study = self.take(app, id)?;
        if study.revision == theirs {
            return Ok(study);
        }
        let ours = self.put(study).revision;
        let cause = format!("the request is for revision {theirs}, but the study is at {ours}");
        Err(Code::Stale.because(cause))
    }

    fn take(&mut self, app: &App, id: &str) -> Result<Study, ApiError> {
        // A second copy of the app may have changed it.
        let revision = app.with_store(|store| Ok(store.study_revision(id)?))?;
        let open = self.0.iter().position(|study| study.id == id).map(|at| self.0.remove(at));
        if let Some(study) = open.filter(|study| Some(study.revision) == revision) {
            return Ok(study);
        }
        let (mut study, journal) = read_file(app, id)?;
        replay(&mut study, &journal)?;
        Ok(study)
    }

    fn put(&mut self, study: Study) -> &Study {
        let nodes = |others: &[Study]| others.iter().chain([&study]).map(Study::node_count).sum();
        while !self.0.is_empty() && (self.0.len() >= MAX_OPEN || MAX_OPEN_NODES < nodes(&self.0)) {
            self.0.remove(0);
        }
        self.0.push(study);
        &self.0[self.0.len() - 1]
    }
}

/// The study as it began, but at its present revision, and the edits since.
fn read_file(app: &App, id: &str) -> Result<(Study, Vec<Batch>), ApiError> {
    let mut stored = app.with_store(|store| store.load_study(id)?.ok_or_else(no_such_study))?;
    let study = Study::read(id.to_owned(), &mut stored.origin, &stored.file);
    let study = study.map_err(|refusal| damaged(id, &refusal))?;
    Ok((Study { revision: stored.revision, ..study }, stored.journal))
}

fn replay(study: &mut Study, journal: &[Batch]) -> Result<(), ApiError> {
    for batch in journal {
        for edit in &batch.edits {
            study.apply(batch.game, edit).map_err(|refusal| damaged(&study.id, &refusal))?;
        }
        study.batches += 1;
    }
    Ok(())
}

/// Adds `batch` to the journal, or without one drops the last entry.
fn save(app: &App, study: &Study, batch: Option<&Batch>) -> Result<(), ApiError> {
    let summary = study.summary(app.now().ms);
    app.with_store(|store| {
        if store.study_revision(&study.id)? != Some(study.revision - 1) {
            return Err(Code::Stale.because("the study has just been changed"));
        }
        Ok(store.change_study(&study.id, &summary, batch)?)
    })
}

fn no_such_study() -> ApiError {
    Code::NotFound.because("no such study")
}

fn damaged(id: &str, refusal: &ApiError) -> ApiError {
    ApiError::internal(format!("study {id} is damaged: {}", refusal.message))
}

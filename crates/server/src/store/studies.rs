//! Studies: a summary, the file that each began as, and a journal of edits.

use rusqlite::{OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{StoreError, Transaction};
use crate::study::{Batch, Origin, StudySummary};

pub struct StoredStudy {
    pub revision: u32,
    pub origin: Origin,
    pub file: Vec<u8>,
    pub journal: Vec<Batch>,
}

impl Transaction<'_> {
    pub fn add_study(
        &self,
        id: &str,
        summary: &StudySummary,
        listed: bool,
        origin: &Origin,
        file: &[u8],
    ) -> Result<(), StoreError> {
        let sql = "INSERT INTO studies (id, revision, listed, summary) VALUES (?1, 0, ?2, ?3)";
        self.0.execute(sql, params![id, listed, encode(id, summary)?])?;
        let sql = "INSERT INTO study_files (study, origin, file) VALUES (?1, ?2, ?3)";
        self.0.execute(sql, params![id, encode(id, origin)?, file])?;
        Ok(())
    }

    pub fn study_revision(&self, id: &str) -> Result<Option<u32>, StoreError> {
        let sql = "SELECT revision FROM studies WHERE id = ?1";
        Ok(self.0.query_row(sql, [id], |row| row.get(0)).optional()?)
    }

    pub fn load_study(&self, id: &str) -> Result<Option<StoredStudy>, StoreError> {
        let Some(revision) = self.study_revision(id)? else { return Ok(None) };
        let sql = "SELECT origin, file FROM study_files WHERE study = ?1";
        let (origin, file): (String, Vec<u8>) =
            self.0.query_row(sql, [id], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let mut statement =
            self.0.prepare("SELECT batch FROM study_edits WHERE study = ?1 ORDER BY number")?;
        let rows = statement.query_map([id], |row| row.get::<_, String>(0))?;
        let journal = rows.map(|json| decode(id, &json?)).collect::<Result<_, _>>()?;
        Ok(Some(StoredStudy { revision, origin: decode(id, &origin)?, file, journal }))
    }

    /// Raises the revision, and adds `batch` to the journal, or without one drops the last entry.
    pub fn change_study(
        &self,
        id: &str,
        summary: &StudySummary,
        batch: Option<&Batch>,
    ) -> Result<(), StoreError> {
        let sql = "UPDATE studies SET revision = revision + 1, listed = 1, summary = ?2,
                   number = (SELECT max(number) + 1 FROM studies) WHERE id = ?1";
        self.0.execute(sql, params![id, encode(id, summary)?])?;
        if let Some(batch) = batch {
            let sql = "INSERT INTO study_edits (study, batch) VALUES (?1, ?2)";
            self.0.execute(sql, params![id, encode(id, batch)?])?;
        } else {
            let sql = "DELETE FROM study_edits
                       WHERE number = (SELECT max(number) FROM study_edits WHERE study = ?1)";
            self.0.execute(sql, [id])?;
        }
        Ok(())
    }

    /// Whether there was such a study.
    pub fn delete_study(&self, id: &str) -> Result<bool, StoreError> {
        self.0.execute("DELETE FROM study_edits WHERE study = ?1", [id])?;
        self.0.execute("DELETE FROM study_files WHERE study = ?1", [id])?;
        Ok(self.0.execute("DELETE FROM studies WHERE id = ?1", [id])? > 0)
    }

    /// Last changed first, starting after the study `before`. A damaged one hides no others.
    pub fn list_studies(
        &self,
        before: Option<&str>,
        limit: u32,
    ) -> Result<Vec<StudySummary>, StoreError> {
        let mut statement = self.0.prepare(
            "SELECT id, summary FROM studies
             WHERE listed AND (?1 IS NULL OR number < (SELECT number FROM studies WHERE id = ?1))
             ORDER BY number DESC",
        )?;
        let (mut rows, mut studies) = (statement.query([before])?, Vec::new());
        while studies.len() < limit as usize
            && let Some(row) = rows.next()?
        {
            match decode(&row.get::<_, String>(0)?, &row.get::<_, String>(1)?) {
                Ok(study) => studies.push(study),
                Err(damage) => tracing::warn!("{damage}"),
            }
        }
        Ok(studies)
    }
}

fn encode(id: &str, value: &impl Serialize) -> Result<String, StoreError> {
    serde_json::to_string(value).map_err(|cause| damaged(id, &cause))
}

fn decode<T: DeserializeOwned>(id: &str, json: &str) -> Result<T, StoreError> {
    serde_json::from_str(json).map_err(|cause| damaged(id, &cause))
}

fn damaged(id: &str, cause: &serde_json::Error) -> StoreError {
    StoreError::DamagedStudy { id: id.to_owned(), cause: cause.to_string() }
}

//! Studies: a summary, the file that each began as, a journal of edits, and reviews.

use rusqlite::{OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{StoreError, Transaction};
use kifune_app::store::{
    AddedStudy, JournalChange, MAX_UNLISTED, SEEN_WITHIN_MS, Stored, StoredReview, StoredStudy,
    StudyStore, UNLISTED_MS,
};
use kifune_app::study::{Judged, StudySummary};

impl StudyStore for Transaction<'_> {
    fn add_study(&mut self, study: AddedStudy<'_>) -> Stored<()> {
        let AddedStudy { summary, listed, key, origin, file } = study;
        let (id, now_ms) = (&summary.id, summary.updated_ms as i64);
        let sql = "DELETE FROM studies WHERE NOT listed AND (seen_ms < ?1 OR number IN (
                       SELECT number FROM studies WHERE NOT listed
                       ORDER BY seen_ms DESC, number DESC LIMIT -1 OFFSET ?2))";
        self.0.execute(sql, params![now_ms - UNLISTED_MS as i64, MAX_UNLISTED - 1])?;
        self.0.execute("UPDATE studies SET key = NULL WHERE key = ?1", [key])?;
        let sql = "INSERT INTO studies (id, revision, listed, summary, key, seen_ms)
                   VALUES (?1, 0, ?2, ?3, ?4, ?5)";
        self.0.execute(sql, params![id, listed, encode(id, summary)?, key, now_ms])?;
        let sql = "INSERT INTO study_files (study, origin, file) VALUES (?1, ?2, ?3)";
        self.0.execute(sql, params![id, encode(id, origin)?, file])?;
        Ok(())
    }

    fn study_revision(&self, id: &str) -> Stored<Option<u32>> {
        let sql = "SELECT revision FROM studies WHERE id = ?1";
        Ok(self.0.query_row(sql, [id], |row| row.get(0)).optional()?)
    }

    fn study_with_key(&self, key: &str) -> Stored<Option<String>> {
        let sql = "SELECT id FROM studies WHERE key = ?1";
        Ok(self.0.query_row(sql, [key], |row| row.get(0)).optional()?)
    }

    fn touch_study(&mut self, id: &str, now_ms: u64) -> Stored<()> {
        let sql =
            "UPDATE studies SET seen_ms = ?2 WHERE id = ?1 AND NOT listed AND seen_ms < ?2 - ?3";
        self.0.execute(sql, params![id, now_ms as i64, SEEN_WITHIN_MS as i64])?;
        Ok(())
    }

    fn load_study(&self, id: &str) -> Stored<Option<StoredStudy>> {
        let Some(revision) = self.study_revision(id)? else { return Ok(None) };
        let sql = "SELECT origin, file FROM study_files WHERE study = ?1";
        let (origin, file): (String, Vec<u8>) =
            self.0.query_row(sql, [id], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let sql = "SELECT number, batch FROM study_edits WHERE study = ?1 ORDER BY number";
        let journal = self.numbered(id, sql, [id])?;
        Ok(Some(StoredStudy { revision, origin: decode(id, &origin)?, file, journal }))
    }

    fn change_study(&mut self, summary: &StudySummary, change: JournalChange<'_>) -> Stored<()> {
        let id = &summary.id;
        self.list_first(summary)?;
        match change {
            JournalChange::Add(batch) => {
                let sql = "INSERT INTO study_edits (study, batch) VALUES (?1, ?2)";
                self.0.execute(sql, params![id, encode(id, batch)?])?
            }
            JournalChange::Replace(number, Some(batch)) => {
                let sql = "UPDATE study_edits SET batch = ?2 WHERE number = ?1";
                self.0.execute(sql, params![number, encode(id, batch)?])?
            }
            JournalChange::Replace(number, None) => {
                self.0.execute("DELETE FROM study_edits WHERE number = ?1", [number])?
            }
        };
        Ok(())
    }

    fn add_review(&mut self, summary: &StudySummary, review: StoredReview) -> Stored<()> {
        let StoredReview { game, rule, node, judged, report } = review;
        let (id, game, end) = (&summary.id, game as i64, node as i64);
        let sql = "REPLACE INTO study_reviews (study, game, rule, node, judged, report)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
        let (judged, report) = (encode(id, &judged)?, encode(id, &report)?);
        self.0.execute(sql, params![id, game, rule, end, judged, report])?;
        self.list_first(summary)
    }

    fn reviews(&self, id: &str, game: usize, rule: &str) -> Stored<Vec<(i64, Vec<Judged>)>> {
        let sql = "SELECT number, judged FROM study_reviews
                   WHERE study = ?1 AND game = ?2 AND rule = ?3 ORDER BY number";
        self.numbered(id, sql, params![id, game as i64, rule])
    }

    fn review_report(&self, id: &str, number: i64) -> Stored<serde_json::Value> {
        let sql = "SELECT report FROM study_reviews WHERE number = ?1";
        Ok(decode(id, &self.0.query_row(sql, [number], |row| row.get::<_, String>(0))?)?)
    }

    fn all_reviews(&self, id: &str) -> Stored<Vec<StoredReview>> {
        let sql = "SELECT number, json_object('game', game, 'rule', rule, 'node', node,
                       'judged', json(judged), 'report', json(report))
                   FROM study_reviews WHERE study = ?1 ORDER BY number";
        Ok(self.numbered(id, sql, [id])?.into_iter().map(|(_, review)| review).collect())
    }

    /// A trigger deletes the rest of it.
    fn delete_study(&mut self, id: &str) -> Stored<bool> {
        Ok(self.0.execute("DELETE FROM studies WHERE id = ?1", [id])? > 0)
    }

    fn list_studies(&self, before: Option<&str>, limit: u32) -> Stored<Vec<StudySummary>> {
        let sql = "SELECT id, summary FROM studies
             WHERE listed AND (?1 IS NULL OR number < (SELECT number FROM studies WHERE id = ?1))
             ORDER BY number DESC";
        self.undamaged(sql, [before], limit, decode)
    }
}

impl Transaction<'_> {
    fn list_first(&self, summary: &StudySummary) -> Stored<()> {
        let sql = "UPDATE studies SET revision = ?2, listed = 1, summary = ?3,
                   number = (SELECT max(number) + 1 FROM studies) WHERE id = ?1";
        let id = &summary.id;
        self.0.execute(sql, params![id, summary.revision, encode(id, summary)?])?;
        Ok(())
    }

    /// The rows of a query for a number and some JSON.
    fn numbered<T: DeserializeOwned>(
        &self,
        id: &str,
        sql: &str,
        values: impl rusqlite::Params,
    ) -> Stored<Vec<(i64, T)>> {
        let mut statement = self.0.prepare(sql)?;
        let read =
            |row: &rusqlite::Row<'_>| Ok((row.get(0)?, decode(id, &row.get::<_, String>(1)?)?));
        statement.query_and_then(values, read)?.collect()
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

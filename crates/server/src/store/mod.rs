//! Games and studies in SQLite.
//!
//! A commit is flushed to the disk before anyone hears of it. A flush can take many milliseconds,
//! so the transactions that arrive during one run as savepoints, and share the next.

mod characters;
mod games;
mod puzzles;
mod schema;
mod studies;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod twin_tests;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use kifune_app::store::{Store, Stored, Work};
use rusqlite::{Connection, OpenFlags, Params, TransactionBehavior};

/// A second copy of the app may be using the same file.
const LOCK_PATIENCE: Duration = Duration::from_secs(5);
/// A commit that frees this many pages gives them back to the disk before it is acknowledged.
const MANY_PAGES: u32 = 64;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    #[error(transparent)]
    Folder(#[from] std::io::Error),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("it is not a Kifune database")]
    Foreign,
    #[error("its schema is version {0}, from a later release; this one reads up to {max}", max = schema::VERSION)]
    TooNew(u32),
    #[error("game {id} is damaged: {cause}")]
    Damaged { id: String, cause: String },
    #[error("study {id} is damaged: {cause}")]
    DamagedStudy { id: String, cause: String },
    #[error("the change was not stored: {0}")]
    NotCommitted(String),
    #[error("another program is reading it, so the last changes are still in the log beside it")]
    InUse,
    #[error("the service is stopping")]
    Closed,
}

pub struct Database {
    /// `None` once it is closed.
    writer: Mutex<Option<Writer>>,
    /// Threads that wait for `writer`. The last of them commits for all.
    arriving: AtomicUsize,
}

struct Writer {
    connection: Connection,
    group: Option<Arc<Group>>,
}

/// Transactions that share a commit. Each holds its thread until then, which bounds their number.
struct Group {
    pages_before: u32,
    committed: OnceLock<Result<(), String>>,
}

struct Transaction<'a>(&'a Connection);

impl kifune_app::store::Transaction for Transaction<'_> {}

impl Store for Database {
    fn transact(&self, work: Work<'_>) -> Stored<()> {
        self.run(|connection| work(&mut Transaction(connection)), |&keeps| keeps)?;
        Ok(())
    }
}

impl Transaction<'_> {
    /// The first rows of a query for an id and some JSON. A damaged row does not hide the others.
    fn undamaged<T>(
        &self,
        sql: &str,
        values: impl Params,
        limit: u32,
        decode: fn(&str, &str) -> Result<T, StoreError>,
    ) -> Stored<Vec<T>> {
        let mut statement = self.0.prepare(sql)?;
        let (mut rows, mut found) = (statement.query(values)?, Vec::new());
        while found.len() < limit as usize
            && let Some(row) = rows.next()?
        {
            match decode(&row.get::<_, String>(0)?, &row.get::<_, String>(1)?) {
                Ok(value) => found.push(value),
                Err(damage) => tracing::warn!("{damage}"),
            }
        }
        Ok(found)
    }
}

impl Database {
    pub fn open(path: &Path) -> Result<Database, StoreError> {
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let mut connection = Connection::open(path)?;
        upgrade(&mut connection)?.commit()?;
        // Deleting then shrinks the file. One that was made without this is rewritten, once.
        if pragma(&connection, "auto_vacuum")? == 0
            && let Err(cause) = connection.execute_batch("PRAGMA auto_vacuum = FULL; VACUUM")
        {
            tracing::warn!("cannot compact the database: {cause}");
        }
        // On macOS a plain flush stops at the drive's cache.
        connection.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
             PRAGMA journal_size_limit = 8388608;",
        )?;
        let writer = Mutex::new(Some(Writer { connection, group: None }));
        Ok(Database { writer, arriving: AtomicUsize::new(0) })
    }

    /// Runs `work`, and undoes it unless `keeps` its outcome. It blocks until all that `work` has
    /// read or written is on the disk.
    fn run<T>(
        &self,
        work: impl FnOnce(&Connection) -> T,
        keeps: impl FnOnce(&T) -> bool,
    ) -> Result<T, StoreError> {
        self.arriving.fetch_add(1, Ordering::SeqCst);
        let mut lock = self.lock();
        self.arriving.fetch_sub(1, Ordering::SeqCst);
        let writer = lock.as_mut().ok_or(StoreError::Closed)?;
        let group = writer.join()?;
        // The others in the group must get their commit even if this one panics.
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let transaction = writer.connection.savepoint()?;
            let outcome = work(&transaction);
            if keeps(&outcome) {
                transaction.commit()?;
            }
            Ok(outcome)
        }));
        // Some faults, such as a full disk, make SQLite roll the whole group back.
        if self.arriving.load(Ordering::SeqCst) == 0 || writer.connection.is_autocommit() {
            writer.commit();
        }
        drop(lock);
        let outcome = outcome.unwrap_or_else(|panic| resume_unwind(panic));
        group.committed.wait().clone().map_err(StoreError::NotCommitted)?;
        outcome
    }

    /// Copies the log into the file, as far as that needs no waiting.
    pub fn checkpoint(&self) -> Result<(), StoreError> {
        let mut lock = self.lock();
        let writer = lock.as_mut().ok_or(StoreError::Closed)?;
        writer.commit();
        writer.checkpoint("PASSIVE").map(drop)
    }

    /// Leaves the file whole, without its log. Later transactions are refused.
    pub fn close(&self) -> Result<(), StoreError> {
        let mut writer = self.lock().take().ok_or(StoreError::Closed)?;
        writer.commit();
        writer.checkpoint("TRUNCATE")?.then_some(()).ok_or(StoreError::InUse)
    }

    fn lock(&self) -> MutexGuard<'_, Option<Writer>> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Writer {
    fn join(&mut self) -> Result<Arc<Group>, StoreError> {
        if let Some(group) = &self.group {
            return Ok(Arc::clone(group));
        }
        let pages_before = pragma(&self.connection, "page_count")?;
        self.connection.execute_batch("BEGIN IMMEDIATE")?;
        let group = Arc::new(Group { pages_before, committed: OnceLock::new() });
        Ok(Arc::clone(self.group.insert(group)))
    }

    fn commit(&mut self) {
        let Some(group) = self.group.take() else { return };
        let committed = self.connection.execute_batch("COMMIT");
        let tidied = if self.connection.is_autocommit() {
            self.shrink(group.pages_before)
        } else {
            self.connection.execute_batch("ROLLBACK").map_err(Into::into)
        };
        if let Err(cause) = tidied {
            tracing::warn!("after a commit: {cause}");
        }
        group.committed.get_or_init(|| committed.map_err(|cause| cause.to_string()));
    }

    fn shrink(&self, pages_before: u32) -> Result<(), StoreError> {
        if pragma(&self.connection, "page_count")? + MANY_PAGES <= pages_before {
            self.checkpoint("TRUNCATE")?;
        }
        Ok(())
    }

    /// Whether the file now has all that the log had.
    fn checkpoint(&self, mode: &str) -> Result<bool, StoreError> {
        let sql = format!("PRAGMA wal_checkpoint({mode})");
        let is_whole = |row: &rusqlite::Row<'_>| {
            let (logged, copied): (i64, i64) = (row.get(1)?, row.get(2)?);
            Ok(logged >= 0 && logged == copied)
        };
        Ok(self.connection.query_row(&sql, [], is_whole)?)
    }
}

/// Fails where [`Database::open`] would, but leaves nothing created or upgraded.
pub fn count_games(path: &Path) -> Result<u32, StoreError> {
    if !path.try_exists()? {
        let path = std::path::absolute(path)?;
        path.ancestors().find(|folder| folder.exists()).map(tempfile::tempfile_in).transpose()?;
        return Ok(0);
    }
    let mut connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    let trial = upgrade(&mut connection)?;
    Ok(trial.query_row("SELECT count(*) FROM games", [], |row| row.get(0))?)
}

/// The upgrade is undone unless it is committed.
fn upgrade(connection: &mut Connection) -> Result<rusqlite::Transaction<'_>, StoreError> {
    connection.busy_timeout(LOCK_PATIENCE)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    schema::migrate(&transaction)?;
    Ok(transaction)
}

fn pragma(connection: &Connection, name: &str) -> Result<u32, StoreError> {
    Ok(connection.pragma_query_value(None, name, |row| row.get(0))?)
}

//! The tables, and the steps from each earlier version of them.

use rusqlite::Connection;

use super::StoreError;

pub const VERSION: usize = MIGRATIONS.len();
/// "KFNE", which marks the file as ours.
const APPLICATION_ID: u32 = 0x4b46_4e45;
/// Entry N takes the schema from version N to N + 1. Never edit one that has been released.
const MIGRATIONS: [&str; 4] = [
    "
    CREATE TABLE games (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        record TEXT NOT NULL
    ) STRICT;
    ",
    // A record may now be a game of Hex, which a reader of version 1 would call damaged.
    "",
    // A study's file has a row of its own, since SQLite rewrites the whole of a row that changes.
    "
    CREATE TABLE studies (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        revision INTEGER NOT NULL,
        listed INTEGER NOT NULL,
        summary TEXT NOT NULL
    ) STRICT;
    CREATE TABLE study_files (
        study TEXT PRIMARY KEY,
        origin TEXT NOT NULL,
        file BLOB NOT NULL
    ) STRICT;
    CREATE TABLE study_edits (
        number INTEGER PRIMARY KEY,
        study TEXT NOT NULL,
        batch TEXT NOT NULL
    ) STRICT;
    CREATE INDEX study_edits_in_order ON study_edits (study, number);
    ",
    // The games' new columns are generated, and a damaged record gives them null or 0. A study's
    // journal may now hold entries that only use up node numbers.
    "
    ALTER TABLE games ADD COLUMN moved_ms INTEGER AS
        (iif(json_valid(record), coalesce(CAST(record ->> '$.turn_started_ms' AS INTEGER), 0), 0));
    ALTER TABLE games ADD COLUMN game ANY AS
        (iif(json_valid(record), record ->> '$.settings.game', NULL));
    ALTER TABLE games ADD COLUMN plies INTEGER AS
        (iif(json_valid(record), json_array_length(record, '$.moves'), NULL));
    ALTER TABLE games ADD COLUMN result TEXT AS (CASE
        WHEN NOT json_valid(record) THEN NULL
        WHEN record ->> '$.result' IS NULL THEN 'unfinished'
        WHEN record ->> '$.result.winner' IS NULL THEN 'drawn'
        WHEN record ->> '$.settings.level' IS NULL THEN 'decided'
        WHEN (record ->> '$.result.winner' = 'black') = record ->> '$.players.black.engine'
            THEN 'lost'
        ELSE 'won' END);
    CREATE INDEX games_by_last_move ON games (moved_ms, number, game, plies, result);

    ALTER TABLE studies ADD COLUMN key TEXT;
    CREATE UNIQUE INDEX studies_by_key ON studies (key);
    ALTER TABLE studies ADD COLUMN seen_ms INTEGER NOT NULL DEFAULT 0;
    UPDATE studies SET seen_ms = unixepoch() * 1000;
    CREATE INDEX unlisted_studies ON studies (seen_ms) WHERE NOT listed;
    CREATE TABLE study_reviews (
        number INTEGER PRIMARY KEY,
        study TEXT NOT NULL,
        game INTEGER NOT NULL,
        rule TEXT NOT NULL,
        node INTEGER NOT NULL,
        judged TEXT NOT NULL,
        report TEXT NOT NULL,
        UNIQUE (study, game, rule, node)
    ) STRICT;
    CREATE TRIGGER study_deleted AFTER DELETE ON studies BEGIN
        DELETE FROM study_files WHERE study = old.id;
        DELETE FROM study_edits WHERE study = old.id;
        DELETE FROM study_reviews WHERE study = old.id;
    END;

    CREATE TABLE puzzle_progress (deck TEXT PRIMARY KEY, progress TEXT NOT NULL) STRICT;
    CREATE TABLE puzzle_cards (
        number INTEGER PRIMARY KEY,
        deck TEXT NOT NULL,
        id TEXT NOT NULL,
        due TEXT NOT NULL,
        card TEXT NOT NULL,
        UNIQUE (deck, id)
    ) STRICT;

    CREATE TABLE characters (id TEXT PRIMARY KEY, stamp TEXT NOT NULL, files TEXT NOT NULL) STRICT;
    ",
];

/// Brings a database that is ours or empty up to date, inside the caller's transaction.
pub fn migrate(connection: &Connection) -> Result<(), StoreError> {
    let number = |sql: &str| connection.query_row(sql, [], |row| row.get::<_, u32>(0));
    let is_empty = number("SELECT count(*) FROM sqlite_schema")? == 0;
    if !is_empty && number("PRAGMA application_id")? != APPLICATION_ID {
        return Err(StoreError::Foreign);
    }
    let version = number("PRAGMA user_version")?;
    let missing = MIGRATIONS.get(version as usize..).ok_or(StoreError::TooNew(version))?;
    missing.iter().try_for_each(|migration| connection.execute_batch(migration))?;
    // Written even when nothing changes, so that a file that cannot be written is found at once.
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    Ok(connection.pragma_update(None, "user_version", VERSION as u32)?)
}

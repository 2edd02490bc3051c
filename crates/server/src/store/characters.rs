//! The characters that were added over HTTP, each with its files as JSON.

use std::collections::BTreeMap;

use kifune_app::characters::CharacterFiles;
use kifune_app::store::{CharacterStore, Stored, StoredCharacter};
use rusqlite::OptionalExtension;

use super::Transaction;

impl CharacterStore for Transaction<'_> {
    fn character_stamps(&self) -> Stored<BTreeMap<String, String>> {
        let mut statement = self.0.prepare_cached("SELECT id, stamp FROM characters")?;
        statement.query_and_then([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect()
    }

    fn load_character(&self, id: &str) -> Stored<Option<CharacterFiles>> {
        let sql = "SELECT files FROM characters WHERE id = ?1";
        let json = self.0.query_row(sql, [id], |row| row.get::<_, String>(0)).optional()?;
        Ok(json.and_then(|json| serde_json::from_str(&json).ok()))
    }

    fn save_character(&mut self, id: &str, character: StoredCharacter) -> Stored<()> {
        let sql = "INSERT OR REPLACE INTO characters (id, stamp, files) VALUES (?1, ?2, ?3)";
        self.0.execute(sql, (id, character.stamp, serde_json::to_string(&character.files)?))?;
        Ok(())
    }

    fn delete_character(&mut self, id: &str) -> Stored<bool> {
        Ok(self.0.execute("DELETE FROM characters WHERE id = ?1", [id])? > 0)
    }
}

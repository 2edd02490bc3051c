//! Added characters: a small row with each one's stamp, and a large one with its files.

use std::collections::BTreeMap;

use super::Draft;
use crate::characters::CharacterFiles;
use crate::store::{CharacterStore, Stored, StoredCharacter};

const STAMPS: &str = "character/";
const FILES: &str = "character-files/";

impl CharacterStore for Draft<'_> {
    fn character_stamps(&self) -> Stored<BTreeMap<String, String>> {
        Ok(self.undamaged::<(String, String)>(STAMPS)?.into_iter().collect())
    }

    fn load_character(&self, id: &str) -> Stored<Option<CharacterFiles>> {
        let text = self.text(&format!("{FILES}{id}"))?;
        Ok(text.and_then(|text| serde_json::from_str(&text).ok()))
    }

    fn save_character(&mut self, id: &str, character: StoredCharacter) -> Stored<()> {
        self.put(format!("{STAMPS}{id}"), &(id, character.stamp))?;
        self.put(format!("{FILES}{id}"), &character.files)
    }

    fn delete_character(&mut self, id: &str) -> Stored<bool> {
        self.delete(format!("{FILES}{id}"))?;
        self.delete(format!("{STAMPS}{id}"))
    }
}

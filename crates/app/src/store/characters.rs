use std::collections::BTreeMap;

use super::Stored;
use super::memory::Tables;
use crate::characters::CharacterFiles;

pub struct StoredCharacter {
    /// New with each version of the files, so that they are read only when they have changed.
    pub stamp: String,
    pub files: CharacterFiles,
}

pub trait CharacterStore {
    /// Id to stamp.
    fn character_stamps(&self) -> Stored<BTreeMap<String, String>>;

    /// `None` also for a row that is damaged.
    fn load_character(&self, id: &str) -> Stored<Option<CharacterFiles>>;

    fn save_character(&mut self, id: &str, character: StoredCharacter) -> Stored<()>;

    /// Whether there was one.
    fn delete_character(&mut self, id: &str) -> Stored<bool>;
}

impl CharacterStore for Tables {
    fn character_stamps(&self) -> Stored<BTreeMap<String, String>> {
        Ok(self.characters.iter().map(|(id, own)| (id.clone(), own.stamp.clone())).collect())
    }

    fn load_character(&self, id: &str) -> Stored<Option<CharacterFiles>> {
        Ok(self.characters.get(id).map(|own| own.files.clone()))
    }

    fn save_character(&mut self, id: &str, character: StoredCharacter) -> Stored<()> {
        self.characters.insert(id.to_owned(), character);
        Ok(())
    }

    fn delete_character(&mut self, id: &str) -> Stored<bool> {
        Ok(self.characters.remove(id).is_some())
    }
}

//! The characters that the engine can play as: those that the front end started with, which are in
//! its [`Voice`](crate::game::Voice), and those that a user has added, which are in the store.

mod view;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use kifune_character::{Character, CharacterError};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
pub use view::{CharacterList, CharacterSummary, CharacterView};

use crate::app::App;
use crate::error::{ApiError, Code};
use crate::game::Settings;
use crate::store::{StoredCharacter, Transaction};
use crate::text::Base64;

const MAX_ADDED: usize = 50;

/// The added characters as they were last read, by stamp.
pub(crate) type Added = Mutex<HashMap<String, Option<Arc<Character>>>>;
type Found = Result<Option<Arc<Character>>, ApiError>;

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CharacterFiles {
    /// Path to content in base64: one `.toml` file, and the pictures that it names.
    #[schema(value_type = BTreeMap<String, String>)]
    pub files: BTreeMap<String, Base64>,
}

impl CharacterFiles {
    /// As JSON.
    pub const MAX_BYTES: usize = 16 << 20;

    pub(crate) fn read(&self) -> Result<Character, ApiError> {
        let size: usize =
            self.files.iter().map(|(path, content)| path.len() + content.0.len()).sum();
        if size > Self::MAX_BYTES {
            let cause = format!("the files come to more than {} bytes", Self::MAX_BYTES);
            return Err(Code::TooLarge.because(cause));
        }
        let files = self.files.iter().map(|(path, content)| (path.clone(), content.0.clone()));
        Character::from_files(&files.collect()).map_err(|cause| {
            let refusal = Code::BadFile.because(&cause);
            match cause {
                CharacterError::MissingPictures(paths) => {
                    refusal.kind("missing_pictures").with("files", paths.join("\n"))
                }
                _ => refusal.kind("bad_character").with("cause", cause),
            }
        })
    }
}

impl App {
    pub fn characters(&self) -> Result<CharacterList, ApiError> {
        let default = self.voice.default_character().id().to_owned();
        Ok(CharacterList { default, characters: self.transact(|store| self.summaries(store))? })
    }

    /// `None` asks for the default one.
    pub fn character(&self, id: Option<&str>) -> Result<CharacterView, ApiError> {
        let id = id.unwrap_or(self.voice.default_character().id());
        if let Some(own) = self.voice.find(id) {
            return Ok(CharacterView::new(own, false));
        }
        let added = self.transact(|store| self.find_character(store, id))?;
        Ok(CharacterView::new(&*added.ok_or_else(no_such_character)?, true))
    }

    /// It takes the place of an added character with the same id.
    pub fn add_character(&self, files: CharacterFiles) -> Result<CharacterView, ApiError> {
        let character = files.read()?;
        let (id, stamp) = (character.id(), self.new_id()?);
        if self.voice.find(id).is_some() {
            let cause = format!("the id {id:?} is taken: give the file another `id`");
            return Err(Code::BadFile.because(cause).kind("character_taken").with("id", id));
        }
        self.transact(|store| {
            let stamps = store.character_stamps()?;
            if stamps.len() >= MAX_ADDED && !stamps.contains_key(id) {
                let cause = format!("{MAX_ADDED} characters have been added: remove one first");
                return Err(Code::BadFile
                    .because(&cause)
                    .kind("bad_character")
                    .with("cause", cause));
            }
            Ok(store.save_character(id, StoredCharacter { stamp, files })?)
        })?;
        Ok(CharacterView::new(&character, true))
    }

    pub fn remove_character(&self, id: &str) -> Result<(), ApiError> {
        if self.transact(|store| Ok(store.delete_character(id)?))? {
            return Ok(());
        }
        let is_fixed = || ApiError::field("id", "only a character that was added can be removed");
        Err(self.voice.find(id).map_or_else(no_such_character, |_| is_fixed()))
    }

    /// The files of all that were added, for a backup.
    pub(crate) fn added_files(store: &dyn Transaction) -> Result<Vec<CharacterFiles>, ApiError> {
        let mut all = Vec::new();
        for id in store.character_stamps()?.keys() {
            all.extend(store.load_character(id)?.filter(|files| files.read().is_ok()));
        }
        Ok(all)
    }

    /// Adds a character from a backup, and says whether it did: it replaces none.
    pub(crate) fn restore_character(
        &self,
        store: &mut dyn Transaction,
        id: &str,
        files: CharacterFiles,
    ) -> Result<bool, ApiError> {
        let is_new = !store.character_stamps()?.contains_key(id);
        if is_new {
            store.save_character(id, StoredCharacter { stamp: self.new_id()?, files })?;
        }
        Ok(is_new)
    }

    /// Puts the character that a game asks for, or the default one, into its settings.
    pub(crate) fn choose_character(
        &self,
        store: &dyn Transaction,
        settings: &mut Settings,
    ) -> Result<(), ApiError> {
        match (self.speaker(store, settings)?, &settings.character) {
            (Some(speaker), _) => {
                settings.character = Some(speaker.id().to_owned());
                settings.character_names = speaker.names().clone();
                Ok(())
            }
            (None, Some(id)) => {
                let known = Vec::from_iter(self.summaries(store)?.into_iter().map(|own| own.id));
                let known = Vec::from_iter(known.iter().map(String::as_str));
                let cause = kifune_core::UnknownName::new("character", id, &known);
                Err(ApiError::field("character", cause).kind("no_such_character"))
            }
            (None, None) => Ok(()),
        }
    }

    /// `None` between two people, and once the game's character is gone: no other speaks for it.
    pub(crate) fn speaker(&self, store: &dyn Transaction, settings: &Settings) -> Found {
        self.find_speaker(settings, |id| self.find_character(store, id))
    }

    /// As [`App::speaker`], from outside a transaction. Only an added character needs one.
    pub(crate) fn speaker_of(&self, settings: &Settings) -> Found {
        self.find_speaker(settings, |id| self.transact(|store| self.find_character(store, id)))
    }

    fn find_speaker(&self, settings: &Settings, added: impl FnOnce(&str) -> Found) -> Found {
        let Some(id) = &settings.character else {
            return Ok(settings.level.map(|_| Arc::clone(self.voice.default_character())));
        };
        self.voice.find(id).map_or_else(|| added(id), |own| Ok(Some(Arc::clone(own))))
    }

    /// An added character. Another process or tab may have changed it since it was last read.
    fn find_character(&self, store: &dyn Transaction, id: &str) -> Found {
        let stamps = store.character_stamps()?;
        let mut read = self.added_characters.lock().unwrap_or_else(PoisonError::into_inner);
        read.retain(|stamp, _| stamps.values().any(|own| own == stamp));
        let Some(stamp) = stamps.get(id) else { return Ok(None) };
        if !read.contains_key(stamp) {
            // Files that were damaged in the store count as gone, so that their games still open.
            let character = store.load_character(id)?.and_then(|files| files.read().ok());
            read.insert(stamp.clone(), character.map(Arc::new));
        }
        Ok(read[stamp].clone().filter(|character| character.id() == id))
    }

    fn summaries(&self, store: &dyn Transaction) -> Result<Vec<CharacterSummary>, ApiError> {
        let own = self.voice.characters().iter().map(|own| CharacterSummary::new(own, false));
        let mut all = Vec::from_iter(own);
        for id in store.character_stamps()?.keys().filter(|id| self.voice.find(id).is_none()) {
            let added = self.find_character(store, id)?;
            all.extend(added.map(|added| CharacterSummary::new(&added, true)));
        }
        Ok(all)
    }
}

fn no_such_character() -> ApiError {
    Code::NotFound.because("no such character").kind("no_such_character")
}

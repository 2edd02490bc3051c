//! A store that forgets. Its methods stand beside their traits, as the plain twins of SQLite's.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, PoisonError};

use super::studies::StudyRow;
use super::{Store, Stored, StoredCharacter, Transaction, Work};
use crate::coach::{Card, Deck, Progress};
use crate::game::Game;

#[derive(Default)]
pub struct MemoryStore(Mutex<Tables>);

#[derive(Default)]
pub(super) struct Tables {
    /// Oldest first.
    pub games: Vec<Game>,
    /// Least lately changed first.
    pub studies: Vec<StudyRow>,
    pub progress: HashMap<Deck, Progress>,
    /// Oldest first.
    pub cards: HashMap<Deck, Vec<Card>>,
    pub characters: BTreeMap<String, StoredCharacter>,
}

impl Transaction for Tables {}

impl Store for MemoryStore {
    fn transact(&self, work: Work<'_>) -> Stored<()> {
        work(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(())
    }
}

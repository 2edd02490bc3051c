//! Files of puzzles, and those that ship with the app.

use std::io::Read;
use std::sync::LazyLock;

use flate2::read::GzDecoder;
use kifune_core::shipped_file;
use serde::{Deserialize, Serialize};

use crate::Puzzle;

const VERSION: u32 = 1;

/// What `kifune puzzles generate --json` printed, through gzip.
fn shipped_sets() -> [&'static [u8]; 4] {
    [
        shipped_file!("puzzles-freestyle.bin", "../sets/freestyle.json.gz"),
        shipped_file!("puzzles-standard.bin", "../sets/standard.json.gz"),
        shipped_file!("puzzles-renju.bin", "../sets/renju.json.gz"),
        shipped_file!("puzzles-hex.bin", "../sets/hex.json.gz"),
    ]
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Set {
    version: u32,
    pub puzzles: Vec<Puzzle>,
}

#[derive(Debug, thiserror::Error)]
pub enum SetError {
    #[error("the set has version {0}, and this Kifune reads version {VERSION}")]
    Version(u32),
    #[error("not a set of puzzles: {0}")]
    Json(serde_json::Error),
}

impl Set {
    pub fn new(puzzles: Vec<Puzzle>) -> Set {
        Set { version: VERSION, puzzles }
    }

    pub fn from_json(text: &str) -> Result<Set, SetError> {
        // A later version's puzzles may not be readable, and its number is the better message.
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        match serde_json::from_str::<Header>(text).map_err(SetError::Json)?.version {
            VERSION => serde_json::from_str(text).map_err(SetError::Json),
            other => Err(SetError::Version(other)),
        }
    }
}

pub fn shipped() -> &'static [Puzzle] {
    static PUZZLES: LazyLock<Vec<Puzzle>> = LazyLock::new(|| {
        let unpacked = |bytes: &[u8]| {
            let mut text = String::new();
            GzDecoder::new(bytes).read_to_string(&mut text).expect("a tested file");
            Set::from_json(&text).expect("a tested file").puzzles
        };
        shipped_sets().into_iter().flat_map(unpacked).collect()
    });
    &PUZZLES
}

/// Among those that ship.
pub fn find(id: &str) -> Option<&'static Puzzle> {
    shipped().iter().find(|puzzle| puzzle.id == id)
}

//! Files of self-play games, whatever the game.

use std::path::{Path, PathBuf};

use kifune_files::shard::{self, Fault, Header, Kind, Reader};
use kifune_files::whole;

/// The most that a shard's games may take: what a reader accepts, less room for the header.
pub const MOST_BYTES: usize = (shard::MAX_MEGABYTES as usize - 1) << 20;

/// One game, as a shard holds it.
pub trait StoredGame: Sized {
    const KIND: Kind;

    fn write(&self, bytes: &mut Vec<u8>);

    /// `number` counts the shard's games from 1.
    fn read(reader: &mut Reader, number: usize) -> Result<Self, Fault>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shard<G> {
    /// The name of the network that played.
    pub network: String,
    pub nodes: u64,
    pub games: Vec<G>,
}

#[derive(Debug, thiserror::Error)]
#[error("shard {}: {fault}", path.display())]
pub struct ShardError {
    path: PathBuf,
    fault: Fault,
}

impl ShardError {
    /// Whether the file is no shard of this game at all.
    pub fn is_foreign(&self) -> bool {
        matches!(self.fault, Fault::Foreign(_))
    }
}

impl<G: StoredGame> Shard<G> {
    pub fn read(path: &Path) -> Result<Self, ShardError> {
        let (Header { network, nodes }, games) = Self::open(path)?;
        Ok(Shard { network, nodes, games: games.collect::<Result<_, _>>()? })
    }

    /// Decodes one game at a time, so that a large shard takes little more memory than its file.
    pub fn open(
        path: &Path,
    ) -> Result<(Header, impl Iterator<Item = Result<G, ShardError>> + use<G>), ShardError> {
        let name = path.to_owned();
        let error = move |fault| ShardError { path: name.clone(), fault };
        let bytes = shard::read(G::KIND, path).map_err(&error)?;
        let (header, games) = shard::open(G::KIND, bytes, G::read).map_err(&error)?;
        Ok((header, games.map(move |game| game.map_err(&error))))
    }

    /// The file appears whole or not at all, and never replaces another.
    pub fn write(&self, path: &Path) -> Result<(), ShardError> {
        let written = self.encode().and_then(|bytes| Ok(whole::write_new(path, &bytes)?));
        written.map_err(|fault| ShardError { path: path.to_owned(), fault })
    }

    /// Fails if no reader would take so large a file.
    pub fn encode(&self) -> Result<Vec<u8>, Fault> {
        let header = Header { network: self.network.clone(), nodes: self.nodes };
        let write_games = |bytes: &mut _| self.games.iter().for_each(|game| game.write(bytes));
        let bytes = shard::seal(G::KIND, &header, write_games);
        (bytes.len() as u64 <= shard::MAX_MEGABYTES << 20).then_some(bytes).ok_or(Fault::TooLarge)
    }
}

/// How much of a shard a game takes.
pub fn stored_bytes(game: &impl StoredGame) -> usize {
    let mut bytes = Vec::new();
    game.write(&mut bytes);
    bytes.len()
}

//! Files of self-play games. `docs/training.md` gives the layout.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use kifune_core::Score;
use kifune_gomoku::{Colour, Move, MoveError, Outcome, Point, Position, Rule, Size};

const MAGIC: &[u8; 8] = b"KIFUNESP";
const VERSION: u16 = 1;
const MAX_MEGABYTES: u64 = 1024;
/// A stored rule or outcome is its place in these lists, so they may only grow at the end.
const RULES: [Rule; 5] = [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro5, Rule::Caro6];
const OUTCOMES: [Outcome; 3] =
    [Outcome::Draw, Outcome::Win(Colour::Black), Outcome::Win(Colour::White)];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub rule: Rule,
    pub size: Size,
    pub seed: u64,
    pub opening: Vec<Point>,
    /// Each searched move, with its score for the mover.
    pub moves: Vec<(Point, Score)>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shard {
    /// The name of the network that played.
    pub network: String,
    pub nodes: u64,
    pub games: Vec<Game>,
}

#[derive(Debug, thiserror::Error)]
#[error("shard {}: {fault}", path.display())]
pub struct ShardError {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a self-play shard")]
    Foreign,
    #[error("it is larger than {MAX_MEGABYTES} MB")]
    TooLarge,
    #[error("it has version {0}, and this release reads version {VERSION}")]
    Version(u16),
    #[error("its checksum is wrong, so it is damaged or cut short")]
    Checksum,
    #[error("it ends in mid-record")]
    Cut,
    #[error("game {0} has an unknown {1}")]
    Field(usize, &'static str),
    #[error("game {0}: {1}")]
    Move(usize, MoveError),
}

impl Shard {
    pub fn read(path: &Path) -> Result<Shard, ShardError> {
        let read = || {
            let mut file = File::open(path)?;
            let mut bytes = Vec::new();
            (&mut file).take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
            if bytes != MAGIC {
                return Err(Fault::Foreign);
            }
            if file.metadata()?.len() > MAX_MEGABYTES << 20 {
                return Err(Fault::TooLarge);
            }
            file.read_to_end(&mut bytes)?;
            Shard::decode(&bytes)
        };
        read().map_err(|fault| ShardError { path: path.to_owned(), fault })
    }

    /// The file appears whole or not at all, and never replaces another.
    pub fn write(&self, path: &Path) -> Result<(), ShardError> {
        let write = || {
            let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty());
            let mut file = tempfile::Builder::new()
                .make_in(folder.unwrap_or(Path::new(".")), |name| File::create_new(name))?;
            file.write_all(&self.encode())?;
            file.as_file().sync_all()?;
            file.persist_noclobber(path).map(drop).map_err(io::Error::from)
        };
        write()
            .map_err(|error: io::Error| ShardError { path: path.to_owned(), fault: error.into() })
    }

    fn encode(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend(self.nodes.to_le_bytes());
        bytes.extend((self.network.len() as u16).to_le_bytes());
        bytes.extend(self.network.as_bytes());
        for game in &self.games {
            let rule = RULES.iter().position(|&rule| rule == game.rule).expect("a listed rule");
            let outcome =
                OUTCOMES.iter().position(|&o| o == game.outcome).expect("a listed outcome");
            bytes.extend([rule as u8, game.size.get() as u8, outcome as u8]);
            bytes.extend(game.seed.to_le_bytes());
            bytes.extend((game.opening.len() as u16).to_le_bytes());
            bytes.extend((game.moves.len() as u16).to_le_bytes());
            for point in &game.opening {
                bytes.extend([point.x() as u8, point.y() as u8]);
            }
            for (point, score) in &game.moves {
                bytes.extend([point.x() as u8, point.y() as u8]);
                bytes.extend((score.0 as i16).to_le_bytes());
            }
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn decode(bytes: &[u8]) -> Result<Shard, Fault> {
        let (body, checksum) = bytes.split_last_chunk().ok_or(Fault::Cut)?;
        let mut reader = Reader(body.get(MAGIC.len()..).ok_or(Fault::Cut)?);
        let version = u16::from_le_bytes(reader.take()?);
        if version != VERSION {
            return Err(Fault::Version(version));
        }
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(Fault::Checksum);
        }
        let nodes = u64::from_le_bytes(reader.take()?);
        let length = u16::from_le_bytes(reader.take()?);
        let name = reader.0.split_off(..usize::from(length)).ok_or(Fault::Cut)?;
        let mut games = Vec::new();
        while !reader.0.is_empty() {
            games.push(reader.game(games.len() + 1)?);
        }
        Ok(Shard { network: String::from_utf8_lossy(name).into_owned(), nodes, games })
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let (taken, rest) = self.0.split_first_chunk().ok_or(Fault::Cut)?;
        self.0 = rest;
        Ok(*taken)
    }

    fn game(&mut self, number: usize) -> Result<Game, Fault> {
        let [rule, side, outcome] = self.take()?.map(usize::from);
        let rule = *RULES.get(rule).ok_or(Fault::Field(number, "rule"))?;
        let size = Size::new(side).map_err(|_| Fault::Field(number, "size"))?;
        let outcome = *OUTCOMES.get(outcome).ok_or(Fault::Field(number, "outcome"))?;
        let seed = u64::from_le_bytes(self.take()?);
        let (opening, moves) = (u16::from_le_bytes(self.take()?), u16::from_le_bytes(self.take()?));
        let mut position = Position::new(rule, size);
        let mut point = |reader: &mut Self| {
            let [x, y] = reader.take()?.map(usize::from);
            let point = Point::new(x, y).ok_or(Fault::Field(number, "point"))?;
            position.play(Move::Place(point)).map_err(|cause| Fault::Move(number, cause))?;
            Ok::<_, Fault>(point)
        };
        let opening = (0..opening).map(|_| point(self)).collect::<Result<_, _>>()?;
        let scored = |_| Ok((point(self)?, Score(i16::from_le_bytes(self.take()?).into())));
        let moves = (0..moves).map(scored).collect::<Result<_, Fault>>()?;
        Ok(Game { rule, size, seed, opening, moves, outcome })
    }
}

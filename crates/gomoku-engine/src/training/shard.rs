//! Files of self-play games. `docs/training.md` gives the layout.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kifune_core::Score;
use kifune_files::shard::{self, Fault, Header, Kind, Reader};
use kifune_gomoku::{Colour, Move, Outcome, Point, Position, Rule, Size};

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

impl Shard {
    pub fn read(path: &Path) -> Result<Shard, ShardError> {
        let read = || {
            let bytes = shard::read(Kind::Gomoku, path)?;
            let (Header { network, nodes }, games) =
                shard::unseal(Kind::Gomoku, &bytes, read_game)?;
            Ok(Shard { network, nodes, games })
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
        let header = Header { network: self.network.clone(), nodes: self.nodes };
        let write_games =
            |bytes: &mut _| self.games.iter().for_each(|game| write_game(bytes, game));
        shard::seal(Kind::Gomoku, &header, write_games)
    }
}

fn write_game(bytes: &mut Vec<u8>, game: &Game) {
    let rule = RULES.iter().position(|&rule| rule == game.rule).expect("a listed rule");
    let outcome = OUTCOMES.iter().position(|&o| o == game.outcome).expect("a listed outcome");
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

fn read_game(reader: &mut Reader, number: usize) -> Result<Game, Fault> {
    let [rule, side, outcome] = reader.take()?.map(usize::from);
    let rule = *RULES.get(rule).ok_or(Fault::Field(number, "rule"))?;
    let size = Size::new(side).map_err(|_| Fault::Field(number, "size"))?;
    let outcome = *OUTCOMES.get(outcome).ok_or(Fault::Field(number, "outcome"))?;
    let (seed, opening, moves) = (u64::from_le_bytes(reader.take()?), reader.u16()?, reader.u16()?);
    let mut position = Position::new(rule, size);
    let mut point = |reader: &mut Reader| {
        let [x, y] = reader.take()?.map(usize::from);
        let point = Point::new(x, y).ok_or(Fault::Field(number, "point"))?;
        position
            .play(Move::Place(point))
            .map_err(|cause| Fault::Move(number, cause.to_string()))?;
        Ok::<_, Fault>(point)
    };
    let opening = (0..opening).map(|_| point(reader)).collect::<Result<_, _>>()?;
    let scored = |_| Ok((point(reader)?, Score(i16::from_le_bytes(reader.take()?).into())));
    let moves = (0..moves).map(scored).collect::<Result<_, Fault>>()?;
    Ok(Game { rule, size, seed, opening, moves, outcome })
}

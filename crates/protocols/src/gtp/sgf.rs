//! The main line of a Hex SGF file, for `loadsgf`.

use std::fs::{self, File};
use std::io::{self, Read};

use kifune_core::{ByColour, Colour};
use kifune_hex::{Cell, IllegalMove, NotationError, Position, Setup, Size, SizeError};
use sgf_parse::unknown_game::Prop;
use sgf_parse::{Color, GameTree, SgfNode, SgfParseError, SgfProp};

use super::game::{Game, Turn};
use crate::text::decoded;

const MOST_BYTES: u64 = 1 << 20;
/// The parser's tree is freed by recursion, so its depth must be bounded.
const MOST_NODES: usize = 5000;

#[derive(Debug, thiserror::Error)]
pub enum SgfError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a plain file")]
    NotAFile,
    #[error("it has over {MOST_BYTES} bytes, or over {MOST_NODES} semicolons")]
    TooLarge,
    #[error("it is not valid SGF: {0}")]
    Syntax(#[from] SgfParseError),
    #[error("it is not a Hex game, which has GM[11]")]
    NotHex,
    #[error("a property is malformed, or not in capitals: {0:?}")]
    Malformed(String),
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error(transparent)]
    Notation(#[from] NotationError),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("node {0}: {1}")]
    InNode(usize, Box<SgfError>),
}

/// The first game of the file, up to but not including move number `before`.
pub fn load(path: &str, before: Option<usize>) -> Result<Game, SgfError> {
    let trees = sgf_parse::parse(&read(path)?)?;
    let Some(GameTree::Unknown(root)) = trees.first() else { return Err(SgfError::NotHex) };
    if root.get_property("GM") != Some(&Prop::GM(11)) {
        return Err(SgfError::NotHex);
    }
    let size = match root.get_property("SZ") {
        Some(&Prop::SZ((width, height))) => Size::new(width.into(), height.into())?,
        _ => Size::STANDARD,
    };
    let (mut game, mut moves) = (Game::new(Position::new(size, true)), 0);
    for (number, node) in (1..).zip(root.main_variation()) {
        moves += usize::from(node.get_move().is_some());
        if node.get_move().is_some() && before.is_some_and(|before| moves >= before) {
            break;
        }
        apply(&mut game, node).map_err(|cause| SgfError::InNode(number, Box::new(cause)))?;
    }
    Ok(game)
}

fn read(path: &str) -> Result<String, SgfError> {
    // Opening a pipe could wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(SgfError::NotAFile);
    }
    let mut bytes = Vec::new();
    decoded(File::open(path)?).take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    let nodes = bytes.iter().filter(|&&byte| byte == b';').count();
    if bytes.len() as u64 > MOST_BYTES || nodes > MOST_NODES {
        return Err(SgfError::TooLarge);
    }
    // Names and comments may be in any code page; moves are ASCII.
    Ok(String::from_utf8_lossy(&bytes).replace('\u{1a}', ""))
}

fn apply(game: &mut Game, node: &SgfNode<Prop>) -> Result<(), SgfError> {
    let mut edits = Vec::new();
    for property in node.properties() {
        let (cells, stone) = match property {
            Prop::AB(cells) => (cells, Some(Colour::Black)),
            Prop::AW(cells) => (cells, Some(Colour::White)),
            Prop::AE(cells) => (cells, None),
            Prop::Invalid(..) | Prop::Unknown(..) if is_misread(&property.identifier()) => {
                return Err(SgfError::Malformed(property.identifier()));
            }
            _ => continue,
        };
        for cell in cells {
            edits.push((cell.parse::<Cell>()?, stone));
        }
    }
    if !edits.is_empty() {
        *game = Game::new(edited(game.position(), &edits)?);
    }
    for property in node.properties() {
        match property {
            Prop::PL(Color::Black) => game.set_to_move(Colour::Black),
            Prop::PL(Color::White) => game.set_to_move(Colour::White),
            Prop::B(turn) => game.play(Colour::Black, turn.parse::<Turn>()?)?,
            Prop::W(turn) => game.play(Colour::White, turn.parse::<Turn>()?)?,
            _ => {}
        }
    }
    Ok(())
}

/// Whether a property that the parser could not read may have changed the board. A name in lower
/// case comes out empty.
fn is_misread(identifier: &str) -> bool {
    let name = identifier.trim().to_ascii_uppercase();
    ["", "AB", "AW", "AE", "B", "W", "PL", "SZ"].contains(&name.as_str())
}

fn edited(old: &Position, edits: &[(Cell, Option<Colour>)]) -> Result<Position, IllegalMove> {
    let stones = ByColour::from_fn(|colour| {
        let kept = old.stones(colour).filter(|&cell| edits.iter().all(|edit| edit.0 != cell));
        kept.chain(edits.iter().filter(|edit| edit.1 == Some(colour)).map(|edit| edit.0)).collect()
    });
    let setup = Setup { size: old.size(), stones, to_move: old.to_move(), swap_rule: false };
    Position::from_setup(&setup)
}

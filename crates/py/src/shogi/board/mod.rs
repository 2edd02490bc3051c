//! The board, and its ways of being made and written as text.

mod packing;
mod pieces;
mod play;
mod rules;

use arrayvec::ArrayString;
use kifune_shogi::{self as shogi, Game, Position, Setup, Style};
use pyo3::prelude::*;

use super::binding::{Called, Class, Member, Ref, TypeCell, add_class, class, members};
use super::refuse;
use super::shared::Small;
use super::state::{PositionState, ValidationReport};
use super::types::Color;

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    add_class::<Board>(module)?;
    add_class::<Svg>(module)
}

#[derive(Clone)]
pub struct Board(Game);

class!(Board in "kifune.shogi.core", [NEW, TEXT, SLOTS, PLAY, PIECES, RULES, PACKING],
    const FIELDS: &[&[Member]] = &[Board::ATTRIBUTES];
);

impl Board {
    #[inline]
    pub fn game(&self) -> &Game {
        &self.0
    }

    #[inline]
    pub fn position(&self) -> &Position {
        self.0.position()
    }
}

members!(NEW = constructor, impl Board {
    /// A position and the moves that led to it. A call that fails leaves it as it was.
    ///
    /// It starts from an SFEN or a USI position such as `startpos moves 7g7f`; by default the start.
    fn new(sfen: Option<&str>) -> Called<Board> {
        let game = sfen.map_or_else(|| Ok(Game::new(Position::start())), str::parse);
        Ok(Board(game.map_err(refuse)?))
    }
});

members!(ATTRIBUTES = field, impl Board {
    fn turn(&self) -> Color {
        Color(self.position().turn())
    }

    /// The number of the next move.
    fn game_ply(&self) -> Small {
        Small(self.position().ply())
    }
});

members!(TEXT = method, impl Board {
    /// By a name such as `bishop`, `6-piece` or `二枚落ち`.
    fn from_handicap(name: &str) -> Called<Board> {
        let setup = Setup::handicap(name).ok_or_else(|| {
            let known = Setup::handicap_names().collect::<Vec<_>>().join(", ");
            refuse(format_args!("{name:?} is not a handicap; there are {known}"))
        })?;
        Ok(Board(Game::new(Position::new(setup).map_err(refuse)?)))
    }

    /// Goes back to the start of an even game.
    fn reset(&mut self) {
        self.0.restart(Position::start());
    }

    fn to_sfen(&self) -> ArrayString<256> {
        self.position().setup().to_sfen()
    }

    /// With the board turned half round, and the sides exchanged.
    fn to_sfen_flipped(&self) -> ArrayString<256> {
        self.position().setup().flipped().to_sfen()
    }

    fn set_sfen(&mut self, sfen: &str) -> Called<()> {
        self.0 = sfen.parse().map_err(refuse)?;
        Ok(())
    }

    /// The start and the moves, as they follow `position` in USI.
    fn to_usi_position(&self) -> String {
        self.0.to_string()
    }

    fn set_usi_position(&mut self, position: &str) -> Called<()> {
        self.set_sfen(position)
    }

    fn to_position_state(&self) -> PositionState {
        PositionState(self.position().setup().clone())
    }

    fn set_position_state(&mut self, state: Ref<PositionState>) -> Called<()> {
        self.0.restart(Position::new(state.read()?.0.clone()).map_err(refuse)?);
        Ok(())
    }

    /// Never raises, as a board refuses to hold an invalid position.
    fn validate(&self) {}

    /// Always true, as a board refuses to hold an invalid position.
    fn is_valid(&self) -> bool {
        true
    }

    /// Reports the kings that are missing, which is all that can be wrong on a board.
    fn validate_all(&self) -> ValidationReport {
        ValidationReport(self.position().flaws())
    }

    /// The position as a CSA record begins.
    fn to_csa(&self) -> String {
        self.position().to_csa()
    }

    /// KIF's diagram of the position, and the move that led to it.
    fn to_bod(&self) -> String {
        self.0.to_bod()
    }

    /// A picture. `board_background` is a CSS colour.
    fn to_svg(
        &self,
        last_move: Option<shogi::Move>,
        scale: Option<f64>,
        highlight_squares: Option<bool>,
        bold_destination: Option<bool>,
        board_background: Option<&str>,
    ) -> Called<Svg> {
        let scale = scale.unwrap_or(1.0);
        if !(scale.is_finite() && scale > 0.0) {
            return Err(refuse(format_args!("the scale must be above 0, not {scale}")));
        }
        let (highlights, bold) = (highlight_squares != Some(false), bold_destination == Some(true));
        let style = Style { scale, last_move, highlights, bold, background: board_background };
        Ok(Svg(self.position().to_svg(&style)))
    }

    fn copy(&self) -> Board {
        self.clone()
    }

    fn __copy__(&self) -> Board {
        self.clone()
    }

    fn __reduce__(&self) -> (&'static TypeCell<Board>, (String,)) {
        (Board::type_cell(), (self.to_usi_position(),))
    }
});

members!(SLOTS = slot, impl Board {
    fn __repr__(&self) -> String {
        format!("Board('{}')", self.position())
    }
});

pub struct Svg(String);

class!(Svg in "kifune.shogi.svg", [METHODS, SLOTS]);

members!(METHODS = method, impl Svg {
    /// What a notebook calls to show the picture.
    fn _repr_svg_(&self) -> &str {
        &self.0
    }
});

members!(SLOTS = slot, impl Svg {
    fn __str__(&self) -> &str {
        &self.0
    }

    fn __repr__(&self) -> &str {
        &self.0
    }
});

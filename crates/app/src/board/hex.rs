use kifune_character::Key;
use kifune_core::{ByColour, Colour, Outcome};
use kifune_hex::{Move, Position, Setup, Size};
use kifune_records::typed::{self, MovesError};
use kifune_records::{Action, Game, Spot};

use super::{Board, Explanation, Playable, Profile, Rules, bad_size, unreadable};
use crate::error::{ApiError, Code};
use crate::game::{Cause, Opening};
use crate::text::strings;

pub static PROFILE: Profile = Profile {
    name: "hex",
    board: Game::Hex { size: Size::STANDARD },
    rule: None,
    opening: Opening::Swap,
    empty,
    read_spots: |text| Ok(typed::cells(text)?.into_iter().map(Spot::from).collect()),
    win: Cause::Connection,
    lines: kifune_character::Game::Hex,
    reasons: &[
        Key::SavesBridge,
        Key::MakesBridge,
        Key::Obstructs,
        Key::Joins,
        Key::Intrudes,
        Key::Cuts,
        Key::Develops,
        Key::Extends,
        Key::Blocks,
        Key::Threatens,
        Key::Connects,
        Key::Swaps,
    ],
    has_draws: false,
};

fn empty(Rules { rule, size, rows, opening, .. }: Rules) -> Result<Board, ApiError> {
    if rule.is_some() {
        return Err(ApiError::field("rule", "Hex has none to choose"));
    }
    if !matches!(opening, Opening::Swap | Opening::Free) {
        return Err(ApiError::field("opening", "Hex has swap or free"));
    }
    let square = Size::square(size).map_err(|cause| bad_size(size, cause))?;
    let size = rows.map_or(Ok(square), |rows| Size::new(size, rows));
    let size = size.map_err(|cause| ApiError::field("rows", cause))?;
    Ok(Board::Hex(Position::new(size, opening == Opening::Swap).into()))
}

fn to_hex(action: Action) -> Result<Move, ApiError> {
    let lacking = || Code::IllegalMove.because(format!("Hex has no {action}")).kind("no_pass");
    action.hex_move().ok_or_else(lacking)
}

impl Playable for Position {
    fn game(&self) -> Game {
        Game::Hex { size: self.size() }
    }

    fn to_move(&self) -> Colour {
        Position::to_move(self)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.winner().map(Outcome::Win)
    }

    fn set_up(
        &self,
        stones: &ByColour<Vec<Spot>>,
        to_move: Colour,
        opening: Opening,
    ) -> Result<Board, ApiError> {
        let stones = ByColour::from_fn(|c| stones[c].iter().filter_map(|s| s.cell()).collect());
        let setup =
            Setup { size: self.size(), stones, to_move, swap_rule: opening == Opening::Swap };
        Ok(Board::Hex(Position::from_setup(&setup)?.into()))
    }

    /// The players keep their colours here, so that the only swap is of pieces.
    fn read_move(&self, text: &str) -> Result<Action, ApiError> {
        match text.parse().map_err(unreadable)? {
            Move::SwapSides => {
                Err(Code::IllegalMove.because("the players keep their colours: use swap"))
            }
            next => Ok(next.into()),
        }
    }

    fn read_moves(&self, text: &str) -> Result<Vec<Action>, MovesError> {
        Ok(typed::hex_moves(text, self)?.into_iter().map(Action::from).collect())
    }

    fn apply(&mut self, next: Action) -> Result<(), ApiError> {
        Ok(self.play(to_hex(next)?)?)
    }

    fn explain(&self, next: Action) -> Result<Explanation, ApiError> {
        let reason = kifune_hex::explain(self, to_hex(next)?)?;
        Ok((reason.kind.name(), strings(reason.cells)))
    }

    fn threatens(&self, next: &str) -> bool {
        next.parse().is_ok_and(|cell| kifune_hex::makes_threat(self, cell))
    }

    fn mover_wins_soon(&self) -> bool {
        if self.winner().is_some() {
            return false;
        }
        let after = |position: &Position, colour, next| {
            let mut after = position.clone();
            after.set_to_move(colour);
            after.play(next).ok().map(|()| after)
        };
        let wins = |position: &Position, colour| {
            let moves = position.legal_moves().into_iter();
            moves.filter_map(|next| after(position, colour, next)?.winner()).count()
        };
        let mover = self.to_move();
        let threats = self.legal_moves().into_iter().filter(
            |&next| matches!(next, Move::Place(cell) if kifune_hex::makes_threat(self, cell)),
        );
        wins(self, mover) > 0
            || (threats.filter_map(|next| after(self, mover, next)))
                .any(|after| wins(&after, mover) > 1 && wins(&after, !mover) == 0)
    }

    fn winning_line(&self) -> Vec<String> {
        strings(self.winning_chain())
    }

    fn can_swap(&self) -> bool {
        self.swap_move().is_some()
    }

    fn swapped_stone(&self) -> Option<String> {
        strings(self.stones(Colour::White)).pop()
    }
}

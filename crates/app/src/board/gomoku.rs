use std::collections::BTreeMap;

use kifune_character::Key;
use kifune_core::{ByColour, Colour, Outcome};
use kifune_gomoku::patterns::{self, Threat};
use kifune_gomoku::{Move, Point, Position, Rule, Setup, Size};
use kifune_records::typed::{self, MovesError};
use kifune_records::{Action, Game, Spot};

use super::{Board, Explanation, PASS, Playable, Profile, Rules, bad_size, unreadable};
use crate::error::{ApiError, Code};
use crate::game::{Cause, Opening};
use crate::position::OpeningName;
use crate::text::strings;

pub static PROFILE: Profile = Profile {
    name: "gomoku",
    board: Game::Gomoku { size: Size::STANDARD, rule: None },
    rule: Some(Rule::Freestyle),
    opening: Opening::Free,
    empty,
    read_spots: |text| Ok(typed::points(text)?.into_iter().map(Spot::from).collect()),
    win: Cause::Five,
    lines: kifune_character::Game::Gomoku,
    reasons: &[
        Key::BlockOpenFour,
        Key::BlockFive,
        Key::BlockThree,
        Key::OpenThree,
        Key::BlockFour,
        Key::Develop,
        Key::Three,
        Key::Four,
        Key::DoubleThreat,
        Key::OpenFour,
        Key::WinFive,
    ],
    has_draws: true,
};

fn empty(Rules { rule, size, rows, opening, .. }: Rules) -> Result<Board, ApiError> {
    if rows.is_some() {
        return Err(ApiError::field("rows", "a gomoku board is square"));
    }
    let size = Size::new(size).map_err(|cause| bad_size(size, cause))?;
    let opening = kifune_gomoku::Opening::new(opening.into(), rule.unwrap_or_default(), size)?;
    Ok(Board::Gomoku(opening.position().clone().into()))
}

impl Playable for Position {
    fn game(&self) -> Game {
        Game::Gomoku { size: self.size(), rule: Some(self.rule()) }
    }

    fn to_move(&self) -> Colour {
        Position::to_move(self)
    }

    fn outcome(&self) -> Option<Outcome> {
        Position::outcome(self)
    }

    fn set_up(
        &self,
        stones: &ByColour<Vec<Spot>>,
        to_move: Colour,
        _: Opening,
    ) -> Result<Board, ApiError> {
        let stones = ByColour::from_fn(|c| stones[c].iter().map(|spot| spot.point()).collect());
        let (rule, size) = (self.rule(), self.size());
        let setup = Setup { rule, size, stones, dead: Vec::new(), to_move };
        Ok(Board::Gomoku(Position::from_setup(&setup)?.into()))
    }

    fn read_move(&self, text: &str) -> Result<Action, ApiError> {
        match text {
            PASS => Ok(Action::Pass),
            _ => Ok(Move::Place(text.parse().map_err(unreadable)?).into()),
        }
    }

    fn read_moves(&self, text: &str) -> Result<Vec<Action>, MovesError> {
        Ok(typed::gomoku_moves(text, self)?.into_iter().map(Action::from).collect())
    }

    fn apply(&mut self, next: Action) -> Result<(), ApiError> {
        Ok(self.play(next.gomoku_move().unwrap_or(Move::Pass))?)
    }

    /// A pass is its own reason.
    fn explain(&self, next: Action) -> Result<Explanation, ApiError> {
        let found = next.spot().map(|spot| kifune_gomoku_engine::explain(self, spot.point()));
        Ok(found.map_or((PASS, Vec::new()), |found| (found.reason.name(), strings(found.stones))))
    }

    fn threatens(&self, next: &str) -> bool {
        next.parse().is_ok_and(|point| kifune_gomoku_engine::makes_threat(self, point))
    }

    fn mover_wins_soon(&self) -> bool {
        if self.outcome().is_some() {
            return false;
        }
        let (board, mover) = (patterns::Board::new(self), self.to_move());
        let their_fives = board.count(!mover, Threat::Five);
        board.forcing_points(mover).iter().any(|point| match board.threat(point, mover) {
            Threat::Five => true,
            Threat::OpenFour => {
                their_fives == usize::from(board.threat(point, !mover) == Threat::Five)
            }
            _ => false,
        })
    }

    fn winning_line(&self) -> Vec<String> {
        let mut before = self.clone();
        let last = before.undo().and_then(|last| before.explain(last.into()).ok());
        last.filter(|(reason, _)| *reason == "win_five").unwrap_or_default().1
    }

    fn must_pass(&self) -> bool {
        self.outcome().is_none() && !self.size().points().any(|point| self.is_legal(point))
    }

    fn forbidden(&self) -> BTreeMap<String, &'static str> {
        let points = (self.to_move() == Colour::Black).then(|| self.forbidden_points());
        points.into_iter().flatten().map(|(point, foul)| (point.to_string(), foul.name())).collect()
    }

    fn check_for_person(&self, next: &str) -> Result<(), ApiError> {
        let point: Point = next.parse().map_err(unreadable)?;
        let foul = self.foul(point).filter(|_| self.to_move() == Colour::Black);
        let Some(foul) = foul else { return Ok(()) };
        let refusal = Code::IllegalMove.because(format!("{point} is forbidden to Black: {foul}"));
        Err(refusal.kind("forbidden").with("point", point))
    }

    fn opening_name(&self) -> Option<OpeningName> {
        let found = kifune_gomoku::RenjuOpening::of(self).filter(|_| self.rule() == Rule::Renju)?;
        Some(OpeningName { code: found.code, name: found.name, kanji: found.kanji })
    }
}

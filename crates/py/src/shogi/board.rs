use std::collections::BTreeMap;

use kifune_shogi::{
    Annotation, DeclarationRule, Game, Kind, Layout, Outcome, Packing, Position, Setup, Square,
};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyType};

use super::arguments::{self, any_move, stored_move};
use super::buffers::{Content, deliver, read_position};
use super::moves::{AperyMove32, Move32, SharedMove};
use super::{enums, value_error};

const MOST_PERFT_DEPTH: u32 = 20;
/// A count this deep is done within a second, so Ctrl-C is looked for between them.
const UNBROKEN_PERFT_DEPTH: u32 = 3;

type Packed<'py> = PyResult<Option<Bound<'py, PyBytes>>>;

/// A position and the moves that led to it. A call that fails leaves it as it was.
#[pyclass(module = "kifune.shogi.core")]
pub struct Board(Game);

impl Board {
    pub fn position(&self) -> &Position {
        self.0.position()
    }

    #[inline]
    fn pack<'py>(
        &self,
        py: Python<'py>,
        packing: Packing,
        out: Option<&Bound<PyAny>>,
    ) -> Packed<'py> {
        let packed = packing.pack(self.position()).map_err(value_error)?;
        deliver(py, &packed, Content::Position(packing), out)
    }

    #[inline]
    fn unpack(&mut self, packing: Packing, packed: &Bound<PyAny>, ply: u32) -> PyResult<()> {
        let mut position = packing.unpack(&read_position(packed, packing)?).map_err(value_error)?;
        position.set_ply(ply);
        self.0 = Game::new(position);
        Ok(())
    }

    #[inline]
    fn record<'py>(
        &self,
        py: Python<'py>,
        layout: Layout,
        annotation: &Annotation,
        out: Option<&Bound<PyAny>>,
    ) -> Packed<'py> {
        let row = layout.write(self.position(), annotation).map_err(value_error)?;
        deliver(py, &row, Content::Record(layout), out)
    }
}

#[pymethods]
impl Board {
    /// From an SFEN or a USI position such as `startpos moves 7g7f`; by default the start.
    #[new]
    #[pyo3(signature = (sfen=None))]
    fn new(sfen: Option<&str>) -> PyResult<Board> {
        let game = sfen.map_or_else(|| Ok(Game::new(Position::start())), str::parse);
        Ok(Board(game.map_err(value_error)?))
    }

    /// By a name such as `bishop`, `6-piece` or `二枚落ち`.
    #[staticmethod]
    fn from_handicap(name: &str) -> PyResult<Board> {
        let setup = Setup::handicap(name).ok_or_else(|| {
            let known = Setup::handicap_names().collect::<Vec<_>>().join(", ");
            value_error(format_args!("{name:?} is not a handicap; there are {known}"))
        })?;
        Ok(Board(Game::new(Position::new(setup).map_err(value_error)?)))
    }

    fn to_sfen(&self) -> String {
        self.position().to_string()
    }

    fn set_sfen(&mut self, sfen: &str) -> PyResult<()> {
        *self = Board::new(Some(sfen))?;
        Ok(())
    }

    /// The start and the moves, as they follow `position` in USI.
    fn to_usi_position(&self) -> String {
        self.0.to_string()
    }

    #[getter]
    fn turn(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        enums::colour(py, self.position().turn())
    }

    /// The number of the next move.
    #[getter]
    fn game_ply(&self) -> u32 {
        self.position().ply()
    }

    /// The colour and type on square `9 * (file - 1) + rank - 1`, or None.
    fn piece_on(&self, py: Python<'_>, square: usize) -> PyResult<Option<(Py<PyAny>, Py<PyAny>)>> {
        let square =
            Square::from_index(square).ok_or_else(|| value_error("the last square is 80"))?;
        let Some(piece) = self.position().piece_on(square) else { return Ok(None) };
        Ok(Some((enums::colour(py, piece.colour)?, enums::piece_type(py, piece.kind as u8)?)))
    }

    /// By USI letter.
    fn hand_counts(&self, color: i64) -> PyResult<BTreeMap<char, u8>> {
        let colour = arguments::colour(color)?;
        Ok(Kind::IN_HAND.map(|kind| (kind.letter(), self.position().in_hand(colour, kind))).into())
    }

    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.position().legal_moves().iter().map(|&mv| SharedMove(mv)))
    }

    fn legal_moves_move32<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let position = self.position();
        PyList::new(py, position.legal_moves().iter().map(|&mv| Move32::before(mv, position)))
    }

    fn is_legal_move(&self, r#move: &Bound<PyAny>) -> PyResult<bool> {
        Ok(self.position().check_move(any_move(r#move)?).is_ok())
    }

    /// Plays any of the four move types, or a USI string.
    fn apply_move(&mut self, r#move: &Bound<PyAny>) -> PyResult<()> {
        self.0.play(any_move(r#move)?).map_err(value_error)
    }

    fn push_usi(&mut self, usi: &str) -> PyResult<Move32> {
        let mv = usi.parse().map_err(value_error)?;
        self.0.play(mv).map_err(value_error)?;
        Ok(Move32::after(mv, self.position()))
    }

    /// Takes back the last move and returns it, or returns None if there is none.
    fn pop(&mut self) -> Option<Move32> {
        self.0.undo().map(|mv| Move32::before(mv, self.position()))
    }

    fn last_move(&self) -> Option<Move32> {
        self.0.moves().next_back().map(|mv| Move32::after(mv, self.position()))
    }

    fn move32_from_move(&self, mv: &Bound<PyAny>) -> PyResult<Move32> {
        Move32::checked(any_move(mv)?, self.position())
    }

    fn apery_move32_from_move(&self, mv: &Bound<PyAny>) -> PyResult<AperyMove32> {
        AperyMove32::new(any_move(mv)?, self.position())
    }

    fn apery_move32_from_move32(&self, mv: &Bound<PyAny>) -> PyResult<AperyMove32> {
        self.apery_move32_from_move(mv)
    }

    fn is_in_check(&self) -> bool {
        self.position().is_check()
    }

    /// Whether the side to move has no legal move.
    fn is_mated(&self) -> bool {
        self.position().is_mated()
    }

    /// The result once this position has occurred `times` times, and until then None. A side that
    /// has checked with every move loses.
    #[pyo3(signature = (times=4))]
    fn repetition(&self, py: Python<'_>, times: u32) -> PyResult<Py<PyAny>> {
        if times < 2 {
            return Err(value_error("a repetition takes at least 2 occurrences"));
        }
        enums::game_result(py, self.0.repetition(times))
    }

    /// What the side to move gets by declaring under the 27-point or the 24-point rule; None if it
    /// may not declare.
    #[pyo3(signature = (rule=27))]
    fn declaration(&self, py: Python<'_>, rule: u32) -> PyResult<Py<PyAny>> {
        let rule = match rule {
            27 => DeclarationRule::Points27,
            24 => DeclarationRule::Points24,
            _ => return Err(value_error("the rule is 27 or 24")),
        };
        enums::game_result(py, self.position().declaration(rule))
    }

    /// The number of move sequences of this length.
    fn perft(&self, py: Python<'_>, depth: u32) -> PyResult<u64> {
        if depth > MOST_PERFT_DEPTH {
            return Err(value_error(format_args!("the depth may be up to {MOST_PERFT_DEPTH}")));
        }
        let position = self.position();
        py.detach(|| perft(position, depth))
    }

    #[pyo3(signature = (out=None))]
    fn to_hcp<'py>(&self, py: Python<'py>, out: Option<&Bound<PyAny>>) -> Packed<'py> {
        self.pack(py, Packing::Hcp, out)
    }

    #[pyo3(signature = (out=None))]
    fn to_packed_sfen<'py>(&self, py: Python<'py>, out: Option<&Bound<PyAny>>) -> Packed<'py> {
        self.pack(py, Packing::Psfen, out)
    }

    #[pyo3(signature = (hcp, game_ply=1))]
    fn set_hcp(&mut self, hcp: &Bound<PyAny>, game_ply: u32) -> PyResult<()> {
        self.unpack(Packing::Hcp, hcp, game_ply)
    }

    #[pyo3(signature = (psfen, game_ply=1))]
    fn set_packed_sfen(&mut self, psfen: &Bound<PyAny>, game_ply: u32) -> PyResult<()> {
        self.unpack(Packing::Psfen, psfen, game_ply)
    }

    /// `game_result` is 0 or DRAW, 1 or BLACK_WIN, 2 or WHITE_WIN. An int move is in Apery's code.
    #[pyo3(signature = (best_move=None, score=0, game_result=None, out=None))]
    fn to_hcpe<'py>(
        &self,
        py: Python<'py>,
        best_move: Option<&Bound<PyAny>>,
        score: i64,
        game_result: Option<&Bound<PyAny>>,
        out: Option<&Bound<PyAny>>,
    ) -> Packed<'py> {
        let (layout, position) = (Layout::Hcpe, self.position());
        let result = game_result.ok_or_else(|| value_error("game_result is required for hcpe"))?;
        let outcome = arguments::outcome(result, layout, position.turn())?;
        let best = stored_move(best_move, layout, position)?;
        self.record(
            py,
            layout,
            &Annotation { best, eval: stored_eval(score)?, outcome, ply: 1 },
            out,
        )
    }

    /// `game_result` is 1, 0 or -1 for the side to move, or a name as for `to_hcpe`; by default a
    /// draw. An int move is in YaneuraOu's code.
    #[pyo3(signature = (mv=None, score=0, game_result=None, game_ply=None, out=None))]
    fn to_psv<'py>(
        &self,
        py: Python<'py>,
        mv: Option<&Bound<PyAny>>,
        score: i64,
        game_result: Option<&Bound<PyAny>>,
        game_ply: Option<u32>,
        out: Option<&Bound<PyAny>>,
    ) -> Packed<'py> {
        let (layout, position) = (Layout::Psv, self.position());
        let outcome = match game_result {
            Some(result) => arguments::outcome(result, layout, position.turn())?,
            None => Outcome::Draw,
        };
        let ply = u16::try_from(game_ply.unwrap_or(position.ply()))
            .map_err(|_| value_error("psv holds move numbers up to 65535"))?;
        let best = stored_move(mv, layout, position)?;
        self.record(py, layout, &Annotation { best, eval: stored_eval(score)?, outcome, ply }, out)
    }

    fn copy(&self) -> Board {
        Board(self.0.clone())
    }

    fn __copy__(&self) -> Board {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Board>(), (self.to_usi_position(),))
    }

    fn __repr__(&self) -> String {
        format!("Board('{}')", self.position())
    }
}

fn perft(position: &Position, depth: u32) -> PyResult<u64> {
    if depth <= UNBROKEN_PERFT_DEPTH {
        return Ok(position.perft(depth));
    }
    let mut leaves = 0;
    for mv in position.legal_moves() {
        Python::attach(|py| py.check_signals())?;
        let mut after = position.clone();
        after.play(mv).map_err(value_error)?;
        leaves += perft(&after, depth - 1)?;
    }
    Ok(leaves)
}

fn stored_eval(score: i64) -> PyResult<i16> {
    let refusal = |_| {
        pyo3::exceptions::PyOverflowError::new_err(format!(
            "score must be from -32768 to 32767, not {score}"
        ))
    };
    i16::try_from(score).map_err(refusal)
}

//! The board as a packed position or a training record.

use kifune_shogi::{Annotation, Layout, Outcome, Packing, Position};
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::Board;
use crate::shogi::arguments::{outcome, stored_move};
use crate::shogi::binding::{Called, Object, members};
use crate::shogi::buffers::{Content, deliver, read_position};
use crate::shogi::refuse;

/// The bytes, unless they were written to `out`.
type Packed = Called<Option<Py<PyBytes>>>;

members!(PACKING = method, impl Board {
    fn to_hcp(&self, out: Option<&Object>, py: Python<'_>) -> Packed {
        pack(self.position(), Packing::Hcp, out, py)
    }

    fn to_packed_sfen(&self, out: Option<&Object>, py: Python<'_>) -> Packed {
        pack(self.position(), Packing::Psfen, out, py)
    }

    /// With the board turned half round, and the sides exchanged.
    fn to_packed_sfen_flipped(&self, out: Option<&Object>, py: Python<'_>) -> Packed {
        pack(&self.position().flipped(), Packing::Psfen, out, py)
    }

    /// The move number is 1 by default.
    fn set_hcp(&mut self, hcp: &Object, game_ply: Option<u32>) -> Called<()> {
        self.unpack(Packing::Hcp, hcp, game_ply)
    }

    /// The move number is 1 by default.
    fn set_packed_sfen(&mut self, psfen: &Object, game_ply: Option<u32>) -> Called<()> {
        self.unpack(Packing::Psfen, psfen, game_ply)
    }

    /// `game_result` is 0 or DRAW, 1 or BLACK_WIN, 2 or WHITE_WIN. An int move is in Apery's code.
    fn to_hcpe(
        &self,
        best_move: Option<&Object>,
        score: Option<i64>,
        game_result: Option<&Object>,
        out: Option<&Object>,
        py: Python<'_>,
    ) -> Packed {
        let (layout, position) = (Layout::Hcpe, self.position());
        let result = game_result.ok_or_else(|| refuse("game_result is required for hcpe"))?;
        let outcome = outcome(result, layout, position.turn())?;
        let best = stored_move(best_move, layout, position)?;
        self.record(
            layout,
            &Annotation { best, eval: stored_eval(score)?, outcome, ply: 1 },
            out,
            py,
        )
    }

    /// `game_result` is 1, 0 or -1 for the side to move, or a name as for `to_hcpe`; by default a
    /// draw. An int move is in YaneuraOu's code.
    fn to_psv(
        &self,
        mv: Option<&Object>,
        score: Option<i64>,
        game_result: Option<&Object>,
        game_ply: Option<u32>,
        out: Option<&Object>,
        py: Python<'_>,
    ) -> Packed {
        let (layout, position) = (Layout::Psv, self.position());
        let outcome = match game_result {
            Some(result) => outcome(result, layout, position.turn())?,
            None => Outcome::Draw,
        };
        let ply = u16::try_from(game_ply.unwrap_or(position.ply()))
            .map_err(|_| refuse("psv holds move numbers up to 65535"))?;
        let best = stored_move(mv, layout, position)?;
        self.record(layout, &Annotation { best, eval: stored_eval(score)?, outcome, ply }, out, py)
    }
});

impl Board {
    fn unpack(&mut self, packing: Packing, packed: &Object, ply: Option<u32>) -> Called<()> {
        let mut position = packing.unpack(&read_position(packed, packing)?).map_err(refuse)?;
        position.set_ply(ply.unwrap_or(1));
        self.0.restart(position);
        Ok(())
    }

    fn record(
        &self,
        layout: Layout,
        annotation: &Annotation,
        out: Option<&Object>,
        py: Python<'_>,
    ) -> Packed {
        let row = layout.write(self.position(), annotation).map_err(refuse)?;
        Ok(deliver(py, &row, Content::Record(layout), out)?.map(Bound::unbind))
    }
}

fn pack(position: &Position, packing: Packing, out: Option<&Object>, py: Python<'_>) -> Packed {
    let packed = packing.pack(position).map_err(refuse)?;
    Ok(deliver(py, &packed, Content::Position(packing), out)?.map(Bound::unbind))
}

fn stored_eval(score: Option<i64>) -> Called<i16> {
    let score = score.unwrap_or(0);
    let refusal =
        |_| PyOverflowError::new_err(format!("score must be from -32768 to 32767, not {score}"));
    Ok(i16::try_from(score).map_err(refusal)?)
}

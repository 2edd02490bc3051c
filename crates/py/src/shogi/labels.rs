//! Policy labels, for `kifune.shogi.policy` and `kifune.shogi.dlshogi`.

use std::sync::LazyLock;

use kifune_shogi as shogi;
use kifune_shogi::dlshogi::{self, LABELS};
use pyo3::prelude::*;

use super::arguments::typed_move;
use super::binding::{Argument, Called, Object, add_functions, members};
use super::buffers::read_record;
use super::moves::{AperyMove32, Move32};
use super::refuse;
use super::shared::Small;
use super::types::Color;

static POSSIBLE: LazyLock<Vec<usize>> = LazyLock::new(dlshogi::possible_labels);
static COMPACT: LazyLock<[Option<u16>; LABELS]> = LazyLock::new(|| {
    std::array::from_fn(|label| POSSIBLE.binary_search(&label).ok().map(|place| place as u16))
});

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    add_functions(module, Functions::ALL)
}

#[inline]
fn label_of(mv: shogi::Move, turn: Color) -> Called<Small> {
    let label = dlshogi::move_label(mv, turn.0).map(|label| Small(label as u32));
    label.ok_or_else(|| refuse(format_args!("{mv} has no label")))
}

#[inline]
fn entry<T: Copy>(table: &[T], label: i64) -> Called<T> {
    let found = usize::try_from(label).ok().and_then(|index| table.get(index).copied());
    found.ok_or_else(|| {
        refuse(format_args!("a label is from 0 to {}, not {label}", table.len() - 1))
    })
}

struct Functions;

members!(ALL = method, impl Functions {
    /// The label of a move by the side `color`. An int is in the code of hcpe and cshogi.
    fn make_move_label(r#move: &Object, color: Color) -> Called<Small> {
        let from_int = || Ok(AperyMove32::new(i64::from_object(r#move)?)?.mv);
        label_of(typed_move(r#move).unwrap_or_else(from_int)?, color)
    }

    /// The label of a move by the side `turn`. An int is in the code of hcpe and cshogi.
    ///
    /// Without `turn` it takes one whole hcpe or psv record.
    fn dlshogi_move_label(r#move: &Object, turn: Option<Color>) -> Called<Small> {
        if let Some(turn) = turn {
            return Functions::make_move_label(r#move, turn);
        }
        let (position, annotation) = read_record(r#move)?;
        label_of(annotation.best, Color(position.turn()))
    }

    /// The label of a move by the side `turn`. An int is in the code of psv, and of Move.
    fn move_label(r#move: &Object, turn: Color) -> Called<Small> {
        let from_int = || Ok(Move32::new(i64::from_object(r#move)?)?.mv);
        label_of(typed_move(r#move).unwrap_or_else(from_int)?, turn)
    }

    /// None for a move that is legal in no position.
    fn compact_move_label(r#move: &Object, turn: Color) -> Called<Option<Small>> {
        Functions::move_label_to_compact(Functions::move_label(r#move, turn)?.0.into())
    }

    fn move_label_to_compact(label: i64) -> Called<Option<Small>> {
        Ok(entry(&*COMPACT, label)?.map(|compact| Small(compact.into())))
    }

    fn compact_move_label_to_move_label(label: i64) -> Called<Small> {
        Ok(Small(entry(&POSSIBLE, label)? as u32))
    }

    /// Whether some legal move has this label.
    fn is_structurally_valid_move_label(label: i64) -> Called<bool> {
        Ok(entry(&*COMPACT, label)?.is_some())
    }
});

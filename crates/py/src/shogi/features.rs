//! dlshogi's inputs and targets, as NumPy arrays.

use kifune_shogi::Position;
use kifune_shogi::dlshogi::{self, BOARD_PLANES, FeatureSet, Targets, Value};
use numpy::{
    Element, PyArray1, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::arguments::{any_move, colour, type_error};
use super::board::Board;
use super::dtypes::{Holds, holds};
use super::value_error;

/// Labels, results and win rates.
type TargetArrays<'py> =
    (Bound<'py, PyArray1<i64>>, Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<f32>>);

/// Fills the arrays from a board, or from an array of positions or records. With `targets` it must
/// be of records, and their targets are returned.
#[pyfunction]
pub fn fill_features<'py>(
    source: &Bound<'py, PyAny>,
    out: [Bound<'py, PyAny>; 2],
    targets: bool,
    entering_king: bool,
    threads: usize,
) -> PyResult<Option<TargetArrays<'py>>> {
    let py = source.py();
    let (shape, positions, found) = match (source.cast::<Board>(), source.cast::<PyUntypedArray>())
    {
        (Ok(board), _) if !targets => {
            (vec![], vec![board.try_borrow()?.position().clone()], vec![])
        }
        (_, Ok(array)) => {
            let shape = array.shape().to_vec();
            let (positions, found) = decode(array, targets, threads)?;
            (shape, positions, found)
        }
        _ => return Err(type_error("needed a NumPy array of records", source)),
    };
    let set = if entering_king { FeatureSet::EnteringKing } else { FeatureSet::Standard };
    if out[0].cast::<PyArrayDyn<u8>>().is_ok() {
        fill::<u8>(&positions, &shape, set, &out, threads)?;
    } else {
        fill::<f32>(&positions, &shape, set, &out, threads)?;
    }
    Ok(targets.then(|| {
        let labels = found.iter().map(|row| row.label.map_or(-1, |label| label as i64));
        (
            PyArray1::from_iter(py, labels),
            PyArray1::from_iter(py, found.iter().map(|row| row.result)),
            PyArray1::from_iter(py, found.iter().map(|row| row.win_rate)),
        )
    }))
}

fn decode(
    array: &Bound<PyUntypedArray>,
    targets: bool,
    threads: usize,
) -> PyResult<(Vec<Position>, Vec<Targets>)> {
    let (py, dtype) = (array.py(), array.dtype());
    let size = dtype.itemsize();
    // A copy, so that no other thread can change it once the GIL is released.
    let copy = || PyResult::Ok(array.call_method0("tobytes")?.cast_into::<PyBytes>()?);
    let decoded = match holds(&dtype) {
        Holds::Position { layout: Some(layout), .. } if targets => {
            let copy = copy()?;
            let bytes = copy.as_bytes();
            py.detach(|| dlshogi::read_rows(layout, bytes, threads))
        }
        Holds::Position { packing, offset, .. } if !targets => {
            let copy = copy()?;
            let rows = copy.as_bytes().chunks_exact(size);
            let packed: Vec<_> =
                rows.filter_map(|row| row[offset..].first_chunk().copied()).collect();
            py.detach(|| Ok((dlshogi::unpack_all(packing, &packed, threads)?, Vec::new())))
        }
        _ => {
            let needed = match targets {
                true => "HuffmanCodedPosAndEval (38 bytes) or PackedSfenValue (40 bytes)",
                false => "a dtype with an hcp or sfen field",
            };
            return Err(PyTypeError::new_err(format!(
                "needed {needed}, not {dtype} ({size} bytes)"
            )));
        }
    };
    decoded.map_err(value_error)
}

fn fill<T: Value + Element>(
    positions: &[Position],
    shape: &[usize],
    set: FeatureSet,
    out: &[Bound<PyAny>; 2],
    threads: usize,
) -> PyResult<()> {
    let borrow = |number: usize, planes: usize| {
        let (name, needed) = (format!("out[{number}]"), [shape, &[planes, 9, 9]].concat());
        let array = (out[number].cast::<PyArrayDyn<T>>())
            .map_err(|_| PyTypeError::new_err("out must be two float32 or two uint8 arrays"))?;
        if array.shape() != needed || array.len() != positions.len() * planes * 81 {
            let found = array.shape();
            return Err(value_error(format_args!("{name} has shape {found:?}, not {needed:?}")));
        }
        if !array.is_c_contiguous() {
            return Err(value_error(format_args!("{name} is not C-contiguous")));
        }
        array.try_readwrite().map_err(|error| value_error(format_args!("{name}: {error}")))
    };
    let (mut first, mut second) = (borrow(0, BOARD_PLANES)?, borrow(1, set.flag_planes())?);
    let first = first.as_slice_mut().map_err(value_error)?;
    let second = second.as_slice_mut().map_err(value_error)?;
    out[0].py().detach(|| dlshogi::write_features(positions, set, first, second, threads));
    Ok(())
}

/// The policy label of a move by the side `turn`.
#[pyfunction]
pub fn move_label(r#move: &Bound<PyAny>, turn: i64) -> PyResult<usize> {
    let mv = any_move(r#move)?;
    dlshogi::move_label(mv, colour(turn)?)
        .ok_or_else(|| value_error(format_args!("{mv} has no label")))
}

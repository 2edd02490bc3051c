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

use super::binding::{Argument, Ref, instance, wrong_type};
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
    let (shape, positions, found) =
        match (instance::<Board>(source), source.cast::<PyUntypedArray>()) {
            (Some(_), _) if !targets => (
                vec![],
                vec![Ref::<Board>::from_object(source)?.read()?.position().clone()],
                vec![],
            ),
            (_, Ok(array)) => {
                let shape = array.shape().to_vec();
                let (positions, found) = decode(array, targets, threads)?;
                (shape, positions, found)
            }
            _ => return Err(wrong_type("needed a NumPy array of records", source).into()),
        };
    fill_either(&positions, &shape, entering_king, &out, threads)?;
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
        let name = ["features1", "features2"][number];
        let array = (out[number].cast::<PyArrayDyn<T>>()).map_err(|_| {
            PyTypeError::new_err("the features must be two float32 or two uint8 arrays")
        })?;
        let fits = array.shape().strip_prefix(shape) == Some(&[planes, 9, 9]);
        if !fits || array.len() != positions.len() * planes * 81 {
            let (found, needed) = (array.shape(), [shape, &[planes, 9, 9]].concat());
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
    let mut write = || dlshogi::write_features(positions, set, first, second, threads);
    // One position is done sooner than the GIL would come back.
    if positions.len() > 1 {
        out[0].py().detach(write)
    } else {
        write()
    }
    Ok(())
}

/// Fills two float32 or uint8 arrays with a board's features, as cshogi's function of this name
/// does. If `features2` has 119 planes, it gets those for an entering king too.
#[pyfunction]
pub fn make_input_features<'py>(
    board: &Bound<'py, PyAny>,
    features1: Bound<'py, PyAny>,
    features2: Bound<'py, PyAny>,
) -> PyResult<()> {
    let position = Ref::<Board>::from_object(board)?.read()?.position().clone();
    let planes = features2.cast::<PyUntypedArray>().ok().and_then(|array| array.shape().first());
    let is_long = planes == Some(&FeatureSet::EnteringKing.flag_planes());
    fill_either(&[position], &[], is_long, &[features1, features2], 1)
}

fn fill_either(
    positions: &[Position],
    shape: &[usize],
    entering_king: bool,
    out: &[Bound<PyAny>; 2],
    threads: usize,
) -> PyResult<()> {
    let set = if entering_king { FeatureSet::EnteringKing } else { FeatureSet::Standard };
    match out[0].cast::<PyUntypedArray>().is_ok_and(|array| array.dtype().itemsize() == 1) {
        true => fill::<u8>(positions, shape, set, out, threads),
        false => fill::<f32>(positions, shape, set, out, threads),
    }
}

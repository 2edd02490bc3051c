//! One packed position or record, in a caller's bytes or array.
//!
//! The buffer protocol would spell out a structured dtype as text on every call, which costs several
//! times the work itself. So this reads NumPy's own description of an array, which takes
//! `unsafe`.

use kifune_shogi::{Annotation, Layout, Packing, Position};
use numpy::npyffi::{_PyArray_GET_ITEM_DATA, NPY_ARRAY_WRITEABLE};
use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyBytes, PyList, PyMemoryView, PyTuple, PyType};

use super::binding::wrong_type;
use super::dtypes::{Holds, holds};
use super::value_error;

#[derive(Clone, Copy)]
pub enum Content {
    Position(Packing),
    Record(Layout),
}

impl Content {
    fn size(self) -> usize {
        match self {
            Content::Position(_) => 32,
            Content::Record(layout) => layout.size(),
        }
    }

    fn dtype_name(self) -> &'static str {
        match self {
            Content::Position(Packing::Hcp) => "HuffmanCodedPos",
            Content::Position(Packing::Psfen) => "PackedSfen",
            Content::Record(Layout::Hcpe) => "HuffmanCodedPosAndEval",
            Content::Record(Layout::Psv) => "PackedSfenValue",
        }
    }

    #[cold]
    fn wrong_length(self, found: usize) -> PyErr {
        value_error(format_args!("a {} has {} bytes, not {found}", self.dtype_name(), self.size()))
    }
}

/// Memory that holds exactly `content`. It is valid until any Python code runs.
struct Place {
    start: *mut u8,
    is_writable: bool,
}

#[inline]
#[allow(unsafe_code)]
fn place_in(array: &Bound<PyUntypedArray>, content: Content) -> PyResult<Place> {
    let offset = match (holds(&array.dtype()), content) {
        (Holds::Byte, _) if array.len() != content.size() => {
            return Err(content.wrong_length(array.len()));
        }
        (Holds::Byte, _) if array.is_c_contiguous() => 0,
        (Holds::Position { packing, offset, .. }, Content::Position(wanted))
            if packing == wanted && array.len() == 1 =>
        {
            offset
        }
        (Holds::Position { layout, .. }, Content::Record(wanted))
            if layout == Some(wanted) && array.len() == 1 =>
        {
            0
        }
        _ => return Err(wrong_array(array, content)),
    };
    // SAFETY: `array` is a live NumPy array, and its thread is attached.
    let fields = unsafe { &*_PyArray_GET_ITEM_DATA(array.as_array_ptr()) };
    let start = fields.data.cast::<u8>().wrapping_add(offset);
    Ok(Place { start, is_writable: fields.flags & NPY_ARRAY_WRITEABLE != 0 })
}

#[cold]
fn wrong_array(array: &Bound<PyUntypedArray>, content: Content) -> PyErr {
    let (size, name) = (content.size(), content.dtype_name());
    let (count, dtype) = (array.len(), array.dtype());
    PyTypeError::new_err(format!(
        "needed {size} contiguous uint8, or one row of {name} such as data[i:i + 1]; \
         found {count} of {dtype}"
    ))
}

fn is_row(object: &Bound<PyAny>) -> PyResult<bool> {
    static VOID: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    object.is_instance(VOID.import(object.py(), "numpy", "void")?)
}

/// A view, so that a write to `data[0]` reaches `data`.
fn as_array<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    AS_ARRAY.import(object.py(), "numpy", "asarray")?.call1((object,))
}

/// Calls `access` while the object's memory is sure to stay where it is.
#[inline]
fn with_place<R>(
    object: &Bound<PyAny>,
    content: Content,
    access: impl FnOnce(Place) -> R,
) -> PyResult<R> {
    let sized = |start: *mut u8, length: usize, is_writable| match length == content.size() {
        true => Ok(Place { start, is_writable }),
        false => Err(content.wrong_length(length)),
    };
    let view;
    let place = if let Ok(bytes) = object.cast::<PyBytes>() {
        let bytes = bytes.as_bytes();
        sized(bytes.as_ptr().cast_mut(), bytes.len(), false)?
    } else if let Ok(array) = object.cast::<PyUntypedArray>() {
        place_in(array, content)?
    } else if let Ok(bytes) = object.cast::<PyByteArray>() {
        sized(bytes.data(), bytes.len(), true)?
    } else if object.is_instance_of::<PyMemoryView>() || is_row(object)? {
        view = as_array(object)?;
        place_in(view.cast()?, content)?
    } else {
        return Err(wrong_type("needed bytes, a bytearray or a NumPy array", object).into());
    };
    Ok(access(place))
}

#[inline]
#[allow(unsafe_code)]
pub fn read_position(object: &Bound<PyAny>, packing: Packing) -> PyResult<[u8; 32]> {
    if object.is_exact_instance_of::<PyList>() || object.is_exact_instance_of::<PyTuple>() {
        return object.extract();
    }
    // SAFETY: the place holds the 32 bytes of a position, and bytes need no alignment.
    with_place(object, Content::Position(packing), |place| unsafe {
        place.start.cast::<[u8; 32]>().read()
    })
}

/// From `data[i]` or `data[i:i + 1]` of an hcpe or psv array.
pub fn read_record(object: &Bound<PyAny>) -> PyResult<(Position, Annotation)> {
    let view = if is_row(object)? { as_array(object)? } else { object.clone() };
    if let Ok(array) = view.cast::<PyUntypedArray>()
        && let Holds::Position { layout: Some(layout), .. } = holds(&array.dtype())
        && array.len() == 1
    {
        let bytes = array.call_method0("tobytes")?;
        return layout.read(bytes.extract()?).map_err(value_error);
    }
    Err(wrong_type("needed a move and a turn, or one hcpe or psv record", object).into())
}

/// Writes to `out` and returns nothing, or with no `out` returns the bytes.
#[inline]
#[allow(unsafe_code)]
pub fn deliver<'py>(
    py: Python<'py>,
    bytes: &[u8],
    content: Content,
    out: Option<&Bound<PyAny>>,
) -> PyResult<Option<Bound<'py, PyBytes>>> {
    let Some(out) = out else { return Ok(Some(PyBytes::new(py, bytes))) };
    assert_eq!(bytes.len(), content.size());
    with_place(out, content, |place| {
        if !place.is_writable {
            return Err(PyTypeError::new_err("out is read-only"));
        }
        // SAFETY: the place is writable and as long as `bytes`, which are not Python's memory.
        unsafe { place.start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(None)
    })?
}

//! Reference counts, changed in place as the C headers of Python 3.11's stable ABI change them.
//! Later versions keep that working. pyo3 calls a function for each, which a short call would feel.

use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;

use super::Object;

/// An object starts with its count, except in the builds that have no stable ABI.
const COUNT_IS_FIRST: bool = size_of::<PyObject>() == 2 * size_of::<usize>();

/// A new reference.
///
/// # Safety
///
/// `object` must be live.
#[inline(always)]
pub unsafe fn share(py: Python<'_>, object: *mut PyObject) -> Object<'_> {
    // SAFETY: the caller's promise, and `py` proves that the GIL is held.
    unsafe {
        if COUNT_IS_FIRST {
            *object.cast::<isize>() += 1
        } else {
            ffi::Py_INCREF(object)
        }
        Bound::from_owned_ptr_or_opt(py, object).unwrap_unchecked()
    }
}

/// As `drop`.
#[inline(always)]
pub fn release(object: Object) {
    let count = object.as_ptr().cast::<isize>();
    // SAFETY: the object is live, and stays so, as it has another reference.
    unsafe {
        if COUNT_IS_FIRST && *count > 1 {
            *count -= 1;
            std::mem::forget(object);
        }
    }
}

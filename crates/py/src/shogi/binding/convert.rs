//! Arguments and results.

use std::cell::{self, RefCell};
use std::sync::LazyLock;

use arrayvec::ArrayString;
use pyo3::exceptions::{PyOverflowError, PyRuntimeError, PyTypeError};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use super::counting::{release, share};
use super::{Class, Given, Interned, instance};

pub type Object<'py> = Bound<'py, PyAny>;
pub type Called<T> = Result<T, Raised>;

/// The interpreter has been given an exception. This takes no room, where a `PyErr` would have every
/// result pass through memory.
pub struct Raised;

impl From<PyErr> for Raised {
    #[cold]
    #[inline(never)]
    fn from(error: PyErr) -> Raised {
        Python::attach(|py| error.restore(py));
        Raised
    }
}

impl From<Raised> for PyErr {
    #[cold]
    fn from(_: Raised) -> PyErr {
        Python::attach(PyErr::fetch)
    }
}

#[cold]
#[inline(never)]
pub fn wrong_type(needed: &str, found: &Object) -> Raised {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("{needed}, not {name}")).into(),
        Err(error) => error.into(),
    }
}

pub trait Argument<'a, 'py>: Sized {
    fn from_object(object: &'a Object<'py>) -> Called<Self>;

    #[inline(always)]
    fn when_missing(_: Python<'py>) -> Option<Self> {
        None
    }
}

impl<'a, 'py> Argument<'a, 'py> for Python<'py> {
    fn from_object(object: &'a Object<'py>) -> Called<Self> {
        Ok(object.py())
    }

    #[inline(always)]
    fn when_missing(py: Python<'py>) -> Option<Self> {
        Some(py)
    }
}

impl<'a, 'py, T: Argument<'a, 'py>> Argument<'a, 'py> for Option<T> {
    #[inline(always)]
    fn from_object(object: &'a Object<'py>) -> Called<Self> {
        if object.is_none() { Ok(None) } else { T::from_object(object).map(Some) }
    }

    #[inline(always)]
    fn when_missing(_: Python<'py>) -> Option<Self> {
        Some(None)
    }
}

impl<'a, 'py> Argument<'a, 'py> for &'a Object<'py> {
    #[inline(always)]
    fn from_object(object: &'a Object<'py>) -> Called<Self> {
        Ok(object)
    }
}

impl<'a> Argument<'a, '_> for &'a str {
    #[inline(always)]
    fn from_object(object: &'a Object) -> Called<Self> {
        Ok(object.cast::<PyString>().map_err(|_| wrong_type("needed a str", object))?.to_str()?)
    }
}

impl Argument<'_, '_> for i64 {
    #[inline(always)]
    fn from_object(object: &Object) -> Called<i64> {
        // SAFETY: the object is live, and the GIL is held.
        let number = unsafe { ffi::PyLong_AsLongLong(object.as_ptr()) };
        if number == -1 && PyErr::occurred(object.py()) { Err(Raised) } else { Ok(number) }
    }
}

impl Argument<'_, '_> for u32 {
    #[inline(always)]
    fn from_object(object: &Object) -> Called<u32> {
        let number = i64::from_object(object)?;
        u32::try_from(number).map_err(|_| out_of_range(number))
    }
}

#[cold]
fn out_of_range(number: i64) -> Raised {
    PyOverflowError::new_err(format!("needed a number from 0 to {}, not {number}", u32::MAX)).into()
}

macro_rules! extracted {
    ($($type:ty),*) => {$(
        impl Argument<'_, '_> for $type {
            #[inline]
            fn from_object(object: &Object) -> Called<$type> {
                Ok(object.extract::<$type>()?)
            }
        }
    )*};
}

extracted!(bool, u64, f64);

/// An argument of the class `T`.
pub struct Ref<'a, T>(&'a RefCell<T>);

impl<'a, T: Class> Ref<'a, T> {
    #[inline(always)]
    pub fn receiver(receiver: &'a Given) -> Called<Self> {
        Ref::from_object(receiver.as_deref().expect("a method has a receiver"))
    }

    #[inline(always)]
    pub fn read(self) -> Called<cell::Ref<'a, T>> {
        self.0.try_borrow().map_err(|_| in_use(T::NAME))
    }

    #[inline(always)]
    pub fn write(self) -> Called<cell::RefMut<'a, T>> {
        self.0.try_borrow_mut().map_err(|_| in_use(T::NAME))
    }
}

#[cold]
#[inline(never)]
fn in_use(class: &str) -> Raised {
    PyRuntimeError::new_err(format!("the {class} is in use by another call")).into()
}

#[cold]
#[inline(never)]
fn wrong_class(class: &str, found: &Object) -> Raised {
    wrong_type(&format!("needed a {class}"), found)
}

impl<'a, T: Class> Argument<'a, '_> for Ref<'a, T> {
    #[inline(always)]
    fn from_object(object: &'a Object) -> Called<Self> {
        instance(object).map(Ref).ok_or_else(|| wrong_class(T::NAME, object))
    }
}

pub trait Output {
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>>;
}

/// # Safety
///
/// `pointer` must be a new reference, or null with an exception set.
#[inline(always)]
unsafe fn owned(py: Python<'_>, pointer: *mut ffi::PyObject) -> Called<Object<'_>> {
    // SAFETY: the caller's promise.
    unsafe { Bound::from_owned_ptr_or_opt(py, pointer) }.ok_or(Raised)
}

macro_rules! outputs {
    ($($type:ty: |$value:pat_param, $py:ident| $body:expr;)*) => {$(
        impl Output for $type {
            #[inline(always)]
            fn into_object(self, $py: Python<'_>) -> Called<Object<'_>> {
                let $value = self;
                $body
            }
        }
    )*};
}

outputs! {
    // SAFETY, for these two: None, True and False are always live.
    (): |(), py| Ok(unsafe { share(py, ffi::Py_None()) });
    bool: |is_true, py| unsafe {
        Ok(share(py, if is_true { ffi::Py_True() } else { ffi::Py_False() }))
    };
    u8: |number, py| {
        static NUMBERS: Interned<256> = Interned::new();
        NUMBERS.get(py, number.into(), || u32::from(number).into_object(py))
    };
    // SAFETY, for these three: the GIL is held, and each call gives a new reference or raises.
    u32: |number, py| unsafe { owned(py, ffi::PyLong_FromLongLong(number.into())) };
    u64: |number, py| unsafe { owned(py, ffi::PyLong_FromUnsignedLongLong(number)) };
    &str: |text, py| unsafe {
        owned(py, ffi::PyUnicode_FromStringAndSize(text.as_ptr().cast(), text.len() as _))
    };
    String: |text, py| text.as_str().into_object(py);
}

impl<T> Output for Py<T> {
    #[inline(always)]
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        Ok(self.into_any().into_bound(py))
    }
}

impl<T> Output for Bound<'_, T> {
    #[inline(always)]
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        Ok(self.into_any().unbind().into_bound(py))
    }
}

impl<const N: usize> Output for ArrayString<N> {
    #[inline(always)]
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        self.as_str().into_object(py)
    }
}

impl<T: Class> Output for T {
    #[inline(always)]
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        self.make(py)
    }
}

impl<T: Output> Output for Option<T> {
    #[inline(always)]
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        self.map_or_else(|| ().into_object(py), |value| value.into_object(py))
    }
}

impl<T: Output> Output for Called<T> {
    #[inline(always)]
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        self?.into_object(py)
    }
}

impl<A: Output> Output for (A,) {
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        Ok(PyTuple::new(py, [self.0.into_object(py)?])?.into_any())
    }
}

impl<A: Output, B: Output> Output for (A, B) {
    #[inline(always)]
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        let (first, second) = (self.0.into_object(py)?, self.1.into_object(py)?);
        // SAFETY: the two objects are live, and the call gives a new reference or raises.
        let tuple = unsafe { owned(py, ffi::PyTuple_Pack(2, first.as_ptr(), second.as_ptr())) };
        release(first);
        release(second);
        tuple
    }
}

/// Becomes an int. It has up to 81 bits.
pub struct Bits(pub u128);

impl Output for Bits {
    /// The stable ABI makes no int of over 64 bits in one call, so the top is added from a table.
    #[inline(always)]
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        static TOPS: Interned<{ 1 << 17 }> = Interned::new();
        // SAFETY: this slot of `int` is its addition, and is first read with the GIL held.
        static ADD: LazyLock<ffi::binaryfunc> = LazyLock::new(|| unsafe {
            std::mem::transmute::<*mut std::ffi::c_void, ffi::binaryfunc>(ffi::PyType_GetSlot(
                &raw mut ffi::PyLong_Type,
                ffi::Py_nb_add,
            ))
        });
        let (low, high) = ((self.0 as u64).into_object(py)?, (self.0 >> 64) as u64);
        if high == 0 {
            return Ok(low);
        }
        let top = TOPS.get(py, high as usize, || Ok(high.into_object(py)?.lshift(64)?))?;
        // SAFETY: both are live ints, and the call gives a new reference or raises.
        let sum = unsafe { owned(py, ADD(top.as_ptr(), low.as_ptr())) };
        release(top);
        sum
    }
}

/// Becomes a list.
pub struct List<I>(pub I);

impl<I: ExactSizeIterator<Item: Output>> Output for List<I> {
    #[inline(always)]
    fn into_object(mut self, py: Python<'_>) -> Called<Object<'_>> {
        let length = self.0.len() as ffi::Py_ssize_t;
        // SAFETY: the call gives a new reference or raises.
        let list = unsafe { owned(py, ffi::PyList_New(length)) }?;
        for index in 0..length {
            let item = self.0.next().expect("the length is exact").into_object(py)?;
            // SAFETY: the index is in the list, which takes the reference.
            unsafe { ffi::PyList_SetItem(list.as_ptr(), index, item.into_ptr()) };
        }
        Ok(list)
    }
}

//! The ways in from the interpreter.

use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;

use pyo3::exceptions::{PyAttributeError, PyTypeError};
use pyo3::ffi::{self, PyObject};
use pyo3::panic::PanicException;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use super::{Argument, Called, Object, Raised};

const MOST_PARAMETERS: usize = 6;

pub type Given<'a, 'py> = Option<Borrowed<'a, 'py, PyAny>>;
/// In the order of the parameters.
pub type Arguments<'a, 'py> = [Given<'a, 'py>; MOST_PARAMETERS];

/// What `members!` makes of a Rust function.
pub trait Function {
    const NAME: &str;
    const DOC: &str;
    const IS_METHOD: bool;
    /// The name and type of each, as they are written.
    const PARAMETERS: &[(&str, &str)];
    /// Those that a caller gives.
    const GIVEN: &[(&str, &str)] = match Self::PARAMETERS {
        [given @ .., (last, _)] if matches!(last.as_bytes(), b"py") => given,
        all => all,
    };

    fn call<'py>(
        py: Python<'py>,
        receiver: Given<'_, 'py>,
        arguments: &Arguments<'_, 'py>,
    ) -> Called<Object<'py>>;
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Method(ffi::PyCFunctionFastWithKeywords),
    Getter(ffi::getter),
    Setter(ffi::setter),
    Field(ffi::unaryfunc),
    Slot(ffi::unaryfunc),
    Constructor(ffi::newfunc),
}

#[derive(Clone, Copy)]
pub struct Member {
    pub(super) name: &'static str,
    pub(super) doc: &'static str,
    pub(super) is_method: bool,
    pub(super) parameters: &'static [(&'static str, &'static str)],
    pub(super) role: Role,
}

impl Member {
    const fn of<F: Function>(role: Role) -> Member {
        Member { name: F::NAME, doc: F::DOC, is_method: F::IS_METHOD, parameters: F::GIVEN, role }
    }

    /// Without `self` it is a static method, or a function of a module.
    pub const fn method<F: Function>() -> Member {
        Member::of::<F>(Role::Method(method::<F>))
    }

    pub const fn getter<F: Function>() -> Member {
        Member::of::<F>(Role::Getter(getter::<F>))
    }

    /// Named `set_` and the name of its getter.
    pub const fn setter<F: Function>() -> Member {
        Member::of::<F>(Role::Setter(setter::<F>))
    }

    /// An attribute that is worked out when the object is made or changed, and read with no call.
    pub const fn field<F: Function>() -> Member {
        Member::of::<F>(Role::Field(unary::<F>))
    }

    /// `__int__`, `__str__` or `__repr__`.
    pub const fn slot<F: Function>() -> Member {
        Member::of::<F>(Role::Slot(unary::<F>))
    }

    pub const fn constructor<F: Function>() -> Member {
        Member::of::<F>(Role::Constructor(constructor::<F>))
    }

    /// Begins with the signature, in the form that `inspect` reads.
    pub(super) fn documentation(&self, name: &str) -> String {
        let parameters = self.parameters.iter().map(|(name, written)| {
            [python_name(name), if written.starts_with("Option") { "=None" } else { "" }].concat()
        });
        let all =
            Vec::from_iter(self.is_method.then(|| "$self".into()).into_iter().chain(parameters));
        format!("{name}({})\n--\n\n{}", all.join(", "), self.doc.replace("\n ", "\n").trim())
    }
}

#[inline]
fn python_name(parameter: &str) -> &str {
    parameter.strip_prefix("r#").unwrap_or(parameter)
}

#[inline(always)]
pub fn argument<'a, 'py, T: Argument<'a, 'py>>(
    py: Python<'py>,
    given: &'a Given<'_, 'py>,
    function: &'static str,
    parameter: &'static str,
) -> Called<T> {
    match given {
        Some(object) => T::from_object(object),
        None => T::when_missing(py).ok_or_else(|| refusal(function, "needs", parameter)),
    }
}

#[cold]
fn refusal(function: &str, fault: &str, parameter: &str) -> Raised {
    PyTypeError::new_err(format!("{function}() {fault} the argument '{}'", python_name(parameter)))
        .into()
}

#[cold]
fn too_many(function: &str, most: usize, found: usize) -> Raised {
    let noun = if most == 1 { "argument" } else { "arguments" };
    PyTypeError::new_err(format!("{function}() takes up to {most} {noun}, not {found}")).into()
}

#[inline(never)]
fn place_keyword<'a, 'py>(
    (function, parameters): (&str, &[(&str, &str)]),
    arguments: &mut Arguments<'a, 'py>,
    keyword: &Object<'py>,
    given: Given<'a, 'py>,
) -> Called<()> {
    let keyword = keyword.cast::<PyString>().map_err(PyErr::from)?.to_str()?;
    match parameters.iter().position(|(name, _)| python_name(name) == keyword) {
        None => Err(refusal(function, "does not take", keyword)),
        Some(index) if arguments[index].is_some() => {
            Err(refusal(function, "has two values for", keyword))
        }
        Some(index) => {
            arguments[index] = given;
            Ok(())
        }
    }
}

/// Runs `body` for the interpreter, and turns a panic into an exception.
///
/// # Safety
///
/// The thread must hold the GIL.
#[inline(always)]
pub(super) unsafe fn enter(
    body: impl for<'py> FnOnce(Python<'py>) -> Called<Object<'py>>,
) -> *mut PyObject {
    // SAFETY: the caller's promise.
    let py = unsafe { Python::assume_attached() };
    let run = AssertUnwindSafe(|| body(py).map_or(null_mut(), Bound::into_ptr));
    catch_unwind(run).unwrap_or_else(raise_panic)
}

#[cold]
fn raise_panic(payload: Box<dyn std::any::Any + Send>) -> *mut PyObject {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic in Rust");
    let _ = Raised::from(PanicException::new_err(text.to_owned()));
    null_mut()
}

unsafe extern "C" fn method<F: Function>(
    receiver: *mut PyObject,
    values: *const *mut PyObject,
    count: ffi::Py_ssize_t,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: the interpreter holds the GIL. It lends `count` values and then one for each name in
    // `keywords`, which is null or a tuple.
    unsafe {
        if count as usize > F::GIVEN.len() || !keywords.is_null() {
            return rearrange(
                receiver,
                values,
                count as usize,
                keywords,
                &const { Member::method::<F>() },
            );
        }
        enter(|py| {
            let mut arguments: Arguments = [None; MOST_PARAMETERS];
            for (index, argument) in arguments[..F::GIVEN.len()].iter_mut().enumerate() {
                if index < count as usize {
                    *argument = Borrowed::from_ptr_or_opt(py, *values.add(index));
                }
            }
            F::call(py, Borrowed::from_ptr_or_opt(py, receiver), &arguments)
        })
    }
}

/// Calls the method again with every argument in its place, and null for one that is left out.
///
/// # Safety
///
/// As for `method`.
#[cold]
#[inline(never)]
#[allow(improper_ctypes_definitions, reason = "this convention lets `method` jump here")]
unsafe extern "C" fn rearrange(
    receiver: *mut PyObject,
    values: *const *mut PyObject,
    count: usize,
    keywords: *mut PyObject,
    member: &Member,
) -> *mut PyObject {
    // SAFETY: the caller's promise. With no more values than parameters, `keywords` is a tuple.
    unsafe {
        enter(|py| {
            let (Role::Method(entry), most) = (member.role, member.parameters.len()) else {
                unreachable!()
            };
            if count > most {
                return Err(too_many(member.name, most, count));
            }
            let value = |index: usize| Borrowed::from_ptr_or_opt(py, *values.add(index));
            let mut arguments =
                std::array::from_fn(|index| if index < count { value(index) } else { None });
            let keywords = Borrowed::from_ptr(py, keywords).cast_unchecked::<PyTuple>();
            for (index, keyword) in (count..).zip(keywords.iter_borrowed()) {
                place_keyword(
                    (member.name, member.parameters),
                    &mut arguments,
                    &keyword,
                    value(index),
                )?;
            }
            let pointers = arguments.map(|given| given.map_or(null_mut(), |value| value.as_ptr()));
            let output = entry(receiver, pointers.as_ptr(), most as ffi::Py_ssize_t, null_mut());
            Bound::from_owned_ptr_or_opt(py, output).ok_or(Raised)
        })
    }
}

unsafe extern "C" fn constructor<F: Function>(
    _: *mut ffi::PyTypeObject,
    values: *mut PyObject,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: the interpreter holds the GIL, and lends a tuple, and a dict or null. No class here
    // can be subclassed, so the type is the one that `F` makes.
    unsafe {
        enter(|py| {
            let count = ffi::PyTuple_Size(values) as usize;
            if count > F::GIVEN.len() {
                return Err(too_many(F::NAME, F::GIVEN.len(), count));
            }
            // Owned, since converting an argument can run code that empties the dict.
            let named = Borrowed::from_ptr_or_opt(py, keywords)
                .map(|keywords| Vec::from_iter(keywords.cast_unchecked::<PyDict>().iter()));
            let mut arguments: Arguments = [None; MOST_PARAMETERS];
            for (index, argument) in (0..).zip(&mut arguments[..count]) {
                *argument = Borrowed::from_ptr_or_opt(py, ffi::PyTuple_GetItem(values, index));
            }
            for (keyword, value) in named.iter().flatten() {
                place_keyword(
                    (F::NAME, F::GIVEN),
                    &mut arguments,
                    keyword,
                    Some(value.as_borrowed()),
                )?;
            }
            F::call(py, None, &arguments)
        })
    }
}

#[inline(always)]
unsafe extern "C" fn unary<F: Function>(receiver: *mut PyObject) -> *mut PyObject {
    // SAFETY: the caller holds the GIL, and lends the receiver.
    unsafe {
        enter(|py| F::call(py, Borrowed::from_ptr_or_opt(py, receiver), &[None; MOST_PARAMETERS]))
    }
}

unsafe extern "C" fn getter<F: Function>(receiver: *mut PyObject, _: *mut c_void) -> *mut PyObject {
    // SAFETY: as for `unary`.
    unsafe { unary::<F>(receiver) }
}

unsafe extern "C" fn setter<F: Function>(
    receiver: *mut PyObject,
    value: *mut PyObject,
    _: *mut c_void,
) -> c_int {
    // SAFETY: the interpreter holds the GIL, and lends the receiver and the value, or null for `del`.
    unsafe {
        let output = enter(|py| {
            let mut arguments: Arguments = [None; MOST_PARAMETERS];
            arguments[0] = Borrowed::from_ptr_or_opt(py, value);
            if value.is_null() {
                return Err(PyAttributeError::new_err("this attribute cannot be deleted").into());
            }
            F::call(py, Borrowed::from_ptr_or_opt(py, receiver), &arguments)
        });
        ffi::Py_XDECREF(output);
        if output.is_null() { -1 } else { 0 }
    }
}

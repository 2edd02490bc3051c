//! Classes with one object for each value, made when it is first needed and never freed.

use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyInt;

use super::classes::field;
use super::counting::{release, share};
use super::{Called, Class, Object, Output, instance};

const PAGE: usize = 512;

pub trait Value: Class + Copy {
    /// What `int()` gives. No two values have the same.
    fn number(self) -> u32;

    /// What `str()` gives.
    fn text(self) -> String;

    fn representation(self) -> String {
        [Self::NAME, "(", &self.text(), ")"].concat()
    }
}

/// An object for each number below `LIMIT`. Only the parts that are used take memory.
pub struct Interned<const LIMIT: usize>([AtomicPtr<ffi::PyObject>; LIMIT]);

impl<const LIMIT: usize> Interned<LIMIT> {
    pub const fn new() -> Self {
        Interned([const { AtomicPtr::new(null_mut()) }; LIMIT])
    }

    #[inline(always)]
    pub fn get<'py>(
        &self,
        py: Python<'py>,
        number: usize,
        make: impl FnOnce() -> Called<Object<'py>>,
    ) -> Called<Object<'py>> {
        let pointer = self.0[number].load(Ordering::Acquire);
        // SAFETY: a pointer here holds a reference that is never given up.
        if pointer.is_null() {
            self.insert(number, make)
        } else {
            Ok(unsafe { share(py, pointer) })
        }
    }

    #[cold]
    #[inline(never)]
    fn insert<'py>(
        &self,
        number: usize,
        make: impl FnOnce() -> Called<Object<'py>>,
    ) -> Called<Object<'py>> {
        let object = make()?;
        self.0[number].store(object.clone().into_ptr(), Ordering::Release);
        Ok(object)
    }
}

/// As [`Interned`], for numbers of 24 bits, whose one table would claim too much address space.
pub struct Paged([OnceLock<Box<Interned<PAGE>>>; (1 << 24) / PAGE]);

impl Paged {
    pub const fn new() -> Paged {
        Paged([const { OnceLock::new() }; _])
    }

    #[inline(always)]
    pub fn get<'py>(
        &self,
        py: Python<'py>,
        number: usize,
        make: impl FnOnce() -> Called<Object<'py>>,
    ) -> Called<Object<'py>> {
        self.0[number / PAGE].get_or_init(|| Box::new(Interned::new())).get(py, number % PAGE, make)
    }
}

#[inline(always)]
pub fn as_value<T: Class + Copy>(object: &Object) -> Option<T> {
    // SAFETY: the value is copied at once, so nothing can borrow it meanwhile.
    unsafe { instance::<T>(object)?.try_borrow_unguarded() }.ok().copied()
}

/// A value equals itself, and its number.
#[inline(always)]
pub fn compare_value<T: Value>(value: T, other: &Object) -> Option<bool> {
    if let Some(other) = as_value::<T>(other) {
        return Some(Value::number(other) == Value::number(value));
    }
    other.is_instance_of::<PyInt>().then(|| {
        let mut overflow = 0;
        // SAFETY: for an int this cannot fail. One that is too large gives -1.
        let number = unsafe { ffi::PyLong_AsLongLongAndOverflow(other.as_ptr(), &mut overflow) };
        number == i64::from(Value::number(value))
    })
}

/// Becomes the field with this index of the value's object.
pub struct Field<T>(pub T, pub usize);

impl<T: Value> Output for Field<T> {
    #[inline(always)]
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        let object = self.0.make(py)?;
        let value = field::<T>(&object, self.1);
        release(object);
        Ok(value)
    }
}

pub fn add_constants<'a, T: Class>(
    py: Python<'_>,
    constants: impl IntoIterator<Item = (&'a str, T)>,
) -> PyResult<()> {
    let class = T::type_cell().into_object(py)?;
    constants.into_iter().try_for_each(|(name, value)| class.setattr(name, value.make(py)?))
}

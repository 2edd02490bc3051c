//! Type objects, and the memory of their instances.

use std::alloc::{self, Layout};
use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int, c_void};
use std::marker::PhantomData;
use std::mem::{offset_of, transmute};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use pyo3::exceptions::{PyImportError, PyMemoryError};
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

use super::call::{Role, enter};
use super::counting::{release, share};
use super::{Called, Given, Member, Object, Output, Raised};

/// A Rust type that is a Python class. It cannot be subclassed, and holds no Python objects but its
/// fields, which never lead back to it.
pub trait Class: Send + Sized + 'static {
    const MODULE: &str;
    const NAME: &str;
    const MEMBERS: &[&[Member]];
    const FIELDS: &[&[Member]] = &[];
    /// Whether it is a subclass of `int`, with the value of [`Class::number`].
    const IS_INT: bool = false;
    /// For an `int` whose 0 stands for something.
    const IS_ALWAYS_TRUE: bool = false;
    /// Whether `==` asks [`Class::equals`]. Only a class with a number can then be hashed.
    const COMPARES: bool = false;

    fn type_cell() -> &'static TypeCell<Self>;

    #[inline(always)]
    fn make(self, py: Python<'_>) -> Called<Object<'_>> {
        new_instance(py, self)
    }

    fn number(&self) -> Option<u32> {
        None
    }

    /// `None` leaves the answer to `other`.
    fn equals(&self, _other: &Object) -> Option<bool> {
        None
    }
}

/// The type object of `T`, once [`add_class`] has made it.
pub struct TypeCell<T>(AtomicPtr<ffi::PyTypeObject>, PhantomData<fn(T) -> T>);

impl<T> TypeCell<T> {
    pub const fn new() -> TypeCell<T> {
        TypeCell(AtomicPtr::new(null_mut()), PhantomData)
    }

    #[inline(always)]
    fn get(&self) -> *mut ffi::PyTypeObject {
        self.0.load(Ordering::Relaxed)
    }
}

impl<T> Output for &TypeCell<T> {
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        // SAFETY: the pointer is null, or to a type that is never freed.
        Ok(unsafe { Bound::from_borrowed_ptr_or_err(py, self.get().cast()) }?)
    }
}

/// A pointer for each field follows it.
#[repr(C)]
struct Instance<T> {
    head: ffi::PyVarObject,
    /// Where an `int` keeps its digits. A number here has only one.
    digits: usize,
    value: RefCell<T>,
}

#[inline(always)]
fn fields<T: Class>() -> impl Iterator<Item = &'static Member> {
    T::FIELDS.iter().flat_map(|list| list.iter())
}

const fn field_count<T: Class>() -> usize {
    let (mut count, mut list) = (0, 0);
    while list < T::FIELDS.len() {
        (count, list) = (count + T::FIELDS[list].len(), list + 1);
    }
    count
}

const fn field_offset<T>(index: usize) -> usize {
    size_of::<Instance<T>>() + index * size_of::<*mut PyObject>()
}

/// Python's allocator aligns no further than this on every system, so Rust's is used instead.
const fn is_overaligned<T>() -> bool {
    align_of::<T>() > 8
}

#[inline(always)]
fn layout<T: Class>() -> Layout {
    const {
        match Layout::from_size_align(
            field_offset::<T>(field_count::<T>()),
            align_of::<Instance<T>>(),
        ) {
            Ok(layout) => layout,
            Err(_) => panic!("an instance is small"),
        }
    }
}

#[inline(always)]
fn field_place<T>(object: *mut PyObject, index: usize) -> *mut *mut PyObject {
    object.wrapping_byte_add(field_offset::<T>(index)).cast()
}

/// The Rust value in `object`, if that is of the class `T`.
#[inline(always)]
pub fn instance<'a, T: Class>(object: &'a Object) -> Option<&'a RefCell<T>> {
    let pointer = object.as_ptr();
    // SAFETY: only `new_instance` makes objects of this type. `Object` proves that the GIL is held,
    // and so the `RefCell` is used by one thread at a time.
    unsafe {
        (ffi::Py_TYPE(pointer) == T::type_cell().get())
            .then(|| &(*pointer.cast::<Instance<T>>()).value)
    }
}

#[inline(always)]
pub(super) fn field<'py, T: Class>(object: &Object<'py>, index: usize) -> Object<'py> {
    assert!(instance::<T>(object).is_some() && index < const { field_count::<T>() });
    // SAFETY: the object has this field, which was filled when the object was made.
    unsafe { share(object.py(), *field_place::<T>(object.as_ptr(), index)) }
}

#[inline(always)]
pub fn new_instance<T: Class>(py: Python<'_>, value: T) -> Called<Object<'_>> {
    const { assert!(!(T::IS_INT && is_overaligned::<T>())) };
    let class = T::type_cell().get();
    assert!(!class.is_null());
    // SAFETY: the memory is as large as the type says, and the value and the fields are written
    // before anything can read or free the object.
    let object = unsafe {
        let pointer = match value.number().filter(|_| T::IS_INT) {
            Some(number) => new_int(py, class, number)?,
            None => {
                let memory = match is_overaligned::<T>() {
                    true => alloc::alloc(layout::<T>()).cast(),
                    false => ffi::PyObject_Malloc(layout::<T>().size()),
                };
                if memory.is_null() {
                    return Err(out_of_memory());
                }
                ffi::PyObject_Init(memory.cast(), class)
            }
        };
        (&raw mut (*pointer.cast::<Instance<T>>()).value).write(RefCell::new(value));
        field_place::<T>(pointer, 0).write_bytes(0, const { field_count::<T>() });
        Bound::from_owned_ptr(py, pointer)
    };
    refresh::<T>(Some(object.as_borrowed()))?;
    Ok(object)
}

#[cold]
fn out_of_memory() -> Raised {
    PyMemoryError::new_err(()).into()
}

/// # Safety
///
/// `class` must be a subclass of `int`.
unsafe fn new_int(
    py: Python<'_>,
    class: *mut ffi::PyTypeObject,
    number: u32,
) -> Called<*mut PyObject> {
    assert!(number < 1 << 15, "it must fit one digit");
    let arguments = PyTuple::new(py, [number])?;
    // SAFETY: this is what `int.__new__(class, number)` does.
    unsafe {
        let slot = ffi::PyType_GetSlot(&raw mut ffi::PyLong_Type, ffi::Py_tp_new);
        let object =
            transmute::<*mut c_void, ffi::newfunc>(slot)(class, arguments.as_ptr(), null_mut());
        Ok(Bound::from_owned_ptr_or_err(py, object)?.into_ptr())
    }
}

/// Works out the fields of an object that is new or has changed.
#[inline(always)]
pub fn refresh<T: Class>(object: Given) -> Called<()> {
    let Some(object) = object.filter(|object| instance::<T>(object).is_some()) else {
        return Ok(());
    };
    let mut index = 0;
    for list in T::FIELDS {
        for member in *list {
            let Role::Field(compute) = member.role else { unreachable!("a field has that role") };
            // SAFETY: the GIL is held, and the object has this field, which owns its value.
            unsafe {
                let value = compute(object.as_ptr());
                if value.is_null() {
                    return Err(Raised);
                }
                let old = field_place::<T>(object.as_ptr(), index).replace(value);
                Bound::from_owned_ptr_or_opt(object.py(), old).into_iter().for_each(release);
            }
            index += 1;
        }
    }
    Ok(())
}

unsafe extern "C" fn free<T: Class>(object: *mut PyObject) {
    // SAFETY: this undoes `new_instance`. An instance owns a reference to its type.
    unsafe {
        let class = ffi::Py_TYPE(object);
        (&raw mut (*object.cast::<Instance<T>>()).value).drop_in_place();
        (0..const { field_count::<T>() })
            .for_each(|index| ffi::Py_XDECREF(*field_place::<T>(object, index)));
        match is_overaligned::<T>() {
            true => alloc::dealloc(object.cast(), layout::<T>()),
            false => ffi::PyObject_Free(object.cast()),
        }
        release(Bound::from_owned_ptr(Python::assume_attached(), class.cast()));
    }
}

unsafe extern "C" fn compare<T: Class>(
    this: *mut PyObject,
    other: *mut PyObject,
    operator: c_int,
) -> *mut PyObject {
    // SAFETY: the interpreter holds the GIL, and lends both objects.
    unsafe {
        enter(|py| {
            let (this, other) = (Borrowed::from_ptr(py, this), Borrowed::from_ptr(py, other));
            let this = instance::<T>(&this).filter(|_| matches!(operator, ffi::Py_EQ | ffi::Py_NE));
            match this.and_then(|this| this.try_borrow().ok()?.equals(&other)) {
                Some(is_equal) => (is_equal == (operator == ffi::Py_EQ)).into_object(py),
                None => Ok(py.NotImplemented().into_bound(py)),
            }
        })
    }
}

unsafe extern "C" fn hash<T: Class>(object: *mut PyObject) -> ffi::Py_hash_t {
    // SAFETY: the interpreter holds the GIL, and lends an object of this type.
    unsafe {
        let value = (*object.cast::<Instance<T>>()).value.try_borrow().ok();
        match value.and_then(|value| value.number()) {
            Some(number) => number as ffi::Py_hash_t,
            None => ffi::PyObject_HashNotImplemented(object),
        }
    }
}

unsafe extern "C" fn is_true(_: *mut PyObject) -> c_int {
    1
}

/// The interpreter keeps pointers to names and definitions for as long as it runs.
fn lasting(text: &str) -> PyResult<*const c_char> {
    Ok(CString::new(text)?.into_raw())
}

fn method_definition(member: &Member) -> PyResult<Option<*mut ffi::PyMethodDef>> {
    let Role::Method(entry) = member.role else { return Ok(None) };
    Ok(Some(Box::leak(Box::new(ffi::PyMethodDef {
        ml_name: lasting(member.name)?,
        ml_meth: ffi::PyMethodDefPointer { PyCFunctionFastWithKeywords: entry },
        ml_flags: ffi::METH_FASTCALL | ffi::METH_KEYWORDS,
        ml_doc: lasting(&member.documentation(member.name))?,
    }))))
}

fn slot(slot: c_int, pointer: *const c_void) -> ffi::PyType_Slot {
    ffi::PyType_Slot { slot, pfunc: pointer.cast_mut() }
}

/// The slots that a class's members fill.
fn member_slots(class: &str, members: &[&Member]) -> PyResult<Vec<ffi::PyType_Slot>> {
    let (mut slots, mut properties) = (Vec::new(), Vec::new());
    for member in members {
        match (member.role, member.name) {
            (Role::Slot(entry), "__int__") => slots.push(slot(ffi::Py_nb_int, entry as _)),
            (Role::Slot(entry), "__str__") => slots.push(slot(ffi::Py_tp_str, entry as _)),
            (Role::Slot(entry), "__repr__") => slots.push(slot(ffi::Py_tp_repr, entry as _)),
            (Role::Slot(_) | Role::Field(_), name) => unreachable!("{name} is misplaced"),
            (Role::Constructor(entry), _) => {
                slots.push(slot(ffi::Py_tp_new, entry as _));
                slots.push(slot(ffi::Py_tp_doc, lasting(&member.documentation(class))?.cast()));
            }
            (Role::Getter(entry), name) => properties.push(ffi::PyGetSetDef {
                name: lasting(name)?,
                get: Some(entry),
                set: members.iter().find_map(|other| match other.role {
                    Role::Setter(entry) if other.name.strip_prefix("set_") == Some(name) => {
                        Some(entry)
                    }
                    _ => None,
                }),
                doc: lasting(member.doc.trim())?,
                closure: null_mut(),
            }),
            (Role::Method(_) | Role::Setter(_), _) => {}
        }
    }
    properties.push(ffi::PyGetSetDef::default());
    slots.push(slot(ffi::Py_tp_getset, properties.leak().as_ptr().cast()));
    Ok(slots)
}

fn make_type<T: Class>(py: Python<'_>) -> PyResult<Object<'_>> {
    let members = Vec::from_iter(T::MEMBERS.iter().flat_map(|list| list.iter()));
    let mut slots = member_slots(T::NAME, &members)?;
    let mut places = Vec::new();
    for (index, member) in fields::<T>().enumerate() {
        places.push(ffi::PyMemberDef {
            name: lasting(member.name)?,
            type_code: ffi::Py_T_OBJECT_EX,
            offset: field_offset::<T>(index) as ffi::Py_ssize_t,
            flags: ffi::Py_READONLY,
            doc: lasting(member.doc.trim())?,
        });
    }
    places.push(ffi::PyMemberDef::default());
    slots.push(slot(ffi::Py_tp_members, places.leak().as_ptr().cast()));
    slots.push(slot(ffi::Py_tp_dealloc, free::<T> as _));
    let int = py.get_type::<PyInt>();
    if T::IS_INT {
        let size = |name| int.getattr(name)?.extract::<usize>();
        if size("__basicsize__")? + size("__itemsize__")? > offset_of!(Instance<T>, value) {
            return Err(PyImportError::new_err(
                "this Python's int is larger than kifune.shogi allows",
            ));
        }
        slots.push(slot(ffi::Py_tp_base, int.as_ptr().cast()));
    } else if T::COMPARES {
        slots.extend([
            slot(ffi::Py_tp_richcompare, compare::<T> as _),
            slot(ffi::Py_tp_hash, hash::<T> as _),
        ]);
    }
    if T::IS_ALWAYS_TRUE {
        slots.push(slot(ffi::Py_nb_bool, is_true as _));
    }
    let has_constructor = slots.iter().any(|slot| slot.slot == ffi::Py_tp_new);
    slots.push(ffi::PyType_Slot::default());
    let mut specification = ffi::PyType_Spec {
        name: lasting(&format!("{}.{}", T::MODULE, T::NAME))?,
        basicsize: field_offset::<T>(field_count::<T>()) as c_int,
        itemsize: 0,
        flags: if has_constructor { 0 } else { ffi::Py_TPFLAGS_DISALLOW_INSTANTIATION as _ },
        slots: slots.as_mut_ptr(),
    };
    // SAFETY: each slot has a function of its signature, and each list ends with a blank.
    let class =
        unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyType_FromSpec(&mut specification)) }?;
    add_methods(&class, T::MODULE, &members)?;
    Ok(class)
}

/// A static method is a plain function, which the interpreter finds sooner than a `staticmethod`.
fn add_methods(owner: &Object, module: &str, members: &[&Member]) -> PyResult<()> {
    let (py, module) = (owner.py(), module.into_pyobject(owner.py())?);
    for member in members {
        let Some(definition) = method_definition(member)? else { continue };
        assert!(!member.is_method || owner.is_instance_of::<pyo3::types::PyType>());
        // SAFETY: the definition lasts, and the owner of a method is a type.
        let function = unsafe {
            Bound::from_owned_ptr_or_err(
                py,
                match member.is_method {
                    true => ffi::PyDescr_NewMethod(owner.as_ptr().cast(), definition),
                    false => ffi::PyCFunction_NewEx(definition, owner.as_ptr(), module.as_ptr()),
                },
            )
        }?;
        owner.setattr(member.name, function)?;
    }
    Ok(())
}

pub fn add_class<T: Class>(module: &Bound<PyModule>) -> PyResult<()> {
    let cell = T::type_cell();
    if cell.get().is_null() {
        cell.0.store(make_type::<T>(module.py())?.into_ptr().cast(), Ordering::Relaxed);
    }
    module.add(T::NAME, cell.into_object(module.py())?)
}

pub fn add_functions(module: &Bound<PyModule>, functions: &[Member]) -> PyResult<()> {
    add_methods(module, module.name()?.to_str()?, &Vec::from_iter(functions))?;
    let index = module.index()?;
    functions.iter().try_for_each(|function| index.append(function.name))
}

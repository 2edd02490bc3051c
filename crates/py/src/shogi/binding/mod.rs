//! Python classes whose calls cost as little as those of a built-in type.
//!
//! Most shogi calls do a few nanoseconds of work, and so take as long as the way in and out. pyo3's
//! way counts attachments in a thread-local, borrows by atomics, and makes a new object for each
//! answer. These classes instead rely on the GIL, keep attributes in slots that the interpreter
//! reads without a call, and have one object for each square, piece and move.
//!
//! The `unsafe` code is all in this folder; a class is declared in safe Rust with [`class!`] or
//! [`value!`], and [`members!`]. One rule holds inside a member: pyo3 does not know that the thread
//! is attached, so a `Py` or `PyErr` that is dropped there is freed only at pyo3's next call. Use
//! `Bound`, and ignore no errors.

#[allow(unsafe_code)]
mod call;
#[allow(unsafe_code)]
mod classes;
#[allow(unsafe_code)]
mod convert;
#[allow(unsafe_code)]
mod counting;
#[allow(unsafe_code)]
mod values;

pub use call::{Arguments, Function, Given, Member, argument};
pub use classes::{Class, TypeCell, add_class, add_functions, instance, new_instance, refresh};
pub use convert::{Argument, Bits, Called, List, Object, Output, Raised, Ref, wrong_type};
pub use values::{Field, Interned, Paged, Value, add_constants, as_value, compare_value};

/// Defines the functions of an `impl`, and a constant that lists them in one role for Python.
///
/// The role is a constructor of [`Member`]. A parameter that is an `Option` may be left out, and a
/// last one named `py` is given the token.
macro_rules! members {
    ($list:ident = $role:ident, impl $class:ty {$(
        $(#[doc = $doc:literal])*
        fn $name:ident $parameters:tt $(-> $output:ty)? $body:block
    )*} $(,)?) => {
        #[allow(clippy::wrong_self_convention)]
        impl $class {
            $($(#[doc = $doc])* #[inline(always)] pub fn $name $parameters $(-> $output)? $body)*

            pub const $list: &[$crate::shogi::binding::Member] = &[$({
                struct Call;
                impl $crate::shogi::binding::Function for Call {
                    const NAME: &str = stringify!($name);
                    const DOC: &str = concat!($($doc, "\n"),*);
                    members!(@signature $class, $name, $parameters);
                }
                $crate::shogi::binding::Member::$role::<Call>()
            }),*];
        }
    };
    (@signature $class:ty, $name:ident, (&mut self $(, $parameter:ident: $type:ty)* $(,)?)) => {
        members!(@call true, py, receiver, ($($parameter: $type),*), {
            let mut this = $crate::shogi::binding::Ref::<$class>::receiver(&receiver)?.write()?;
            let output = <$class>::$name(&mut this, $($parameter),*);
            drop(this);
            $crate::shogi::binding::refresh::<$class>(receiver)?;
            $crate::shogi::binding::Output::into_object(output, py)
        });
    };
    (@signature $class:ty, $name:ident, (&self $(, $parameter:ident: $type:ty)* $(,)?)) => {
        members!(@call true, py, receiver, ($($parameter: $type),*), {
            let this = $crate::shogi::binding::Ref::<$class>::receiver(&receiver)?.read()?;
            $crate::shogi::binding::Output::into_object(<$class>::$name(&this, $($parameter),*), py)
        });
    };
    (@signature $class:ty, $name:ident, ($($parameter:ident: $type:ty),* $(,)?)) => {
        members!(@call false, py, _receiver, ($($parameter: $type),*), {
            $crate::shogi::binding::Output::into_object(<$class>::$name($($parameter),*), py)
        });
    };
    (
        @call $is_method:literal, $py:ident, $receiver:ident, ($($parameter:ident: $type:ty),*),
        $body:block
    ) => {
        const IS_METHOD: bool = $is_method;
        const PARAMETERS: &[(&str, &str)] = &[$((stringify!($parameter), stringify!($type))),*];

        #[inline(always)]
        fn call<'py>(
            $py: pyo3::Python<'py>,
            $receiver: $crate::shogi::binding::Given<'_, 'py>,
            arguments: &$crate::shogi::binding::Arguments<'_, 'py>,
        ) -> $crate::shogi::binding::Called<$crate::shogi::binding::Object<'py>> {
            let [$($parameter,)* ..] = arguments;
            $(let $parameter = $crate::shogi::binding::argument(
                $py, $parameter, Self::NAME, stringify!($parameter),
            )?;)*
            $body
        }
    };
}

/// Makes a struct a Python class, with the named lists of members. Further items of [`Class`] may
/// follow.
macro_rules! class {
    ($class:ident in $module:literal, [$($list:ident),*] $(, $($item:item)*)?) => {
        impl $crate::shogi::binding::Class for $class {
            const MODULE: &str = $module;
            const NAME: &str = stringify!($class);
            const MEMBERS: &[&[$crate::shogi::binding::Member]] = &[$($class::$list),*];

            #[inline(always)]
            fn type_cell() -> &'static $crate::shogi::binding::TypeCell<$class> {
                static CELL: $crate::shogi::binding::TypeCell<$class> =
                    $crate::shogi::binding::TypeCell::new();
                &CELL
            }

            $($($item)*)?
        }
    };
}

/// Makes a [`Value`] a Python class with one object for each number, which `$table` keeps.
/// The first lists are of fields, which follow `value` and `_text`.
macro_rules! value {
    (
        $class:ident in $module:literal, $table:ty, [$($fields:ident),*], [$($list:ident),*]
        $(, $($item:item)*)?
    ) => {
        members!(NUMBER_AND_TEXT = field, impl $class {
            fn value(&self) -> u32 {
                $crate::shogi::binding::Value::number(*self)
            }

            fn _text(&self) -> String {
                $crate::shogi::binding::Value::text(*self)
            }
        });

        members!(VALUE_SLOTS = slot, impl $class {
            fn __int__(&self) -> $crate::shogi::binding::Field<$class> {
                $crate::shogi::binding::Field(*self, 0)
            }

            fn __str__(&self) -> $crate::shogi::binding::Field<$class> {
                $crate::shogi::binding::Field(*self, 1)
            }

            fn __repr__(&self) -> String {
                $crate::shogi::binding::Value::representation(*self)
            }
        });

        members!(PICKLING = method, impl $class {
            fn __reduce__(&self) -> (&'static $crate::shogi::binding::TypeCell<$class>, (u32,)) {
                (<$class as $crate::shogi::binding::Class>::type_cell(), (self.value(),))
            }
        });

        class!($class in $module, [VALUE_SLOTS, PICKLING $(, $list)*],
            const FIELDS: &[&[$crate::shogi::binding::Member]] =
                &[$class::NUMBER_AND_TEXT $(, $class::$fields)*];

            #[inline(always)]
            fn make(
                self,
                py: pyo3::Python<'_>,
            ) -> $crate::shogi::binding::Called<$crate::shogi::binding::Object<'_>> {
                static OBJECTS: $table = <$table>::new();
                let make = move || $crate::shogi::binding::new_instance(py, self);
                OBJECTS.get(py, self.value() as usize, make)
            }

            #[inline(always)]
            fn number(&self) -> Option<u32> {
                Some(self.value())
            }

            const COMPARES: bool = true;

            #[inline(always)]
            fn equals(&self, other: &$crate::shogi::binding::Object) -> Option<bool> {
                $crate::shogi::binding::compare_value(*self, other)
            }

            $($($item)*)?
        );
    };
}

pub(super) use {class, members, value};

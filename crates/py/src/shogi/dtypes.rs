//! Recognising the NumPy dtypes of packed positions and records, whichever library made them.

use std::sync::{Mutex, PoisonError};

use kifune_shogi::{Layout, Packing};
use numpy::{PyArrayDescr, PyArrayDescrMethods};
use pyo3::prelude::*;

/// Each field's names, offset and size. Signs are not compared, as the libraries differ in them.
const HCPE_FIELDS: [(&[&str], usize, usize); 3] =
    [(&["eval"], 32, 2), (&["bestMove16"], 34, 2), (&["gameResult"], 36, 1)];
const PSV_FIELDS: [(&[&str], usize, usize); 4] = [
    (&["score"], 32, 2),
    (&["move"], 34, 2),
    (&["game_ply", "gamePly"], 36, 2),
    (&["game_result"], 38, 1),
];
const REMEMBERED: usize = 8;

/// What one item of an array holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Byte,
    /// A structure with a packed position at this offset, which may be a whole record.
    Position {
        packing: Packing,
        offset: usize,
        layout: Option<Layout>,
    },
    Other,
}

/// Looking at a dtype's fields takes longer than packing a position, so the last few are
/// remembered. Holding them keeps their addresses from being used again.
#[inline]
pub fn holds(dtype: &Bound<PyArrayDescr>) -> Holds {
    static SEEN: Mutex<Vec<(Py<PyArrayDescr>, Holds)>> = Mutex::new(Vec::new());
    let seen = || SEEN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&(_, holds)) = seen().iter().find(|(known, _)| known.is(dtype)) {
        return holds;
    }
    // So that what is dropped here is freed at once, even in a call that pyo3 does not know of.
    Python::attach(|_| {
        let holds = examine(dtype);
        let mut seen = seen();
        seen.push((dtype.clone().unbind(), holds));
        let forgotten = (seen.len() > REMEMBERED).then(|| seen.remove(0));
        // Freeing an object can run Python code, which must not find the lock held.
        drop(seen);
        drop(forgotten);
        holds
    })
}

fn is_byte(dtype: &Bound<PyArrayDescr>) -> bool {
    dtype.kind() == b'u' && dtype.itemsize() == 1
}

#[cold]
fn examine(dtype: &Bound<PyArrayDescr>) -> Holds {
    if is_byte(dtype) {
        return Holds::Byte;
    }
    let has_field = |&(names, offset, size): &(&[&str], usize, usize)| {
        names.iter().filter_map(|name| dtype.get_field(name).ok()).any(|(field, at)| {
            let is_little = matches!(field.byteorder(), b'<' | b'|')
                || field.byteorder() == b'=' && cfg!(target_endian = "little");
            is_little
                && matches!(field.kind(), b'i' | b'u')
                && (at, field.itemsize()) == (offset, size)
        })
    };
    for (name, layout, fields) in
        [("hcp", Layout::Hcpe, &HCPE_FIELDS[..]), ("sfen", Layout::Psv, &PSV_FIELDS[..])]
    {
        if let Ok((field, offset)) = dtype.get_field(name)
            && is_byte(&field.base())
            && field.itemsize() == 32
            && offset + 32 <= dtype.itemsize()
            && !dtype.has_object()
        {
            let is_record =
                offset == 0 && dtype.itemsize() == layout.size() && fields.iter().all(has_field);
            let layout_found = is_record.then_some(layout);
            return Holds::Position { packing: layout.packing(), offset, layout: layout_found };
        }
    }
    Holds::Other
}

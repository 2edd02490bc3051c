//! The trainer's fused kernels. Results are flat; the caller knows their shapes.

use kifune_gomoku_engine::training::fused::{self, Cells};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

type Flat<'py> = Bound<'py, PyArray1<f32>>;

#[pyfunction]
pub fn embed<'py>(
    table: PyReadonlyArray2<'py, f32>,
    features: PyReadonlyArray2<i64>,
) -> PyResult<Flat<'py>> {
    let sums = fused::embed(rows(table.as_slice()?)?, rows(features.as_slice()?)?);
    Ok(sums.into_flattened().into_pyarray(table.py()))
}

#[pyfunction]
pub fn embed_backward<'py>(
    features: PyReadonlyArray2<'py, i64>,
    gradient: PyReadonlyArray2<f32>,
) -> PyResult<Flat<'py>> {
    let of_table = fused::embed_backward(rows(features.as_slice()?)?, rows(gradient.as_slice()?)?);
    Ok(of_table.into_flattened().into_pyarray(features.py()))
}

#[pyfunction]
pub fn pool<'py>(
    views: PyReadonlyArray2<'py, f32>,
    lines: PyReadonlyArray3<i32>,
    regions: PyReadonlyArray2<u8>,
) -> PyResult<Flat<'py>> {
    let sums = cells(&views, &lines)?.pool(regions.as_slice()?);
    Ok(sums.into_flattened().into_pyarray(views.py()))
}

#[pyfunction]
pub fn pool_backward<'py>(
    views: PyReadonlyArray2<'py, f32>,
    lines: PyReadonlyArray3<i32>,
    regions: PyReadonlyArray2<u8>,
    gradient: PyReadonlyArray3<f32>,
) -> PyResult<Flat<'py>> {
    let gradient = rows(gradient.as_slice()?)?;
    let of_views = cells(&views, &lines)?.pool_backward(regions.as_slice()?, gradient);
    Ok(of_views.into_flattened().into_pyarray(views.py()))
}

#[pyfunction]
pub fn logits<'py>(
    views: PyReadonlyArray2<'py, f32>,
    lines: PyReadonlyArray3<i32>,
    queries: PyReadonlyArray2<f32>,
) -> PyResult<Flat<'py>> {
    Ok(cells(&views, &lines)?.logits(rows(queries.as_slice()?)?).into_pyarray(views.py()))
}

#[pyfunction]
pub fn logits_backward<'py>(
    views: PyReadonlyArray2<'py, f32>,
    lines: PyReadonlyArray3<i32>,
    queries: PyReadonlyArray2<f32>,
    gradient: PyReadonlyArray2<f32>,
) -> PyResult<(Flat<'py>, Flat<'py>)> {
    let (py, queries) = (views.py(), rows(queries.as_slice()?)?);
    let (of_views, of_queries) =
        cells(&views, &lines)?.logits_backward(queries, gradient.as_slice()?);
    Ok((of_views.into_flattened().into_pyarray(py), of_queries.into_flattened().into_pyarray(py)))
}

fn cells<'a>(
    views: &'a PyReadonlyArray2<f32>,
    lines: &'a PyReadonlyArray3<i32>,
) -> PyResult<Cells<'a>> {
    Ok(Cells {
        views: rows(views.as_slice()?)?,
        lines: rows(lines.as_slice()?)?,
        width: lines.shape()[1],
    })
}

fn rows<T, const N: usize>(values: &[T]) -> PyResult<&[[T; N]]> {
    match values.as_chunks() {
        (rows, []) => Ok(rows),
        _ => Err(PyValueError::new_err(format!("expected rows of {N} numbers"))),
    }
}

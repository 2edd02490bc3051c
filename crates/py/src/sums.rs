//! The trainer's fused kernels. Arrays come and go flat; the caller knows their shapes.

use bytemuck::Pod;
use kifune_training::gomoku::fused::{self, Cells, Incoming, Looked, Moves, Policy, View};
use kifune_training::gomoku::reranking::Ranking;
use numpy::{Element, IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::stream::add_rows;

type Flat<'py, T = f32> = Bound<'py, PyArray1<T>>;
type Given<'py, T = f32> = PyReadonlyArray1<'py, T>;

/// The fields of [`Cells`], in order.
#[derive(FromPyObject)]
struct CellArrays<'py>(
    Given<'py>,
    Given<'py>,
    Given<'py, u8>,
    Given<'py, i32>,
    Given<'py, u8>,
    Given<'py, i64>,
);

/// The fields of [`Policy`], in order.
#[derive(FromPyObject)]
struct PolicyArrays<'py>(Given<'py>, Given<'py>, Given<'py>);

/// The fields of [`Ranking`], in order.
#[derive(FromPyObject)]
struct RankingArrays<'py>(
    Given<'py>,
    Given<'py, i32>,
    Given<'py, u8>,
    Given<'py, u8>,
    Given<'py, i64>,
    Given<'py, i64>,
);

/// The fields of [`Moves`], in order.
#[derive(FromPyObject)]
struct MoveArrays<'py>(Given<'py>, Given<'py>, Given<'py>, Given<'py, i32>, Given<'py, i32>);

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(bags_backward, module)?)?;
    module.add_function(wrap_pyfunction!(likeliest, module)?)?;
    module.add_function(wrap_pyfunction!(look, module)?)?;
    module.add_function(wrap_pyfunction!(look_backward, module)?)?;
    module.add_function(wrap_pyfunction!(pool, module)?)?;
    module.add_function(wrap_pyfunction!(policy_loss, module)?)?;
    module.add_function(wrap_pyfunction!(cells_backward, module)?)
}

/// `bags` has the rows of all sums, and how many each has. `shape` is the table's, in numbers.
#[pyfunction]
fn bags_backward<'py>(
    bags: (Given<i32>, usize),
    gradient: Given<'py>,
    shape: (usize, usize),
) -> PyResult<Flat<'py>> {
    let shape = (shape.0, shape.1 * size_of::<f32>() / size_of::<View>());
    let table = fused::bags_backward((rows(&bags.0)?, bags.1), rows(&gradient)?, shape);
    Ok(flat(gradient.py(), table))
}

/// The arrays by their names, and with their shapes.
#[pyfunction]
fn likeliest<'py>(py: Python<'py>, ranking: RankingArrays) -> PyResult<Bound<'py, PyDict>> {
    let ranking = Ranking {
        logits: rows(&ranking.0)?,
        classes: rows(&ranking.1)?,
        slots: rows(&ranking.2)?,
        threats: rows(&ranking.3)?,
        cell_counts: rows(&ranking.4)?,
        situations: rows(&ranking.5)?,
    };
    let (found, arrays) = (ranking.likeliest(), PyDict::new(py));
    add_rows(&arrays, "places", found.places)?;
    add_rows(&arrays, "logits", found.logits)?;
    add_rows(&arrays, "products", found.products)?;
    arrays.set_item("rows", flat::<_, i32>(py, found.rows))?;
    arrays.set_item("starts", flat::<_, i32>(py, found.starts))?;
    Ok(arrays)
}

/// The logits, the summaries, the sums and their shares.
#[pyfunction]
fn look<'py>(py: Python<'py>, moves: MoveArrays) -> PyResult<[Flat<'py>; 4]> {
    let look = moves.view()?.look();
    Ok([
        flat(py, look.logits),
        flat(py, look.summaries),
        flat(py, look.sums),
        flat(py, look.shares),
    ])
}

/// From the fields of [`Looked`], the gradients by the table and by the queries.
#[pyfunction]
fn look_backward<'py>(
    py: Python<'py>,
    moves: MoveArrays,
    looked: [Given; 5],
) -> PyResult<[Flat<'py>; 2]> {
    let [summaries, sums, shares, of_logits, of_summaries] = &looked;
    let (of_table, of_queries) = moves.view()?.backward(&Looked {
        summaries: rows(summaries)?,
        sums: rows(sums)?,
        shares: rows(shares)?,
        of_logits: rows(of_logits)?,
        of_summaries: rows(of_summaries)?,
    });
    Ok([flat(py, of_table), flat(py, of_queries)])
}

#[pyfunction]
fn pool<'py>(py: Python<'py>, cells: CellArrays) -> PyResult<[Flat<'py>; 2]> {
    let pooled = cells.view()?.pool();
    Ok([flat(py, pooled.regions), flat(py, pooled.squares)])
}

/// The loss, the chosen places, the logits, and the gradients by logits, priors and both queries.
#[pyfunction]
fn policy_loss<'py>(
    py: Python<'py>,
    cells: CellArrays,
    policy: PolicyArrays,
    priors: Given,
    batch: (Given<u8>, Given, Given<i64>, Given),
) -> PyResult<(f32, Flat<'py, i64>, Flat<'py>, [Flat<'py>; 4])> {
    let (threats, bare_points, places, shares) = &batch;
    let loss = policy.view()?.loss(
        &cells.view()?,
        (rows(&priors)?, rows(threats)?),
        rows(bare_points)?,
        (rows(places)?, rows(shares)?),
    );
    let gradients = [
        flat(py, loss.of_logits),
        flat(py, loss.of_priors),
        flat(py, loss.of_queries),
        flat(py, loss.of_line_queries),
    ];
    Ok((loss.total, flat(py, loss.chosen), flat(py, loss.logits), gradients))
}

/// From the gradients by regions, squares and logits, those by the views and both kinds of gates.
#[pyfunction]
fn cells_backward<'py>(
    py: Python<'py>,
    cells: CellArrays,
    policy: PolicyArrays,
    incoming: (Given, Given, Given),
) -> PyResult<[Flat<'py>; 3]> {
    let (regions, squares, logits) = &incoming;
    let incoming =
        Incoming { regions: rows(regions)?, squares: rows(squares)?, logits: rows(logits)? };
    let found = cells.view()?.backward(&policy.view()?, &incoming);
    Ok([flat(py, found.views), flat(py, found.send), flat(py, found.receive)])
}

impl CellArrays<'_> {
    fn view(&self) -> PyResult<Cells<'_>> {
        Ok(Cells {
            views: rows(&self.0)?,
            send: rows(&self.1)?,
            class_pairs: rows(&self.2)?,
            lines: rows(&self.3)?,
            slots: rows(&self.4)?,
            cell_counts: rows(&self.5)?,
        })
    }
}

impl PolicyArrays<'_> {
    fn view(&self) -> PyResult<Policy<'_>> {
        Ok(Policy {
            receive: rows(&self.0)?,
            queries: rows(&self.1)?,
            line_queries: rows(&self.2)?,
        })
    }
}

impl MoveArrays<'_> {
    fn view(&self) -> PyResult<Moves<'_>> {
        Ok(Moves {
            table: rows(&self.0)?,
            queries: rows(&self.1)?,
            logits: rows(&self.2)?,
            rows: rows(&self.3)?,
            starts: rows(&self.4)?,
        })
    }
}

fn rows<'a, T: Element + Pod, Row: Pod>(array: &'a Given<T>) -> PyResult<&'a [Row]> {
    let width = size_of::<Row>() / size_of::<T>();
    bytemuck::try_cast_slice(array.as_slice()?)
        .map_err(|_| PyValueError::new_err(format!("expected rows of {width} numbers")))
}

pub fn flat<Row: Pod, T: Element + Pod>(py: Python, rows: Vec<Row>) -> Flat<T> {
    bytemuck::cast_vec(rows).into_pyarray(py)
}

//! A Python function as a search's network.

use kifune_core::StopFlag;
use kifune_envs::PLANES;
use kifune_training::network::{Answers, Error, Inputs, Network, Positions};
use numpy::{
    IntoPyArray, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods,
};
use pyo3::prelude::*;

use crate::words::refused;

type Returned<'py> =
    (PyReadonlyArray2<'py, f32>, PyReadonlyArray1<'py, f32>, PyReadonlyArray1<'py, f32>);

/// It is always called on the caller's thread, where Ctrl-C arrives and where a framework keeps
/// settings such as PyTorch's `no_grad`.
pub struct Function {
    /// As `kifune._function.checked` gives it.
    function: Py<PyAny>,
    /// A `threading.Event`, which raises `stop`.
    event: Option<Py<PyAny>>,
    stop: StopFlag,
}

impl Function {
    /// Lets other threads run during `work`, but for the function's own calls.
    pub fn with<T: Send>(
        function: &Bound<PyAny>,
        event: Option<Py<PyAny>>,
        work: impl FnOnce(&mut Function, &StopFlag) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (py, stop) = (function.py(), StopFlag::new());
        let mut network =
            Function { function: function.clone().unbind(), event, stop: stop.clone() };
        let found = py.detach(|| work(&mut network, &stop));
        found.map_err(|error| error.downcast::<PyErr>().map_or_else(refused, |raised| *raised))
    }

    fn look(&self, py: Python) -> PyResult<()> {
        if let Some(event) = &self.event
            && event.bind(py).call_method0("is_set")?.is_truthy()?
        {
            self.stop.stop();
        }
        py.check_signals()
    }

    fn call(&self, py: Python, Positions { shape, count, inputs }: Positions) -> PyResult<Answers> {
        let (rows, columns) = (shape.rows, shape.columns);
        let inputs = match inputs {
            Inputs::Planes(planes) => {
                planes.into_pyarray(py).reshape([count, PLANES, rows, columns])?.into_any()
            }
            Inputs::Features(bytes) => {
                let each = bytes.len() / count / shape.area();
                let axes = [count, rows, columns, each];
                bytes.into_pyarray(py).reshape(&axes[..if each == 1 { 3 } else { 4 }])?.into_any()
            }
        };
        let returned = self.function.bind(py).call1((inputs, (rows, columns)))?;
        let (policies, values, draws): Returned = returned.extract()?;
        assert!(policies.len() >= count * shape.area() && values.len() == count);
        self.look(py)?;
        Answers::new(policies.to_vec()?, values.to_vec()?, draws.to_vec()?).map_err(refused)
    }
}

impl Network for Function {
    fn evaluate(&mut self, positions: Positions) -> Result<Answers, Error> {
        Ok(Python::attach(|py| self.call(py, positions))?)
    }

    fn poll(&mut self) -> Result<(), Error> {
        Ok(Python::attach(|py| self.look(py))?)
    }
}

//! A whole game from `app`, kept in memory.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, UNIX_EPOCH};

use kifune_app::game::{Action, ChoiceAction, GameView, MoveAction, ResignAction, Voice};
use kifune_app::store::MemoryStore;
use kifune_app::{ApiError, App, Engines, Environment};
use kifune_character::CharacterError;
use pyo3::prelude::*;
use pythonize::{Depythonizer, pythonize};
use serde::de::DeserializeOwned;

use crate::questions::{Json, raised};
use crate::watch::watched;
use crate::words::{parse, refused};

#[pyclass(frozen)]
pub struct Character(Arc<kifune_character::Character>);

#[pymethods]
impl Character {
    #[new]
    fn new(py: Python<'_>, source: PathBuf, may_be_id: bool) -> PyResult<Character> {
        let shipped =
            may_be_id.then(kifune_character::Character::all_shipped).into_iter().flatten();
        let open = || match kifune_character::Character::open(&source) {
            Ok(character) => Ok(character),
            Err(CharacterError::Io(cause)) => {
                let message = format!("{}: {cause}", source.display());
                Err(PyErr::from(std::io::Error::new(cause.kind(), message)))
            }
            Err(cause) => Err(refused(format!("{}: {cause}", source.display()))),
        };
        let named = { shipped }.find(|own| source.as_os_str() == own.id());
        Ok(Character(Arc::new(named.map_or_else(|| py.detach(open), Ok)?)))
    }

    fn describe<'py>(&self, py: Python<'py>) -> Json<'py> {
        Ok(pythonize(py, &(self.0.id(), self.0.names(), self.0.pictures()))?)
    }
}

/// The time of day as a game began, and a monotonic clock from then on.
struct Stopwatch(Duration, Instant);

impl Environment for Stopwatch {
    fn now_ms(&self) -> u64 {
        (self.0 + self.1.elapsed()).as_millis() as u64
    }

    fn random(&self) -> Result<u128, ApiError> {
        getrandom::u64().map(u128::from).map_err(ApiError::internal)
    }
}

#[pyclass(frozen)]
pub struct Game {
    app: Arc<App>,
    id: String,
}

#[pymethods]
impl Game {
    #[new]
    fn new(settings: &Bound<'_, PyAny>, character: &Character) -> PyResult<Game> {
        let clock = Stopwatch(UNIX_EPOCH.elapsed().unwrap_or_default(), Instant::now());
        let voice = Voice::of(Arc::clone(&character.0));
        let app = App::new(Arc::new(MemoryStore::default()), clock, voice, Arc::default());
        let id = app.create_game(read(settings)?).map_err(raised)?.id;
        Ok(Game { app: Arc::new(app), id })
    }

    fn view<'py>(&self, py: Python<'py>) -> Json<'py> {
        shown(py, self.app.game(&self.id))
    }

    fn play<'py>(&self, py: Python<'py>, point: String) -> Json<'py> {
        let Action { revision, language } = self.action()?;
        shown(py, self.app.play(&self.id, MoveAction { point, revision, language }))
    }

    fn choose<'py>(&self, choice: &Bound<'py, PyAny>, count: Option<usize>) -> Json<'py> {
        let Action { revision, language } = self.action()?;
        let request = ChoiceAction { choice: read(choice)?, count, revision, language };
        shown(choice.py(), self.app.choose(&self.id, request))
    }

    /// Ctrl-C leaves the game as it was, since the move is made only after the search.
    fn reply<'py>(&self, py: Python<'py>, stop: Option<&Bound<'py, PyAny>>) -> Json<'py> {
        let turn = self.app.begin_reply(&self.id, self.action()?).map_err(raised)?;
        // A bot may have thousands of games waiting, so none holds on to an engine's memory.
        let reply =
            watched(py, stop, None, |control| turn.search(&Engines::default(), control.stop))?;
        shown(py, reply.and_then(|reply| self.app.finish_reply(&turn, reply)))
    }

    fn take_back<'py>(&self, py: Python<'py>) -> Json<'py> {
        shown(py, self.app.take_back(&self.id, self.action()?))
    }

    fn resign<'py>(&self, colour: &Bound<'py, PyAny>) -> Json<'py> {
        let Action { revision, language } = self.action()?;
        let request = ResignAction { colour: read(colour)?, revision, language };
        shown(colour.py(), self.app.resign(&self.id, request))
    }

    fn rematch(&self) -> PyResult<Game> {
        let id = self.app.rematch(&self.id, self.action()?).map_err(raised)?.id;
        Ok(Game { app: Arc::clone(&self.app), id })
    }

    fn export(&self, format: &str) -> PyResult<Vec<u8>> {
        Ok(self.app.export_game(&self.id, parse(format)?).map_err(raised)?.bytes)
    }
}

impl Game {
    fn action(&self) -> PyResult<Action> {
        Ok(Action { revision: self.app.game(&self.id).map_err(raised)?.revision, language: None })
    }
}

/// Its rematches share its store, and may live on for long.
impl Drop for Game {
    fn drop(&mut self) {
        drop(self.app.delete_game(&self.id));
    }
}

fn read<T: DeserializeOwned>(value: &Bound<'_, PyAny>) -> PyResult<T> {
    serde_path_to_error::deserialize(&mut Depythonizer::from_object(value)).map_err(refused)
}

fn shown(py: Python<'_>, view: Result<GameView, ApiError>) -> Json<'_> {
    Ok(pythonize(py, &view.map_err(raised)?)?)
}

//! What games and studies share. Each adds its methods to [`App`] in its own `actions.rs`.

use std::sync::{Arc, Mutex};

use crate::characters::Added;
use crate::engines::Engines;
use crate::error::{ApiError, Code};
use crate::game::{Moment, Voice};
use crate::store::{Store, Transaction};
use crate::study::Cache;

/// The time of day and the randomness, which only a front end knows how to get.
pub trait Environment: Send + Sync {
    /// Milliseconds since 1970.
    fn now_ms(&self) -> u64;

    /// Ids are made of these bits, so nobody may be able to guess them.
    fn random(&self) -> Result<u128, ApiError>;
}

/// Any number of threads may share one. Every change is stored before its method returns.
pub struct App {
    pub voice: Voice,
    pub engines: Arc<Engines>,
    pub(crate) open_studies: Mutex<Cache>,
    pub(crate) added_characters: Added,
    store: Arc<dyn Store>,
    environment: Box<dyn Environment>,
    started_ms: u64,
}

impl App {
    pub fn new(
        store: Arc<dyn Store>,
        environment: impl Environment + 'static,
        voice: Voice,
        engines: Arc<Engines>,
    ) -> App {
        let (started_ms, environment) = (environment.now_ms(), Box::new(environment));
        App {
            voice,
            engines,
            open_studies: Mutex::default(),
            added_characters: Added::default(),
            store,
            environment,
            started_ms,
        }
    }

    pub(crate) fn now(&self) -> Moment {
        Moment { ms: self.environment.now_ms(), service_started_ms: self.started_ms }
    }

    pub(crate) fn new_id(&self) -> Result<String, ApiError> {
        Ok(format!("{:032x}", self.environment.random()?))
    }

    /// 32 bits, which JavaScript holds exactly.
    pub(crate) fn random_seed(&self) -> Result<u32, ApiError> {
        Ok(self.environment.random()? as u32)
    }

    /// Runs one transaction.
    pub(crate) fn transact<T>(
        &self,
        work: impl FnOnce(&mut dyn Transaction) -> Result<T, ApiError>,
    ) -> Result<T, ApiError> {
        let mut outcome = None;
        self.store.transact(Box::new(|store| {
            // A request saves nothing until it is past its checks, so all that a refusal commits
            // is a flag that was found to have fallen. The refusal may have reported that loss.
            let outcome = outcome.insert(work(store));
            !outcome.as_ref().is_err_and(|refusal| refusal.error == Code::Internal)
        }))?;
        outcome.expect("a store that succeeds has run the work")
    }
}

/// Refuses a request to change a game or study that its sender has not seen as it is now.
pub(crate) fn check_revision(what: &str, theirs: u32, ours: u32) -> Result<(), ApiError> {
    let cause = || format!("the request is for revision {theirs}, but the {what} is at {ours}");
    (theirs == ours).then_some(()).ok_or_else(|| Code::Stale.because(cause()))
}

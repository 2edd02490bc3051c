//! What the routes share, and how they reach the synchronous app.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use kifune_app::{ApiError, App, Code, Engines, Environment};
use kifune_book::SharedFile;
use kifune_character::llm::{Reworder, Status};
use tokio::sync::{Mutex, Semaphore, SemaphorePermit};

use crate::Config;
use crate::pool::Pool;
use crate::store::Database;

/// Files that may be arriving at once, each of which is held in memory.
const UPLOADS: usize = 4;

/// The first argument of a route.
pub type Shared = axum::extract::State<Arc<Service>>;

pub struct Service {
    pub app: App,
    pub pool: Pool,
    uploads: Semaphore,
    pub reworder: Option<Arc<Reworder>>,
    /// Requests wait here for the studies without a thread, which a game may need meanwhile.
    studies: Arc<Mutex<()>>,
}

impl Service {
    pub fn new(config: Config, database: Arc<Database>, book: Arc<SharedFile>) -> Service {
        let report = |status| match status {
            Status::Failing(cause) => tracing::warn!("lines go out as written; the LLM: {cause}"),
            Status::Recovered => tracing::info!("the LLM is answering again"),
        };
        let Config { mut voice, llm, networks, workers, queue, .. } = config;
        let reworder = llm.map(|client| Arc::new(Reworder::start(client, report)));
        voice.reworder = reworder.clone().map(|reworder| reworder as _);
        let mut engines = Engines::new(networks);
        engines.book = book;
        let engines = Arc::new(engines);
        Service {
            pool: Pool::new(workers.get(), queue, Arc::clone(&engines)),
            app: App::new(database, System, voice, engines),
            uploads: Semaphore::new(UPLOADS),
            reworder,
            studies: Arc::default(),
        }
    }

    /// Held for as long as an uploaded file is in memory.
    pub fn upload_turn(&self) -> Result<SemaphorePermit<'_>, ApiError> {
        let busy = |_| Code::Busy.because("too many files are arriving; try again shortly");
        self.uploads.try_acquire().map_err(busy)
    }

    /// Runs `work` on a thread that may wait for the database. A search belongs in the pool.
    pub async fn call<T: Send + 'static>(
        self: &Arc<Service>,
        work: impl FnOnce(&App) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        let service = Arc::clone(self);
        tokio::task::spawn_blocking(move || work(&service.app)).await.map_err(ApiError::internal)?
    }

    /// As [`Service::call`], for work that opens a study.
    pub async fn call_studies<T: Send + 'static>(
        self: &Arc<Service>,
        work: impl FnOnce(&App) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        let turn = Arc::clone(&self.studies).lock_owned().await;
        let work = move |app: &App| {
            let _held = turn;
            work(app)
        };
        self.call(work).await
    }
}

struct System;

impl Environment for System {
    fn now_ms(&self) -> u64 {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
    }

    fn random(&self) -> Result<u128, ApiError> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(ApiError::internal)?;
        Ok(u128::from_be_bytes(bytes))
    }
}

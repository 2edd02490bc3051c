//! Kifune's HTTP service and the browser app that it serves. `docs/api.md` describes the API.
//!
//! ```no_run
//! use kifune_server::{Config, Server};
//!
//! let server = Server::bind(Config::new("games".into()))?;
//! println!("{}", server.url());
//! server.run()?;
//! # Ok::<(), kifune_server::StartError>(())
//! ```

mod assets;
mod body;
mod connections;
mod error;
mod guard;
mod origin;
mod pool;
mod routes;
mod service;
mod store;

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kifune_app::game::Voice;
use kifune_book::{BookError, SharedFile};
use kifune_character::llm;
use kifune_gomoku::Rule;
use kifune_gomoku_engine::Network;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Runtime;

pub use origin::Origin;
pub use routes::openapi;
pub use store::StoreError;

const DATABASE: &str = "games.sqlite";
const BOOK: &str = "book.sqlite";
const DEFAULT_PORT: u16 = 8150;
/// Connections that may wait to be accepted, so that a crowd gets a 503 rather than silence.
const BACKLOG: u32 = 4_096;
const MAX_OPEN_FILES: u64 = 16_384;
/// Requests that may be at the database at once, and so share a flush to the disk.
const DATABASE_THREADS: usize = 32;
const STOP_POLL: Duration = Duration::from_millis(50);
/// The file then lacks no more than this much, even after an end that gives no warning.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);

/// The folder where this user's games are kept unless another is chosen.
pub fn default_data_folder() -> Option<PathBuf> {
    dirs::data_local_dir().map(|folder| folder.join("kifune"))
}

/// The number of games in a data folder, which need not exist. Nothing is created or upgraded.
/// It fails on a folder or database that [`Server::bind`] would refuse.
pub fn count_games(folder: &Path) -> Result<u32, StoreError> {
    store::count_games(&folder.join(DATABASE))
}

#[non_exhaustive]
pub struct Config {
    pub host: IpAddr,
    /// `None` takes 8150, or any free port if that one is in use.
    pub port: Option<u16>,
    /// The folder of the database.
    pub data: PathBuf,
    /// The book, in place of `book.sqlite` in that folder.
    pub book: Option<PathBuf>,
    /// What API requests must carry. Required unless `host` is a loopback address.
    pub token: Option<String>,
    /// Other sites whose pages may use the API.
    pub origins: Vec<Origin>,
    /// Games' replies that run at once, each on one thread. Analyses use the workers that are left.
    pub workers: NonZeroUsize,
    /// Searches of each kind that may wait for a worker: replies, brief analyses and long ones.
    pub queue: usize,
    /// How long a connection may go without sending the whole head of a request.
    pub idle_timeout: Duration,
    /// Networks to use in place of the embedded one.
    pub networks: HashMap<Rule, Arc<Network>>,
    /// The characters, beside those that are added over HTTP.
    pub voice: Voice,
    pub llm: Option<llm::Client>,
}

impl Config {
    /// Loopback, a worker for each core, and the shipped characters.
    pub fn new(data: PathBuf) -> Config {
        Config {
            host: Ipv4Addr::LOCALHOST.into(),
            port: None,
            data,
            book: None,
            token: None,
            origins: Vec::new(),
            workers: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            queue: 256,
            idle_timeout: Duration::from_secs(30),
            networks: HashMap::new(),
            voice: Voice::default(),
            llm: None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    #[error("{0} is not a loopback address, so a token is needed: set KIFUNE_TOKEN or --token")]
    TokenNeeded(IpAddr),
    #[error("the token must be 16 or more letters, digits or the characters -._~")]
    WeakToken,
    #[error("cannot use {path}: {cause}")]
    Store { path: PathBuf, cause: StoreError },
    #[error("cannot use {path}: {cause}")]
    Book { path: PathBuf, cause: BookError },
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A service that is listening, and will answer once it is [run](Server::run).
pub struct Server {
    runtime: Runtime,
    listener: TcpListener,
    address: SocketAddr,
    store: Arc<store::Database>,
    database: PathBuf,
    book: Arc<SharedFile>,
    router: axum::Router,
    idle_timeout: Duration,
}

impl Server {
    pub fn bind(mut config: Config) -> Result<Server, StartError> {
        let guard = guard::Guard::new(
            config.host,
            config.token.take(),
            std::mem::take(&mut config.origins),
        )?;
        let database = config.data.join(DATABASE);
        let store = store::Database::open(&database)
            .map(Arc::new)
            .map_err(|cause| StartError::Store { path: database.clone(), cause })?;
        let path = config.book.take().unwrap_or_else(|| config.data.join(BOOK));
        let book =
            Arc::new(SharedFile::open(&path).map_err(|cause| StartError::Book { path, cause })?);
        let Config { host, port, idle_timeout, .. } = config;
        let service =
            Arc::new(service::Service::new(config, Arc::clone(&store), Arc::clone(&book)));

        // The usual limit of 1,024 open files would leave a crowd unanswered rather than refused.
        if let Err(cause) = rlimit::increase_nofile_limit(MAX_OPEN_FILES) {
            tracing::warn!("cannot raise the limit on open files: {cause}");
        }
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        builder.max_blocking_threads(service.pool.most_searches() + DATABASE_THREADS);
        builder.thread_stack_size(16 << 20);
        let runtime = builder.enable_all().build()?;
        let listener = {
            let _entered = runtime.enter();
            let on = |port| listen(SocketAddr::new(host, port));
            port.map_or_else(|| on(DEFAULT_PORT).or_else(|_| on(0)), on)?
        };
        let address = listener.local_addr()?;
        let router = routes::router(service, guard);
        Ok(Server { runtime, listener, address, store, database, book, router, idle_timeout })
    }

    /// Where a browser on this machine finds the app.
    pub fn url(&self) -> String {
        let host = match self.address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            host => host,
        };
        format!("http://{}/", SocketAddr::new(host, self.address.port()))
    }

    /// Serves until the process ends. Every change is stored before it is acknowledged, so the
    /// process may be ended at any moment.
    pub fn run(self) -> Result<(), StartError> {
        self.run_until(&AtomicBool::new(false))
    }

    /// Serves until `stop` is set, as by a signal handler. It then drops the requests under way,
    /// and leaves the database as one whole file.
    pub fn run_until(self, stop: &AtomicBool) -> Result<(), StartError> {
        let Server { runtime, listener, store, database, book, router, idle_timeout, .. } = self;
        runtime.spawn(async move { connections::serve(listener, router, idle_timeout).await });
        let mut checkpointed = Instant::now();
        while !stop.load(Ordering::Relaxed) {
            std::thread::sleep(STOP_POLL);
            if checkpointed.elapsed() >= CHECKPOINT_INTERVAL {
                checkpointed = Instant::now();
                if let Err(cause) = store.checkpoint() {
                    tracing::warn!("cannot bring {} up to date: {cause}", database.display());
                }
            }
        }
        runtime.shutdown_background();
        book.close();
        store.close().map_err(|cause| StartError::Store { path: database, cause })
    }
}

fn listen(address: SocketAddr) -> Result<TcpListener, StartError> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // A restart can then take its port back at once. On Windows the flag would share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    let listener = socket.bind(address).and_then(|()| socket.listen(BACKLOG));
    listener.map_err(|cause| StartError::Listen { address, cause })
}

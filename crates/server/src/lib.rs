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

mod app;
mod assets;
mod board;
mod body;
mod connections;
mod error;
mod game;
mod guard;
mod opponent;
mod pool;
mod position;
mod routes;
mod search;
mod store;
mod study;
mod text;
mod voice;

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use kifune_character::{Character, llm};
use kifune_gomoku::Rule;
use kifune_gomoku_engine::Network;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Runtime;

pub use store::StoreError;

const DATABASE: &str = "games.sqlite";
const DEFAULT_PORT: u16 = 8150;
/// Connections that may wait to be accepted, so that a crowd gets a 503 rather than silence.
const BACKLOG: u32 = 4_096;
const MAX_OPEN_FILES: u64 = 16_384;

/// The folder where this user's games are kept unless another is chosen.
pub fn default_data_folder() -> Option<PathBuf> {
    dirs::data_local_dir().map(|folder| folder.join("kifune"))
}

/// The number of games in a data folder, which need not exist. Nothing is created or upgraded.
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
    /// What API requests must carry. Required unless `host` is a loopback address.
    pub token: Option<String>,
    /// Searches that run at once, each on one thread.
    pub workers: NonZeroUsize,
    /// Searches that may wait for a worker.
    pub queue: usize,
    /// How long a connection may go without sending the whole head of a request.
    pub idle_timeout: Duration,
    /// Networks to use in place of the embedded one.
    pub networks: HashMap<Rule, Arc<Network>>,
    pub character: Character,
    pub llm: Option<llm::Client>,
}

impl Config {
    /// Loopback, a worker for each core, and the shipped character.
    pub fn new(data: PathBuf) -> Config {
        Config {
            host: Ipv4Addr::LOCALHOST.into(),
            port: None,
            data,
            token: None,
            workers: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            queue: 256,
            idle_timeout: Duration::from_secs(30),
            networks: HashMap::new(),
            character: Character::shipped(),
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
    router: axum::Router,
    idle_timeout: Duration,
}

impl Server {
    pub fn bind(config: Config) -> Result<Server, StartError> {
        let guard = guard::Guard::new(config.host, config.token)?;
        let path = config.data.join(DATABASE);
        let store = store::Store::open(&path).map_err(|cause| StartError::Store { path, cause })?;
        let pool = pool::Pool::new(config.workers.get(), config.queue, config.networks);
        let app = app::App::new(store, pool, voice::Voice::new(config.character, config.llm));

        // The usual limit of 1,024 open files would leave a crowd unanswered rather than refused.
        if let Err(cause) = rlimit::increase_nofile_limit(MAX_OPEN_FILES) {
            tracing::warn!("cannot raise the limit on open files: {cause}");
        }
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        // Each search has a thread; a few more serve the database, which takes one at a time.
        builder.max_blocking_threads(config.workers.get() + 4).thread_stack_size(16 << 20);
        let runtime = builder.enable_all().build()?;
        let listener = {
            let _entered = runtime.enter();
            let on = |port| listen(SocketAddr::new(config.host, port));
            config.port.map_or_else(|| on(DEFAULT_PORT).or_else(|_| on(0)), on)?
        };
        let address = listener.local_addr()?;
        let router = routes::router(Arc::new(app), guard);
        Ok(Server { runtime, listener, address, router, idle_timeout: config.idle_timeout })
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
        self.runtime.block_on(connections::serve(self.listener, self.router, self.idle_timeout))
    }
}

fn listen(address: SocketAddr) -> Result<TcpListener, StartError> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // A restart can then take its port back at once. On Windows the flag would share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    let listener = socket.bind(address).and_then(|()| socket.listen(BACKLOG));
    listener.map_err(|cause| StartError::Listen { address, cause })
}

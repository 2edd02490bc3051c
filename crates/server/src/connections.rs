//! Accepting connections. `axum::serve` would keep a silent one for ever.

use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;

pub async fn serve(mut listener: TcpListener, router: Router, idle_timeout: Duration) -> ! {
    let mut http = http1::Builder::new();
    // The count starts when the connection opens, and again after each response.
    http.timer(TokioTimer::new()).header_read_timeout(idle_timeout);
    loop {
        // Unlike the listener's own `accept`, this one waits out errors such as too many files.
        let (stream, _) = Listener::accept(&mut listener).await;
        // Without this, small WebSocket frames wait on one another.
        drop(stream.set_nodelay(true));
        let service = TowerToHyperService::new(router.clone());
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
    }
}

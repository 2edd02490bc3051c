//! The routes of the HTTP API over `app`, for the npm package in `js/`.
//!
//! Workers share no memory, so a request takes up to three steps, with JSON between them. It
//! [begins](Routes::begin) in the worker that has the store, [searches](search()) in any other, and
//! [finishes](finish) in the first again. No step keeps anything, so each may be run again.

#[cfg(target_arch = "wasm32")]
mod exports;
#[cfg(target_arch = "wasm32")]
mod host;
mod outcome;
mod request;
mod routes;
mod search;

pub use outcome::Outcome;
pub use request::Request;
pub use routes::Routes;
pub use search::{finish, search};

//! All that a user can ask or do: games, studies and questions about a position.
//!
//! It is synchronous and does no I/O. A front end gives an [`App`] a [`Store`](store::Store) and an
//! [`Environment`], and translates requests and answers. Their serde types are the one schema, from
//! which `scripts/schema.py` generates the types of the page and of Python.

mod app;
pub mod backup;
pub mod board;
pub mod book;
mod causes;
pub mod characters;
pub mod coach;
mod engines;
mod error;
pub mod game;
pub mod http;
mod level;
pub mod names;
pub mod position;
pub mod questions;
pub mod store;
pub mod study;
pub mod text;

pub use app::{App, Environment};
pub use engines::Engines;
pub use error::{ApiError, Code};
pub use level::Strength;

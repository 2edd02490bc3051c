//! The service as a client meets it, over real sockets on loopback.

mod access;
mod analysis;
mod book;
mod characters;
mod client;
mod coach;
mod games;
mod hex;
mod history;
mod origins;
mod questions;
mod released;
mod reviews;
mod storage;
mod studies;
mod typed;

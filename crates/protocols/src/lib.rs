//! The text protocols that match managers and GUIs speak to engines.

pub mod gomocup;
pub mod gtp;
mod lines;
pub mod link;
pub mod text;

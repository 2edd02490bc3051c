//! Principal variation search with iterative deepening, on one thread or several.

mod abdada;
pub mod clock;
mod deepening;
mod depth;
mod early_exit;
mod history;
mod listing;
mod logarithm;
mod move_queue;
mod node;
mod outlook;
mod params;
mod picker;
pub mod proof_line;
mod proving;
mod pruning;
mod shortlist;
pub mod table;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod thread_tests;
mod threads;
mod worker;

pub use deepening::ROOT_VCF_BUDGET;
pub use history::History;
pub use params::{ParamError, Params};
pub use threads::{Finish, Job, STACK_BYTES, run};

/// No line is searched deeper than this.
const MAX_PLY: usize = 200;

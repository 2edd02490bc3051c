//! What chooses a session's moves.

use kifune_core::StopFlag;
use kifune_hex::{Cell, Engine, Move, Options, Position, Report, Request};

/// Shown to the controller after `?`.
pub type PlayerError = Box<dyn std::error::Error + Send + Sync>;

/// The player behind the protocol. It is never shown a finished game.
pub trait Player {
    fn options(&self) -> &Options;

    fn set_options(&mut self, options: Options) -> Result<(), PlayerError>;

    /// Whether a name of `param_kifune` means anything to it. The others are refused.
    fn has_parameter(_name: &str) -> bool {
        true
    }

    /// Forgets all earlier searches.
    fn clear(&mut self);

    fn choose(
        &mut self,
        position: &Position,
        request: &Request,
        stop: &StopFlag,
    ) -> Result<Choice, PlayerError>;
}

pub struct Choice {
    pub best: Move,
    /// Each cell that the search tried, with its visits and the mover's win rate.
    pub tried: Vec<(Cell, u64, f64)>,
    /// The answer to `kifune-stats`: a name and a value on each line.
    pub statistics: String,
}

impl Player for Engine {
    fn options(&self) -> &Options {
        Engine::options(self)
    }

    fn set_options(&mut self, options: Options) -> Result<(), PlayerError> {
        *self = Engine::new(options)?;
        Ok(())
    }

    fn clear(&mut self) {
        Engine::clear(self);
    }

    fn choose(
        &mut self,
        position: &Position,
        request: &Request,
        stop: &StopFlag,
    ) -> Result<Choice, PlayerError> {
        let report = self.search(position, request, stop, |_| {})?;
        let tried =
            report.candidates.iter().filter_map(|c| Some((c.cell, c.visits, c.win_rate()?)));
        Ok(Choice { best: report.best, tried: tried.collect(), statistics: statistics(&report) })
    }
}

fn statistics(report: &Report) -> String {
    let Report { best, win_rate, is_proven, iterations, reused_visits, nodes, .. } = report;
    let seconds = report.elapsed.as_secs_f64();
    let counters = report.counters.named().map(|(name, count)| format!("\n{name} {count}"));
    format!(
        "move {best}\nwin_rate {win_rate:.4}\niterations {iterations}\nseconds {seconds:.6}\n\
         reused_visits {reused_visits}\nnodes {nodes}\nproven {}{}",
        u8::from(*is_proven),
        counters.collect::<String>()
    )
}

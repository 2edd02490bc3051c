//! Ctrl-C and the like, for commands that must finish what they are writing.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// From now on, a request to end the program only sets `flag`.
#[cfg(not(windows))]
pub fn catch(flag: &Arc<AtomicBool>) -> anyhow::Result<()> {
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(flag))?;
    }
    Ok(())
}

/// This asks the console. The C runtime's signals miss Ctrl-Break, and crash under Wine.
#[cfg(windows)]
pub fn catch(flag: &Arc<AtomicBool>) -> anyhow::Result<()> {
    let flag = Arc::clone(flag);
    Ok(ctrlc::set_handler(move || flag.store(true, std::sync::atomic::Ordering::SeqCst))?)
}

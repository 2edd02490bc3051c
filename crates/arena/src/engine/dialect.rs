//! How a GTP engine is told what the standard has no words for.

use std::collections::BTreeMap;

/// The keys of an engine's `commands`.
pub const PURPOSES: [&str; 9] = [
    "option",
    "seed",
    "swap_on",
    "swap_off",
    "nodes",
    "move_time",
    "game_time",
    "time_left",
    "counters",
];

/// An engine that lists the first command is given the template for the purpose. Later rows win.
const TEMPLATES: [(&str, &str, &str); 17] = [
    ("set_random_seed", "seed", "set_random_seed {seed}"),
    ("time_settings", "move_time", "time_settings 0 {seconds} 1"),
    ("time_settings", "game_time", "time_settings {seconds} {increment} {stones}"),
    ("time_left", "time_left", "time_left {colour} {seconds} 0"),
    ("param_game", "swap_on", "param_game allow_swap 1"),
    ("param_game", "swap_off", "param_game allow_swap 0"),
    ("param_mohex", "option", "param_mohex {name} {value}"),
    ("param_mohex", "nodes", "param_mohex max_time 1000000\nparam_mohex max_games {nodes}"),
    ("param_mohex", "move_time", "param_mohex max_time {seconds}"),
    (
        "param_mohex",
        "game_time",
        "param_game game_time {seconds}\nparam_mohex use_time_management 1",
    ),
    ("param_mohex", "time_left", "time_left {colour} {seconds}"),
    ("param_kifune", "option", "param_kifune {name} {value}"),
    ("param_kifune", "seed", "param_kifune seed {seed}"),
    // There is no `swap_on`, which would undo a `--swap 0` on the command line.
    ("param_kifune", "swap_off", "param_kifune swap 0"),
    ("param_kifune", "nodes", "param_kifune iterations {nodes}"),
    ("param_kifune", "move_time", "param_kifune time {seconds}"),
    ("kifune-stats", "counters", "kifune-stats"),
];

pub struct Dialect(BTreeMap<String, String>);

impl Dialect {
    /// From the answer to `list_commands`, and the config's own templates.
    pub fn new(listed: &str, own: &BTreeMap<String, String>) -> Dialect {
        let known =
            TEMPLATES.iter().filter(|row| listed.split_whitespace().any(|name| name == row.0));
        let known = known.map(|&(_, purpose, template)| (purpose.to_owned(), template.to_owned()));
        Dialect(known.chain(own.clone()).collect())
    }

    /// `None` if the engine has no way to be told.
    pub fn commands(&self, purpose: &str, values: &[(&str, &str)]) -> Option<Vec<String>> {
        let fill = |line: &str| {
            let fill_one = |line: String, (name, value): &(&str, &str)| {
                line.replace(&format!("{{{name}}}"), value)
            };
            values.iter().fold(line.to_owned(), fill_one)
        };
        Some(
            self.0.get(purpose)?.lines().filter(|line| !line.trim().is_empty()).map(fill).collect(),
        )
    }
}

use std::fmt;
use std::str::FromStr;

/// The algorithm that chooses moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SearchKind {
    #[default]
    AlphaBeta,
    /// Monte Carlo tree search. Its nodes are visits.
    Mcts,
}

impl SearchKind {
    pub const ALL: [SearchKind; 2] = [SearchKind::AlphaBeta, SearchKind::Mcts];

    pub const fn name(self) -> &'static str {
        match self {
            SearchKind::AlphaBeta => "alphabeta",
            SearchKind::Mcts => "mcts",
        }
    }
}

impl fmt::Display for SearchKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown search {0:?}: use alphabeta or mcts")]
pub struct UnknownSearch(String);

impl FromStr for SearchKind {
    type Err = UnknownSearch;

    fn from_str(text: &str) -> Result<SearchKind, UnknownSearch> {
        let mut kinds = SearchKind::ALL.into_iter();
        let kind = kinds.find(|kind| kind.name().eq_ignore_ascii_case(text.trim()));
        kind.ok_or_else(|| UnknownSearch(text.chars().take(20).collect()))
    }
}

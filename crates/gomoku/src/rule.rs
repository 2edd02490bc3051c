use std::fmt;
use std::str::FromStr;

use crate::Colour;

/// What makes a win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rule {
    /// Five or more in a row.
    #[default]
    Freestyle,
    /// Exactly five.
    Standard,
    /// Exactly five for Black, who has forbidden points; five or more for White.
    Renju,
    /// Exactly five, not closed at both ends by enemy stones.
    Caro5,
    /// As `Caro5`, but six or more always win.
    Caro6,
}

impl Rule {
    pub const ALL: [Rule; 5] =
        [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro5, Rule::Caro6];

    pub const fn name(self) -> &'static str {
        match self {
            Rule::Freestyle => "freestyle",
            Rule::Standard => "standard",
            Rule::Renju => "renju",
            Rule::Caro5 => "caro5",
            Rule::Caro6 => "caro6",
        }
    }

    #[inline]
    pub fn is_caro(self) -> bool {
        matches!(self, Rule::Caro5 | Rule::Caro6)
    }

    /// Whether `colour` has forbidden points.
    #[inline]
    pub fn restricts(self, colour: Colour) -> bool {
        self == Rule::Renju && colour == Colour::Black
    }

    /// Whether an unbroken row wins. `enclosed` means an enemy stone at both ends.
    pub fn row_wins(self, colour: Colour, length: usize, enclosed: bool) -> bool {
        match self {
            Rule::Standard => length == 5,
            Rule::Renju if colour == Colour::Black => length == 5,
            Rule::Freestyle | Rule::Renju => length >= 5,
            Rule::Caro5 => length == 5 && !enclosed,
            Rule::Caro6 => length > 5 || (length == 5 && !enclosed),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown rule {0:?}: use freestyle, standard, renju, caro5 or caro6")]
pub struct UnknownRule(String);

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(text: &str) -> Result<Rule, UnknownRule> {
        Rule::ALL
            .into_iter()
            .find(|rule| rule.name().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| UnknownRule(text.to_owned()))
    }
}

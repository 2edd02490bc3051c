use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::Layout;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// KIF, KI2 or CSA, which are told apart by content.
    Text,
    Rows(Layout),
    Hcpe3,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not hcpe, psv, hcpe3, kif, ki2 or csa")]
pub struct UnknownFormat(String);

impl Format {
    /// By extension.
    pub fn of(path: &Path) -> Option<Format> {
        path.extension()?.to_str()?.parse().ok()
    }
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Format, UnknownFormat> {
        match name.to_ascii_lowercase().as_str() {
            "kif" | "kifu" | "ki2" | "ki2u" | "csa" | "bod" => Ok(Format::Text),
            "hcpe" => Ok(Format::Rows(Layout::Hcpe)),
            // YaneuraOu's tools name their psv files so.
            "psv" | "bin" => Ok(Format::Rows(Layout::Psv)),
            "hcpe3" => Ok(Format::Hcpe3),
            _ => Err(UnknownFormat(name.to_owned())),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Format::Text => "KIF, KI2 or CSA",
            Format::Rows(Layout::Hcpe) => "hcpe",
            Format::Rows(Layout::Psv) => "psv",
            Format::Hcpe3 => "hcpe3",
        })
    }
}

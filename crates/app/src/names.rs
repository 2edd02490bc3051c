//! The lists of words that the other crates' types travel as.
//!
//! A field names its list with `#[schema(value_type = names::Rule)]`. The page's types then have
//! every word, and `tsc` finds a language that lacks one.

use kifune_gomoku as gomoku;
use kifune_gomoku_engine::review::WinKind;
use utoipa::openapi::schema::Schema;
use utoipa::openapi::{Object, RefOr, Type};

use crate::board::PASS;

macro_rules! names {
    ($($name:ident = $words:expr;)*) => {$(
        pub struct $name;

        impl utoipa::PartialSchema for $name {
            fn schema() -> RefOr<Schema> {
                Object::builder().schema_type(Type::String).enum_values(Some($words)).into()
            }
        }

        impl utoipa::ToSchema for $name {}
    )*};
}

names! {
    Rule = gomoku::Rule::ALL.map(gomoku::Rule::name);
    Level = kifune_gomoku_engine::Level::ALL.map(kifune_gomoku_engine::Level::name);
    Reason = reasons();
    Foul = gomoku::Foul::ALL.map(gomoku::Foul::name);
    Flaw = ["ignores_threat", "dead", "captured", "vulnerable", "dominated"];
    Edge = kifune_hex::Edge::ALL.map(kifune_hex::Edge::name);
    Verdict = ["win", "loss", "none", "unknown"];
    Outcome = ["black", "white", "draw"];
    Win = WinKind::ALL.map(WinKind::name);
    Objection = kifune_core::Objection::ALL.map(kifune_core::Objection::name);
    Mark = kifune_core::Mark::ALL.map(kifune_core::Mark::name);
    Cause = kifune_core::Cause::ALL.map(kifune_core::Cause::name);
    PuzzleKind = kifune_puzzles::Kind::ALL.map(kifune_puzzles::Kind::name);
}

fn reasons() -> impl Iterator<Item = &'static str> {
    let gomoku = kifune_gomoku_engine::Reason::ALL.map(kifune_gomoku_engine::Reason::name);
    let hex = kifune_hex::ReasonKind::ALL.map(kifune_hex::ReasonKind::name);
    gomoku.into_iter().chain(hex).chain([PASS])
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use kifune_character::Key;

    /// The keys are the character file's words, whose crate knows no engine.
    #[test]
    fn a_character_has_a_key_for_each_reason_of_the_engines_and_for_no_other() {
        let is_reason = |key: &Key| (key.has_move() && *key != Key::Crisis) || *key == Key::Swaps;
        let keys = Key::ALL.into_iter().filter(is_reason).map(Key::name).chain([super::PASS]);
        assert_eq!(BTreeSet::from_iter(keys), BTreeSet::from_iter(super::reasons()));
    }
}

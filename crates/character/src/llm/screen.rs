//! Telling a reworded line from nonsense.

use std::collections::HashSet;

use super::Job;
use crate::file::{MOVE_PLACEHOLDER, problem};

/// The least share of letter pairs that a rewording has in common with its line. It costs
/// some free paraphrases, but a small model that strays further is seldom still making sense.
const LEAST_LIKENESS: f64 = 0.5;
/// Words that show the model talking about its task.
const ASIDES: [&str; 6] = ["facts:", "line:", "reword", "an ai", "language model", "assistant"];
/// Gomoku's terms. Where a line lacks one, it would be an invented fact, or the wrong game.
const TERMS: [&str; 12] =
    ["three", "four", "five", "in a row", "gomoku", "셋", "넷", "다섯", "오목", "三", "四", "五"];

/// The model's `answer` tidied, if it can stand in for the job's line.
pub(super) fn usable(answer: &str, job: &Job) -> Option<String> {
    let words = answer.trim().trim_matches(['"', '“', '”', '「', '」']).trim();
    let (new, old) = (plain(words), plain(&job.line));
    let length = |text: &str| text.chars().count();
    let sound = problem(job.key, words).is_none()
        && new != old
        && (length(&old) / 2..=length(&old) * 3 / 2 + 10).contains(&length(&new))
        && !ASIDES.iter().any(|aside| new.contains(aside))
        && TERMS.iter().all(|term| old.contains(term) || !new.contains(term))
        && !adds_foreign_characters(&new, &old)
        && words.matches(MOVE_PLACEHOLDER).count() == job.line.matches(MOVE_PLACEHOLDER).count()
        && echoes(&new) <= echoes(&old)
        && likeness(&new, &old) >= LEAST_LIKENESS;
    sound.then(|| words.to_owned())
}

fn plain(line: &str) -> String {
    line.replace(MOVE_PLACEHOLDER, "").to_lowercase()
}

/// Digits would be invented points or numbers, symbols would be markup, and letters of another
/// script would be another language.
fn adds_foreign_characters(new: &str, old: &str) -> bool {
    let script = |c: char| match c {
        '\u{ac00}'..='\u{d7a3}' => "hangul",
        '\u{3005}' | '\u{3040}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}' => "japanese",
        ..='\u{24f}' => "latin",
        _ => "other",
    };
    let scripts: HashSet<_> = old.chars().filter(|c| c.is_alphabetic()).map(script).collect();
    new.chars().any(|c| {
        let fits = c.is_alphabetic() && scripts.contains(script(c));
        !(fits || old.contains(c) || " .,;:!?'’-—…~、。！？".contains(c))
    })
}

/// How many runs of seven letters have come before, as they do when a model loops.
fn echoes(text: &str) -> usize {
    let letters: Vec<char> = text.chars().filter(|c| c.is_alphabetic()).collect();
    letters.windows(7).count() - letters.windows(7).collect::<HashSet<_>>().len()
}

/// The Dice coefficient of letter pairs, which needs no word breaks and so suits Japanese too.
fn likeness(a: &str, b: &str) -> f64 {
    let (a, b) = (letter_pairs(a), letter_pairs(b));
    2.0 * a.intersection(&b).count() as f64 / (a.len() + b.len()).max(1) as f64
}

fn letter_pairs(text: &str) -> HashSet<(char, char)> {
    let letters = text.chars().filter(|c| c.is_alphabetic());
    letters.clone().zip(letters.skip(1)).collect()
}

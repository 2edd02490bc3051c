use std::io::Write;
use std::path::Path;

use crate::{last, talk};

/// The answers to `loadsgf` and to a `showboard` after it.
fn load(content: impl AsRef<[u8]>, argument: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a game #1.sgf");
    std::fs::write(&path, content).unwrap();
    talk(format!("loadsgf \"{}\" {argument}\nshowboard", path.display()))
}

#[test]
fn the_main_line_is_played_with_its_swap_and_set_up() {
    let game = "(;FF[4]GM[11]SZ[3];B[b1]\r\n;W[swap-pieces](;B[c3];AE[a2]AB[a1];W[b2])(;B[a3]))";
    let board = |commands: &str| last(&format!("boardsize 3;{commands};showboard"));
    let end = board("play b c3;play b a1;play w b2");
    assert_eq!(load(game, "")[1], end);
    assert_eq!(load(game, "3")[1], board("play w a2"));
    let marked = format!("\u{feff}{game}");
    assert_eq!(load(&marked, "")[1], end);
    assert_eq!(
        load(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), "")[1],
        end
    );
    assert_eq!(load(b"(;GM[11]SZ[4:2]C[caf\xe9])", "")[1], last("boardsize 4 2;showboard"));
}

#[test]
fn a_bad_file_is_refused_and_leaves_the_board() {
    let endless = format!("(;GM[11]{})", ";".repeat(100_000));
    for (content, cause) in [
        ("", "not valid SGF"),
        ("(;GM[11]SZ[3];B[a1", "not valid SGF"),
        ("(;GM[1];B[aa])", "not a Hex game"),
        ("(;GM[4]SZ[9])", "not a Hex game"),
        ("(;GM[11]SZ[30])", "30x30"),
        ("(;GM[11]SZ[3];b[a1])", "node 2: a property is malformed, or not in capitals"),
        ("(;GM[11]SZ[big])", "not in capitals: \"SZ\""),
        ("(;GM[11]SZ[3];B[a1];W[a1])", "node 3: a1 is occupied"),
        ("(;GM[11]SZ[3]AB[d4])", "node 1: d4 is off"),
        ("(;GM[11]SZ[3]AB[a1]AW[a1])", "a1 is occupied"),
        (&endless, "5000 semicolons"),
    ] {
        let answers = load(content, "");
        assert!(
            answers[0].starts_with("? cannot load") && answers[0].contains(cause),
            "{answers:?}"
        );
        assert_eq!(answers[1], last("showboard"));
    }
    assert_eq!(load(format!("(;GM[11]{})", ";".repeat(4999)), "")[0], "=");
}

#[test]
fn hexgui_puzzles_load_with_all_their_stones() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/hex/puzzles");
    let Ok(entries) = std::fs::read_dir(folder) else {
        let _ = writeln!(std::io::stderr(), "skipped: needs ../shared/data/hex/puzzles");
        return;
    };
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "sgf"));
    assert!(!paths.is_empty());
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        let cells = text.split('[').filter(|v| v.starts_with(|c: char| c.is_ascii_lowercase()));
        let answers = load(&text, "");
        assert_eq!(answers[1].matches(['X', 'O']).count(), cells.count(), "{path:?} {answers:?}");
    }
}

//! `kifune.toml`.

use std::fs;
use std::path::Path;

use crate::{KIFUNE, PBRAIN, Run, run};

const NETWORK: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../gomoku-engine/networks/gomoku.safetensors");

/// Runs beside the config, a sound network and one with a flipped bit.
fn with_config(config: impl AsRef<[u8]>, program: &str, arguments: &str, input: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let mut network = fs::read(NETWORK).unwrap();
    fs::write(folder.path().join("sound.safetensors"), &network).unwrap();
    *network.last_mut().unwrap() ^= 1;
    fs::write(folder.path().join("damaged.safetensors"), &network).unwrap();
    fs::write(folder.path().join("kifune.toml"), config).unwrap();
    run(program, arguments, folder.path(), input.as_bytes())
}

#[test]
fn a_config_reads_the_same_however_it_was_saved() {
    let text = "# réglages\r\nthreads = 2\r\nhash_mb = 8\r\n";
    let marked = format!("\u{feff}{text}");
    for bytes in [
        text.as_bytes().to_vec(),
        marked.as_bytes().to_vec(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|latin1| latin1 as u8).collect(),
    ] {
        let report = with_config(bytes, KIFUNE, "doctor --json", "").json();
        assert_eq!((report["threads"].as_u64(), report["hash_mb"].as_u64()), (Some(2), Some(8)));
    }
}

#[test]
fn the_greeting_names_the_config_and_its_networks() {
    let config = "coordinates = 'yixin'\n[networks]\nrenju = 'sound.safetensors'";
    let script = "START 15\nINFO rule 4\nINFO max_node 99\nBOARD 0,0,1 0,1,1 0,2,1 0,3,1 DONE";
    let output = with_config(config, PBRAIN, "", script).stdout;
    let greeting = output.lines().next().unwrap();
    for part in ["MESSAGE ", "kifune.toml", "(built in), renju: ", "sound.safetensors)"] {
        assert!(greeting.contains(part), "{greeting}");
    }
    assert!(output.contains("| E15\n") && output.ends_with("\n0,4\n"), "{output}");
}

#[test]
fn a_fault_in_the_config_stops_both_binaries() {
    for (config, cause) in [
        ("network = 'absent.safetensors'", "absent.safetensors"),
        ("network = 'damaged.safetensors'", "damaged"),
        ("[networks]\ncaro5 = 'kifune.toml'", "networks.caro5"),
        ("[networks]\nchess = 'sound.safetensors'", "unknown rule"),
        ("threads = 1\nthread = 2", "line 2: unknown field `thread`"),
        ("\n\nthreads = 'two'", "line 3"),
        ("threads = 0", "threads must be from 1"),
        ("search = 'dfs'", "unknown search"),
        ("[networks]\nrenju = { black = 'a' }", "black = FILE, white = FILE"),
        ("[networks]\nrenju = { black = 'sound.safetensors', white = 'b' }", "not an LZ4"),
        ("hash_mb = 999999999", "hash_mb must be from 1"),
        ("coordinates = 'polar'", "coordinates must be"),
        (&"#".repeat(2 << 20), "larger than"),
    ] {
        with_config(config, KIFUNE, "eval h8", "").assert_fails(1, cause);
        let engine = with_config(config, PBRAIN, "", "START 15\n");
        engine.assert_fails(1, "kifune.toml: ");
        assert!(engine.stdout.starts_with("ERROR ") && engine.stdout.lines().count() == 1);
    }
}

#[test]
fn the_working_folder_comes_before_the_programs() {
    let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let work = tempfile::tempdir().unwrap();
    let program = home.path().join(Path::new(KIFUNE).file_name().unwrap());
    // A link, because a file that was just written cannot be run while other tests are forking.
    fs::hard_link(KIFUNE, &program).unwrap();
    fs::copy(NETWORK, home.path().join("mine.safetensors")).unwrap();
    fs::write(home.path().join("kifune.toml"), "threads = 3\nnetwork = 'mine.safetensors'")
        .unwrap();
    let threads = || run(&program, "doctor --json", work.path(), b"").json()["threads"].clone();
    assert_eq!(threads(), 3);
    fs::write(work.path().join("kifune.toml"), "threads = 4").unwrap();
    assert_eq!(threads(), 4);
}

//! What `serve` refuses to start with, and what `doctor` says of its resources.

use std::fs;
use std::net::TcpListener;

use super::{KIFUNE, kifune, run};

#[test]
fn serve_names_what_keeps_it_from_starting() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mute.toml"), "version = 1\nname.en = 'Mute'\n[keys]").unwrap();
    // Every case has a port that is taken, so that none can end up serving.
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    for (flags, status, cause) in [
        ("--data games", 1, "cannot listen on 127.0.0.1"),
        ("--data games --token short", 1, "16 or more"),
        ("--data games --character mute.toml", 1, "mute.toml: [keys.win_five] has no lines"),
        ("--data games --character absent.toml", 1, "absent.toml"),
        ("--data games --llm localhost", 1, "--llm"),
        ("--data mute.toml", 1, "cannot use mute.toml"),
        ("--data games --workers 0", 2, "--workers"),
    ] {
        let arguments = format!("serve --port {port} {flags}");
        run(KIFUNE, &arguments, folder.path(), b"").assert_fails(status, cause);
    }
}

#[test]
fn doctor_reports_a_bad_database_and_an_llm_that_hangs_up() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.sqlite"), "not a database, but long enough to be read")
        .unwrap();
    let model = TcpListener::bind("127.0.0.1:0").unwrap();
    let arguments = format!("doctor --json --data . --llm http://{}", model.local_addr().unwrap());
    std::thread::spawn(move || model.incoming().for_each(drop));
    let report = run(KIFUNE, &arguments, folder.path(), b"").json();
    assert!(report["data"]["error"].as_str().unwrap().contains("not a database"), "{report}");
    assert!(report["llm"]["error"].is_string(), "{report}");
    assert_eq!(kifune("doctor --json --data new").json()["data"]["games"], 0);
}

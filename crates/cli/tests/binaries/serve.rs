//! What `serve` refuses to start with, and what `doctor` says of its resources.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use super::{KIFUNE, kifune, run};

#[test]
fn serve_names_what_keeps_it_from_starting() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mute.toml"), "version = 1\nname.en = 'Mute'\n[keys.win]")
        .unwrap();
    for name in ["a.toml", "b.toml"] {
        fs::write(folder.path().join(name), "version = 2\nname.en = 'Twin'").unwrap();
    }
    // Every case has a port that is taken, so that none can end up serving.
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    for (flags, status, cause) in [
        ("--data games", 1, "cannot listen on 127.0.0.1"),
        ("--data games --token short", 1, "16 or more"),
        ("--data games --character mute.toml", 1, "mute.toml: [keys.win] has no lines"),
        ("--data games --character absent.toml", 1, "absent.toml"),
        ("--data games --character gen", 1, "cannot listen on 127.0.0.1"),
        ("--data games --character a.toml --character b.toml", 1, "both have the id \"twin\""),
        ("--data games --allow-origin *", 2, "any site"),
        ("--data games --llm localhost", 1, "--llm"),
        ("--data mute.toml", 1, "cannot use mute.toml"),
        ("--data games --workers 0", 2, "--workers"),
    ] {
        let arguments = format!("serve --port {port} {flags}");
        run(KIFUNE, &arguments, folder.path(), b"").assert_fails(status, cause);
    }
}

#[test]
fn doctor_fails_on_a_data_folder_that_serve_refuses() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.sqlite"), "not a database, but long enough to be read")
        .unwrap();
    let doctor = run(KIFUNE, "doctor --json --data .", folder.path(), b"");
    doctor.assert_fails(1, "not a database");
    let report: serde_json::Value = serde_json::from_str(&doctor.stdout).unwrap();
    assert!(report["data"]["error"].as_str().unwrap().contains("not a database"), "{report}");
    run(KIFUNE, "doctor --data games.sqlite", folder.path(), b"").assert_fails(1, "data folder");
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_every_game_in_the_one_file() {
    use std::process::{Command, Stdio};

    for signal in ["INT", "TERM"] {
        let [folder, copy] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let mut serve = Command::new(KIFUNE);
        serve.args(["serve", "--port", "0", "--data", "."]).current_dir(&folder);
        let mut serve = serve.env_remove("KIFUNE_TOKEN").stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(serve.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let host = url.trim_start_matches("http://").trim_end_matches('/');
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
        write!(stream, "POST /api/games HTTP/1.0\r\nHost: {host}\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", serve.id())])
            .status()
            .unwrap();
        assert!(serve.wait().unwrap().success() && answer.contains(" 201 "), "{answer}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        fs::copy(folder.path().join("games.sqlite"), copy.path().join("games.sqlite")).unwrap();
        let report = run(KIFUNE, "doctor --json --data .", copy.path(), b"").json();
        assert_eq!(report["data"]["games"], 1);
    }
}

/// A model server with one model, `fox`, and the key `s3cret`.
fn answer_as_model(stream: TcpStream) {
    let mut stream = BufReader::new(stream);
    let lines = (&mut stream).lines().map(Result::unwrap);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
    stream.read_exact(&mut vec![0; length.map_or(0, |n| n.parse().unwrap())]).unwrap();
    let status = if head.iter().any(|line| line.ends_with("Bearer s3cret")) { 200 } else { 401 };
    let body = r#"{"data": [{"id": "fox"}], "choices": [{"message": {"content": "Hm."}}]}"#;
    write!(stream.get_mut(), "HTTP/1.1 {status} X\r\nconnection: close\r\n\r\n{body}").unwrap();
}

#[test]
fn doctor_fails_unless_the_llm_rewords_a_line() {
    let start = |answer: fn(TcpStream)| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || listener.incoming().map(Result::unwrap).for_each(answer));
        move |flags: &str| kifune(&format!("doctor --json --data new --llm {url} {flags}"))
    };
    start(drop)("").assert_fails(1, "not answering");
    let doctor = start(answer_as_model);
    doctor("").assert_fails(1, "key is missing or wrong");
    doctor("--llm-key s3cret --llm-model fix").assert_fails(1, "no model \"fix\"; it has fox");
    let report = doctor("--llm-key s3cret").json();
    assert_eq!([&report["llm"]["model"], &report["llm"]["answer"]], ["fox", "Hm."]);
    assert_eq!(report["data"]["games"], 0);
}

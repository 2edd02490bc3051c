//! Rewording against a mock model that is sound, silent, broken or talking nonsense.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use kifune_character::llm::{Client, Reworder, Status, Tally, try_out};
use kifune_character::{Advantage, Character, Cue, Game, Key, Remark, Reword};
use serde_json::{Value, json};

const LINE: &str = "Plugging the leak at {move}. Nobody panic!";
const GOOD: &str = "Don't panic, I'll plug the leak at {move}!";
const CUE: Cue = Cue {
    game: Game::Gomoku,
    seed: 0,
    ply: 9,
    key: Key::BlockFive,
    language: "en",
    point: Some("h8"),
};

fn written() -> Remark {
    let remark = Character::shipped().remark(&CUE, &[]).unwrap();
    Remark { written: LINE.into(), text: LINE.replace("{move}", "h8"), ..remark }
}

fn http(status: u16, body: &str) -> String {
    format!(
        "HTTP/1.1 {status} X\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    )
}

fn completion(words: &str, finish: &str) -> String {
    let body = json!({"choices": [{"message": {"content": words}, "finish_reason": finish}]});
    http(200, &body.to_string())
}

struct Request {
    head: Vec<String>,
    body: Value,
}

/// A model server that answers as `respond` says, or with `None` holds the connection open in
/// silence. The receiver gets each request.
fn serve(
    mut respond: impl FnMut(&Request) -> Option<String> + Send + 'static,
) -> (String, Receiver<Request>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (sender, requests) = channel();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(|stream| BufReader::new(stream.unwrap())) {
            let lines = (&mut stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
            let body = (&mut stream).take(length.map_or(0, |length| length.parse().unwrap()));
            let request = Request { head, body: serde_json::from_reader(body).unwrap_or_default() };
            let response = respond(&request);
            let _ = sender.send(request);
            let _ = match response {
                Some(response) => stream.get_mut().write_all(response.as_bytes()),
                None => stream.read_to_end(&mut Vec::new()).map(drop),
            };
        }
    });
    (url, requests)
}

fn client(url: &str) -> Client {
    Client::new(url, Some("mock"), Duration::from_secs(60)).unwrap()
}

/// Starts rewording [`LINE`].
fn start(client: Client) -> (Reworder, Receiver<Status>) {
    let (sender, reports) = channel();
    let reworder = Reworder::start(client, move |s| drop(sender.send(s)));
    reworder.prepare(&Character::shipped(), &[written()], Advantage::Behind);
    (reworder, reports)
}

fn ask(response: Option<String>, timeout: Duration) -> (Reworder, Receiver<Request>) {
    let (url, requests) = serve(move |_| response.clone());
    (start(Client::new(&url, Some("mock"), timeout).unwrap()).0, requests)
}

fn answered(response: String) -> Reworder {
    let (reworder, _requests) = ask(Some(response), Duration::from_secs(60));
    settled(reworder)
}

fn settled(reworder: Reworder) -> Reworder {
    while reworder.tally() == Tally::default() {
        std::thread::sleep(Duration::from_millis(2));
    }
    reworder
}

fn said(reworder: &Reworder, advantage: Advantage) -> Remark {
    let mut remark = written();
    reworder.reword(&Character::shipped(), &mut remark, &CUE, advantage, &[]);
    remark
}

#[test]
fn good_words_are_used_once_and_only_under_their_facts() {
    let reworder =
        answered(completion(" \"Don't panic, I'll plug the leak at {move}!\"\n", "stop"));
    assert_eq!(said(&reworder, Advantage::Ahead), written());
    let text = "Don't panic, I'll plug the leak at h8!".to_owned();
    assert_eq!(said(&reworder, Advantage::Behind), Remark { text, reworded: true, ..written() });
    assert_eq!(said(&reworder, Advantage::Behind), written());
}

#[test]
fn the_written_line_goes_out_while_the_model_is_still_thinking() {
    let (reworder, requests) = ask(None, Duration::from_secs(3_600));
    let Request { head, body } = requests.recv().unwrap();
    assert!(head[0].starts_with("POST /v1/chat/completions "));
    let request = body.to_string();
    assert!(
        request.contains("blocked your opponent's five. You are behind") && request.contains(LINE)
    );
    assert_eq!(said(&reworder, Advantage::Behind), written());
}

#[test]
fn a_silent_model_is_given_up_on() {
    let reworder = settled(ask(None, Duration::from_millis(50)).0);
    assert_eq!(reworder.tally().failed, 1);
}

#[test]
fn a_broken_model_leaves_the_written_line() {
    let flood = completion(&"a".repeat(2 << 20), "stop");
    for response in [String::new(), http(500, ""), http(200, "<html>"), http(200, "{}"), flood] {
        let reworder = answered(response);
        assert_eq!((reworder.tally().failed, said(&reworder, Advantage::Behind)), (1, written()));
    }
}

#[test]
fn nonsense_leaves_the_written_line() {
    let nonsense = [
        "",
        "Plugging the leak at {move} and j9. Nobody panic!",
        "Plugging {move} the leak at {move}. Nobody panic!",
        "Plugging the five at {move}. Nobody panic!",
        "Plugging the <b>leak</b> at {move}. Nobody panic!",
        "Plugging the leak at {point}. Nobody panic!",
        "Plugging the leak at {move}.\nNobody panic!",
        "Plugging the leak at {move}, 침착해. Nobody panic!",
        "Line: plugging the leak at {move}. Nobody panic!",
        "Plugging the leak, the leak at {move}. Nobody panic!",
        "My favourite recipe is for carrot soup at {move}.",
        &LINE.repeat(3),
    ];
    let cut_short = completion("Don't panic, I am plugging the leak at {move} and", "length");
    for response in nonsense.map(|words| completion(words, "stop")).into_iter().chain([cut_short]) {
        let reworder = answered(response.clone());
        assert_eq!(reworder.tally().rejected, 1, "{response}");
        assert_eq!(said(&reworder, Advantage::Behind), written());
    }
}

#[test]
fn an_address_that_is_not_plain_http_is_refused() {
    for url in ["localhost:8080", "https://localhost/v1", "", "http://"] {
        assert!(Client::new(url, None, Duration::from_secs(1)).is_err(), "{url}");
    }
}

fn thoughts(message: Value) -> String {
    http(200, &json!({"choices": [{"message": message, "finish_reason": "length"}]}).to_string())
}

#[test]
fn a_thinking_model_is_asked_not_to_think_in_the_words_of_either_server() {
    let switches = [
        ("/reasoning_effort", json!("none")),
        ("/chat_template_kwargs/enable_thinking", json!(false)),
    ];
    for (switch, off) in switches {
        let (url, _) = serve(move |request| match request.body.pointer(switch) == Some(&off) {
            true => Some(completion(&format!("<think>\n\n</think>\n\n{GOOD}"), "stop")),
            false => Some(thoughts(json!({"content": "", "reasoning": "The user wants"}))),
        });
        assert!(said(&settled(start(client(&url)).0), Advantage::Behind).reworded, "{switch}");
    }
}

#[test]
fn a_server_that_refuses_those_switches_is_asked_without_them() {
    let (url, _) = serve(|request| match request.body.get("reasoning_effort") {
        Some(_) => Some(http(400, "unknown field")),
        None => Some(completion(GOOD, "stop")),
    });
    assert_eq!(try_out(&client(&url)).unwrap().as_deref(), Some(GOOD));
}

#[test]
fn every_failure_is_reported_with_its_cause() {
    let cases = [
        (String::new(), "not answering"),
        (http(404, r#"{"error": {"message": "model mock not found"}}"#), "404: \"model mock not"),
        (http(503, "Loading model"), "503: \"Loading model"),
        (http(401, ""), "key is missing or wrong"),
        (http(200, "<html>"), "not in the OpenAI format"),
        (thoughts(json!({"content": null, "reasoning_content": "Hm"})), "thinking"),
        (thoughts(json!({"content": "<think>Hm"})), "thinking"),
    ];
    for (response, mention) in cases {
        let (_reworder, reports) = start(client(&serve(move |_| Some(response.clone())).0));
        let report = reports.recv().unwrap();
        assert!(matches!(&report, Status::Failing(cause) if cause.contains(mention)), "{report:?}");
    }
}

#[test]
fn a_long_run_of_nonsense_is_reported_once_and_so_is_its_end() {
    let mut answers = std::iter::repeat_n("Soup.", 40);
    let (url, requests) = serve(move |_| Some(completion(answers.next().unwrap_or(GOOD), "stop")));
    let (reworder, reports) = start(client(&url));
    for _ in requests.iter().take(40) {
        reworder.prepare(&Character::shipped(), &[written()], Advantage::Behind);
    }
    let failing = Status::Failing("its last 30 answers could not be used".into());
    assert_eq!(Vec::from_iter(reports.iter().take(2)), [failing, Status::Recovered]);
}

#[test]
fn a_key_goes_with_every_request_and_into_no_message() {
    let (url, _) = serve(|request| {
        Some(match request.head.iter().any(|line| line == "authorization: Bearer s3cret") {
            true if request.body.is_null() => http(200, r#"{"data": [{"id": "first"}]}"#),
            true => completion(request.body["model"].as_str().unwrap(), "stop"),
            false => http(401, &request.head.concat()),
        })
    });
    let with = |key| Client::new(&url, None, Duration::from_secs(60)).unwrap().with_key(key);
    assert_eq!(try_out(&with("s3cret\n").unwrap()).unwrap().as_deref(), Some("first"));
    let wrong = with("s3cre").unwrap();
    assert!(!format!("{wrong:?} {}", try_out(&wrong).unwrap_err()).contains("s3cre"));
    assert!(with("two\nlines").is_err());
}

#[test]
fn a_model_must_be_one_that_the_server_lists() {
    let model = |list: String, name| {
        let client =
            Client::new(&serve(move |_| Some(list.clone())).0, name, Duration::from_secs(60));
        client.unwrap().model().unwrap_or_else(|fault| fault.to_string())
    };
    let list = || http(200, r#"{"data": [{"id": "fox:latest"}, {"id": "owl:2b"}]}"#);
    assert_eq!([model(list(), None), model(list(), Some("fox"))], ["fox:latest", "fox"]);
    assert_eq!(
        model(list(), Some("owl")),
        "the server has no model \"owl\"; it has fox:latest, owl:2b"
    );
    assert_eq!(model(http(200, r#"{"data": null}"#), None), "the server has no models");
    assert_eq!(model(http(404, ""), Some("any")), "any");
}

//! Rewording against a mock model that is sound, silent, broken or talking nonsense.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use kifune_character::llm::{Client, Outlook, Reworder, Tally};
use kifune_character::{Character, Cue, Game, Key, Remark};
use serde_json::json;

const LINE: &str = "Plugging the leak at {move}. Nobody panic!";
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

/// Starts rewording [`LINE`] against a model that sends `response`, or with `None` holds the
/// connection open in silence. The receiver gets the request's body.
fn ask(response: Option<String>, timeout: Duration) -> (Reworder, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (sender, requests) = channel();
    std::thread::spawn(move || {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let head: Vec<String> =
            (&mut stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        assert!(head[0].starts_with("POST /v1/chat/completions "));
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        stream.read_exact(&mut body).unwrap();
        let _ = sender.send(String::from_utf8(body).unwrap());
        let _ = match response {
            Some(response) => stream.get_mut().write_all(response.as_bytes()),
            None => stream.read_to_end(&mut Vec::new()).map(drop),
        };
    });
    let client = Client::new(&url, Some("mock"), timeout).unwrap();
    let reworder = Reworder::start(client, &Character::shipped());
    reworder.prepare(&[written()], Outlook::Behind);
    (reworder, requests)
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

fn said(reworder: &Reworder, outlook: Outlook) -> Remark {
    let mut remark = written();
    reworder.reword(&mut remark, &CUE, outlook, &[]);
    remark
}

#[test]
fn good_words_are_used_once_and_only_under_their_facts() {
    let reworder =
        answered(completion(" \"Don't panic, I'll plug the leak at {move}!\"\n", "stop"));
    assert_eq!(said(&reworder, Outlook::Ahead), written());
    let text = "Don't panic, I'll plug the leak at h8!".to_owned();
    assert_eq!(said(&reworder, Outlook::Behind), Remark { text, reworded: true, ..written() });
    assert_eq!(said(&reworder, Outlook::Behind), written());
}

#[test]
fn the_written_line_goes_out_while_the_model_is_still_thinking() {
    let (reworder, requests) = ask(None, Duration::from_secs(3_600));
    let request = requests.recv().unwrap();
    assert!(
        request.contains("blocked your opponent's five. You are behind") && request.contains(LINE)
    );
    assert_eq!(said(&reworder, Outlook::Behind), written());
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
        assert_eq!((reworder.tally().failed, said(&reworder, Outlook::Behind)), (1, written()));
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
        assert_eq!(said(&reworder, Outlook::Behind), written());
    }
}

#[test]
fn an_address_that_is_not_plain_http_is_refused() {
    for url in ["localhost:8080", "https://localhost/v1", "", "http://"] {
        assert!(Client::new(url, None, Duration::from_secs(1)).is_err(), "{url}");
    }
}

//! A service on a free port, and a client for it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use kifune_server::{Config, Server};
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Service {
    pub host: String,
    pub data: TempDir,
}

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: Value,
}

impl Answer {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(matches!(self.status, 200 | 201), "{} {}", self.status, self.body);
        self.body
    }

    #[track_caller]
    pub fn assert_refused(&self, status: u16, error: &str, mention: &str) {
        assert_eq!((self.status, &self.body["error"]), (status, &json!(error)), "{}", self.body);
        assert!(self.body["message"].as_str().unwrap().contains(mention), "{}", self.body);
    }
}

pub fn config(data: &TempDir) -> Config {
    let mut config = Config::new(data.path().into());
    config.port = Some(0);
    config
}

impl Service {
    pub fn start() -> Service {
        Service::with(|_| {})
    }

    pub fn with(adjust: impl FnOnce(&mut Config)) -> Service {
        Service::on(TempDir::new().unwrap(), adjust)
    }

    pub fn on(data: TempDir, adjust: impl FnOnce(&mut Config)) -> Service {
        let mut config = config(&data);
        adjust(&mut config);
        let server = Server::bind(config).unwrap();
        let host = server.url().trim_start_matches("http://").trim_end_matches('/').to_owned();
        std::thread::spawn(|| server.run());
        Service { host, data }
    }

    /// Sends a request by hand, since HTTP libraries hide both the Host header and the socket.
    pub fn begin(&self, route: &str, headers: &[&str], body: impl AsRef<[u8]>) -> TcpStream {
        let body = body.as_ref();
        let mut head = format!("{route} HTTP/1.1\r\nConnection: close\r\n");
        if !headers.iter().any(|header| header.starts_with("Host:")) {
            head += &format!("Host: {}\r\n", self.host);
        }
        headers.iter().for_each(|header| head += &format!("{header}\r\n"));
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let request = format!("{head}Content-Length: {}\r\n\r\n", body.len());
        stream.write_all(&[request.as_bytes(), body].concat()).unwrap();
        stream
    }

    pub fn send(&self, route: &str, headers: &[&str], body: impl AsRef<[u8]>) -> Answer {
        let mut bytes = Vec::new();
        // A server that refuses a body unread may reset the connection after its answer.
        let _ = self.begin(route, headers, body).read_to_end(&mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        let body = serde_json::from_str(body).unwrap_or_else(|_| json!(body));
        Answer { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body }
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send(&format!("GET /api/{path}"), &[], "")
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        self.send(&format!("POST /api/{path}"), &[], body.to_string())
    }

    pub fn create(&self, settings: Value) -> Value {
        self.post("games", settings).ok()
    }

    pub fn reload(&self, game: &Value) -> Value {
        self.get(&format!("games/{}", id(game))).ok()
    }

    /// Posts `action` with the game's revision added to `fields`.
    pub fn act(&self, game: &Value, action: &str, mut fields: Value) -> Answer {
        fields["revision"] = game["revision"].clone();
        self.post(&format!("games/{}/{action}", id(game)), fields)
    }

    pub fn just(&self, game: &Value, action: &str) -> Value {
        self.act(game, action, json!({})).ok()
    }

    pub fn play(&self, game: &Value, points: &str) -> Value {
        let play = |game, point| self.act(&game, "moves", json!({"point": point})).ok();
        points.split(' ').fold(game.clone(), play)
    }

    pub fn wait_for_health(&self, holds: impl Fn(&Value) -> bool) {
        // The bound only turns a hang into a failure.
        for _ in 0..3_000 {
            if holds(&self.get("health").ok()) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("health stayed at {}", self.get("health").body);
    }
}

pub fn id(game: &Value) -> &str {
    game["id"].as_str().unwrap()
}

/// One field of every entry of a list.
pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|entry| entry[field].as_str().unwrap()).collect()
}

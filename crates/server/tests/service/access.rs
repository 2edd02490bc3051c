use std::collections::HashSet;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::client::{Service, id};

#[test]
fn foreign_hosts_and_origins_are_refused() {
    let service = Service::start();
    let create = |header: &str| service.send("POST /api/games", &[header], "");
    for host in ["other.example", "localhost.other.example:8150", "127.0.0.1.other.example", ""] {
        create(&format!("Host: {host}")).assert_refused(403, "foreign_host", host);
    }
    for origin in ["http://other.example", "null", "http://127.0.0.1:1"] {
        create(&format!("Origin: {origin}")).assert_refused(403, "foreign_origin", origin);
    }
    let socket = service.send("GET /api/analysis/live", &["Origin: http://other.example"], "");
    socket.assert_refused(403, "foreign_origin", "other.example");
    assert_eq!(service.get("games").ok(), json!({"games": []}));
    for header in
        ["Host: localhost:8150", "Host: [::1]:8150", &format!("Origin: http://{}", service.host)]
    {
        assert_eq!(create(header).status, 201, "{header}");
    }
}

#[test]
fn a_token_guards_the_api_but_not_the_page_or_the_health_check() {
    let service = Service::with(|config| config.token = Some("0123456789abcdef".into()));
    let status = |route: &str, headers: &[&str]| service.send(route, headers, "").status;
    assert_eq!(status("GET /api/games", &[]), 401);
    assert_eq!(status("GET /api/games", &["Authorization: Bearer 0123456789abcde"]), 401);
    assert_eq!(status("GET /api/games?token=0123456789abcdef", &[]), 401);
    assert_eq!(status("GET /api/games", &["Authorization: Bearer 0123456789abcdef"]), 200);
    assert_eq!([status("GET /", &[]), status("GET /api/health", &[])], [200, 200]);
    let opens = |query: &str| {
        tungstenite::connect(format!("ws://{}/api/analysis/live{query}", service.host)).is_ok()
    };
    assert_eq!([opens(""), opens("?token=0123456789abcdef")], [false, true]);
}

#[test]
fn with_a_token_a_proxy_may_pass_on_its_own_name() {
    let service = Service::with(|config| config.token = Some("0123456789abcdef".into()));
    let create = |token: &str, origin: &str| {
        let (token, origin) =
            (format!("Authorization: Bearer {token}"), format!("Origin: {origin}"));
        service.send("POST /api/games", &["Host: den.example", &token, &origin], "")
    };
    assert_eq!(create("0123456789abcdef", "https://den.example").status, 201);
    create("wrong", "https://den.example").assert_refused(401, "unauthorized", "token");
    create("0123456789abcdef", "https://other.example").assert_refused(
        403,
        "foreign_origin",
        "other",
    );
}

#[test]
fn silent_connections_are_closed_but_not_one_that_waits_for_a_search() {
    let service = Service::with(|config| config.idle_timeout = Duration::from_secs(1));
    let whole = "GET /api/health HTTP/1.1\r\nHost: localhost\r\n\r\n";
    let streams = ["", &whole[..20], whole].map(|sent| {
        let mut stream = TcpStream::connect(&service.host).unwrap();
        stream.write_all(sent.as_bytes()).unwrap();
        stream
    });
    service.post("analysis", json!({"moves": "h8 h9", "time_ms": 1_500})).ok();
    let answered = streams.map(|mut stream| {
        // The bound only turns a hang into a failure.
        stream.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap() > 0
    });
    assert_eq!(answered, [false, false, true]);
}

#[test]
fn ids_owe_nothing_to_the_seed_or_to_one_another() {
    let service = Service::start();
    let games = [(); 20].map(|()| service.create(json!({"seed": 1})));
    for half in [0..16, 16..32] {
        assert_eq!(
            games.iter().map(|game| &id(game)[half.clone()]).collect::<HashSet<_>>().len(),
            20
        );
    }
}

#[test]
fn the_page_may_load_nothing_from_elsewhere_and_no_other_file_is_served() {
    let service = Service::start();
    assert!(
        service.send("GET /", &[], "").head.contains("content-security-policy: default-src 'self'")
    );
    service.send("GET /../package.json", &[], "").assert_refused(404, "not_found", "no route");
    service.send("DELETE /api/games", &[], "").assert_refused(405, "method_not_allowed", "DELETE");
    service.get("games/none").assert_refused(404, "not_found", "no such game");
    service.get("games/%ff").assert_refused(400, "bad_request", "UTF-8");
    service.post("games/%ff/resign", json!({})).assert_refused(400, "bad_request", "UTF-8");
}

fn references<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
    found.extend(value["$ref"].as_str());
    let inner = value.as_object().into_iter().flat_map(|object| object.values());
    inner.chain(value.as_array().into_iter().flatten()).for_each(|value| references(value, found));
}

#[test]
fn the_openapi_document_is_whole_and_the_manual_lists_its_routes() {
    let document = Service::start().get("openapi.json").ok();
    let mut found = Vec::new();
    references(&document, &mut found);
    assert!(found.contains(&"#/components/schemas/GameView"));
    for reference in found {
        assert!(document.pointer(&reference[1..]).is_some(), "{reference}");
    }
    let manual = include_str!("../../../../docs/api.md");
    for (path, methods) in document["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let route = format!("`{} {path}`", method.to_uppercase());
            assert!(manual.contains(&route), "{route}");
        }
    }
}

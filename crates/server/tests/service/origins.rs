//! Pages of other sites.

use tungstenite::client::IntoClientRequest;

use crate::client::{Service, id};

const FRIEND: &str = "Origin: https://friend.example";
const ASKS: [&str; 2] =
    ["Access-Control-Request-Method: POST", "Access-Control-Request-Headers: authorization"];

fn start(token: Option<&str>) -> Service {
    Service::with(|config| {
        config.origins = vec!["https://friend.example/".parse().unwrap()];
        config.token = token.map(str::to_owned);
    })
}

#[test]
fn only_a_named_origin_is_let_in_and_none_by_default() {
    let (closed, open) = (Service::start(), start(None));
    for (service, origin) in [
        (&closed, FRIEND),
        (&open, "Origin: http://friend.example"),
        (&open, "Origin: https://friend.example:8443"),
        (&open, "Origin: https://friend.example.evil.example"),
        (&open, "Origin: null"),
    ] {
        for route in ["POST /api/games", "OPTIONS /api/games"] {
            let answer = service.send(route, &[origin, ASKS[0]], "");
            answer.assert_refused(403, "foreign_origin", "--allow-origin");
            assert!(!answer.head.contains("access-control"), "{}", answer.head);
        }
    }
    let game = open.send("POST /api/games", &[FRIEND], "").ok();
    let head = open.send(&format!("GET /api/games/{}/export", id(&game)), &[FRIEND], "").head;
    for line in
        ["allow-origin: https://friend.example\r", "expose-headers: kifune-losses", "vary: origin"]
    {
        assert!(head.contains(line), "{head}");
    }
    let rebound = open.send("POST /api/games", &[FRIEND, "Host: friend.example"], "");
    rebound.assert_refused(403, "foreign_host", "");
}

#[test]
fn a_preflight_needs_no_token_but_the_request_does() {
    let service = start(Some("sixteen-letters-or-more"));
    let preflight = service.send("OPTIONS /api/games", &[FRIEND, ASKS[0], ASKS[1]], "");
    assert_eq!(preflight.status, 204);
    for line in
        ["allow-origin: https://friend", "allow-headers: authorization", "post, put, delete"]
    {
        assert!(preflight.head.contains(line), "{}", preflight.head);
    }
    let refusal = service.send("POST /api/games", &[FRIEND, ASKS[0]], "");
    refusal.assert_refused(401, "unauthorized", "token");
    assert!(refusal.head.contains("allow-origin: https://friend"), "the page can read why");
}

#[test]
fn the_socket_takes_the_same_origins() {
    let service = start(None);
    let opens = |origin: &str| {
        let address = format!("ws://{}/api/analysis/live", service.host);
        let mut request = address.into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        tungstenite::connect(request).is_ok()
    };
    assert_eq!([opens("https://friend.example"), opens("https://other.example")], [true, false]);
}

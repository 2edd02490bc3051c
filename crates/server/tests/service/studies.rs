use kifune_test_data::{both, corpus, entries};
use serde_json::{Value, json};

use crate::client::{Answer, Service, column, id};

const TREE: &str = "(;SZ[15]PB[Ann];B[hh]C[centre](;W[ig];B[jf])(;W[hg];B[ig]LB[gi:A]))";

pub fn import(service: &Service, query: &str, file: impl AsRef<[u8]>) -> Answer {
    service.send(&format!("POST /api/studies/import{query}"), &[], file)
}

pub fn edit(service: &Service, study: &Value, edits: Value) -> Answer {
    let body = json!({"revision": study["revision"], "game": study["game"], "edits": edits});
    service.post(&format!("studies/{}/edits", id(study)), body)
}

pub fn show(service: &Service, study: &Value, query: &str) -> Answer {
    service.get(&format!("studies/{}{query}", id(study)))
}

pub fn undo(service: &Service, study: &Value) -> Value {
    service
        .post(&format!("studies/{}/undo", id(study)), json!({"revision": study["revision"]}))
        .ok()
}

fn line(study: &Value) -> String {
    let steps = study["line"].as_array().unwrap().iter();
    steps.filter_map(|step| step["move"].as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_file_is_browsed_one_line_at_a_time() {
    let service = Service::start();
    let study = import(&service, "?title=%EC%BD%98&rule=renju", TREE).ok();
    assert_eq!((&study["title"], &study["details"]), (&json!("콘"), &json!({"black": "Ann"})));
    assert_eq!(line(&study), "h8 i9 j10");
    assert_eq!(column(&study["line"][1]["children"], "move"), ["i9", "h9"]);
    let at = show(&service, &study, "?node=5").ok();
    assert_eq!((line(&at), &at["labels"]), ("h8 h9 i9".into(), &json!({"g7": "A"})));
    assert_eq!(at["scene"]["opening"]["name"], "Kagetsu");
    let back = show(&service, &study, "?node=1&through=5").ok();
    assert_eq!((line(&back), &back["comment"]), ("h8 h9 i9".into(), &json!("centre")));
    assert_eq!(line(&show(&service, &study, "?node=2&through=5").ok()), "h8 i9 j10");
    show(&service, &study, "?node=6").assert_refused(404, "not_found", "no node 6");
    show(&service, &study, "?game=1").assert_refused(404, "not_found", "no game 1");
}

#[test]
fn edits_outlast_the_service_and_are_undone_in_turn() {
    let first = Service::start();
    let study = import(&first, "", TREE).ok();
    let added =
        edit(&first, &study, json!([{"type": "play", "node": 1, "moves": "h9 g7 g8"}])).ok();
    assert_eq!(line(&added), "h8 h9 g7 g8");
    let edits = json!([{"type": "promote", "node": added["node"]}, {"type": "remove", "node": 2}]);
    let pruned = edit(&first, &added, edits.clone()).ok();
    edit(&first, &added, edits).assert_refused(409, "stale", "revision 1");

    let service = Service::on(first.data, |_| {});
    assert_eq!(show(&service, &study, "?node=1").ok(), pruned);
    assert_eq!(column(&pruned["line"][1]["children"], "move"), ["h9"]);
    show(&service, &study, "?node=3").assert_refused(404, "not_found", "no node 3");
    let undo = |revision: u32| {
        service.post(&format!("studies/{}/undo", id(&study)), json!({"revision": revision}))
    };
    assert_eq!(undo(2).ok()["line"], added["line"]);
    assert_eq!(undo(3).ok()["line"], study["line"]);
    undo(4).assert_refused(409, "stale", "nothing to undo");
}

#[test]
fn an_undone_node_never_gives_its_number_to_another() {
    let first = Service::start();
    let play = |service, study: &Value, node: u32, moves: &str| {
        edit(service, study, json!([{"type": "play", "node": node, "moves": moves}])).ok()
    };
    let blank = first.post("studies", json!({})).ok();
    let kept = play(&first, &blank, 0, "a1");
    let later = play(&first, &kept, 1, "a2 a3");
    assert_eq!(later["last_change"], json!({"revision": 2, "type": "play"}));
    let undone = undo(&first, &later);
    assert_eq!(undone["last_change"], kept["last_change"]);
    let undone = undo(&first, &undone);
    assert_eq!((&undone["can_undo"], &undone["line"]), (&json!(false), &blank["line"]));
    let other = play(&first, &undone, 0, "h8");
    assert_eq!(other["node"], 4);
    let comment = json!([{"type": "comment", "node": 1, "text": "about a1"}]);
    edit(&first, &other, comment).assert_refused(404, "not_found", "no node 1");

    let service = Service::on(first.data, |_| {});
    assert_eq!(show(&service, &other, "?node=4").ok(), other);
    assert!(show(&service, &other, "/export").ok().as_str().unwrap().ends_with("];B[hh])\n"));
}

#[test]
fn a_retried_request_with_a_key_starts_no_second_study() {
    let service = Service::start();
    let [first, again, other] =
        ["?key=a", "?key=a", "?key=b"].map(|query| import(&service, query, TREE).ok());
    assert_eq!(again, first);
    assert_eq!(column(&service.get("studies").ok()["studies"], "id"), [id(&other), id(&first)]);

    let create = || service.post("studies", json!({"key": "c", "position": {"moves": "h8"}})).ok();
    let study = create();
    assert_eq!(create(), study);
    // The study no longer has the position that is asked for.
    edit(&service, &study, json!([{"type": "remove", "node": 1}])).ok();
    let fresh = create();
    assert!(id(&fresh) != id(&study) && create() == fresh && line(&fresh) == "h8");
}

#[test]
fn an_answer_stays_small_whatever_a_node_holds() {
    let service = Service::start();
    let text = "가".repeat(150_000);
    let children = "(;B[hh])".repeat(3_000);
    let file = format!("(;CA[UTF-8]SZ[15]PB[{text}]LB[aa:{text}]C[{text}]{children})");
    let study = import(&service, "", file).ok();
    assert!(study.to_string().len() < 400_000);
    assert_eq!(study["comment_is_cut"], true);
    assert_eq!(study["line"][0]["more_children"], 2_500);
    let root = &show(&service, &study, "?node=2000").ok()["line"][0];
    let listed = |node: u32| root["children"].as_array().unwrap().iter().any(|c| c["node"] == node);
    assert!(listed(1_999) && listed(2_000) && listed(2_001));
    assert!(show(&service, &study, "/export").ok().as_str().unwrap().contains(&text));

    let forks = format!("{})", "(;W[])".repeat(400)).repeat(100);
    let deep = import(&service, "", format!("(;SZ[15]{}{forks})", "(;B[]".repeat(100))).ok();
    let steps = deep["line"].as_array().unwrap().iter();
    assert!(steps.map(|step| step["children"].as_array().unwrap().len()).sum::<usize>() < 21_000);
}

#[test]
fn a_refused_batch_changes_nothing() {
    let service = Service::start();
    let study = import(&service, "", TREE).ok();
    let cases = [
        (json!({"type": "play", "node": 1, "moves": "a1 h8"}), 422, "illegal_move", "move 2: h8"),
        (json!({"type": "remove", "node": 0}), 400, "bad_request", "root"),
        (json!({"type": "label", "node": 0, "point": "p1", "text": "A"}), 400, "bad_request", "p1"),
        (json!({"type": "rename", "title": "x".repeat(201)}), 400, "bad_request", "200"),
        (json!({"type": "promote", "node": 99}), 404, "not_found", "no node 99"),
    ];
    for (bad, status, error, mention) in cases {
        for edits in [json!([bad]), json!([{"type": "remove", "node": 2}, bad])] {
            edit(&service, &study, edits).assert_refused(status, error, mention);
            assert_eq!(show(&service, &study, "").ok(), study);
        }
    }
}

#[test]
fn a_set_up_goes_below_a_move_and_its_position_can_be_analysed() {
    let service = Service::start();
    let new = json!({"position": {"rule": "renju", "moves": "h8 a1 i8 a3 j9 a5"}});
    let mut study = service.post("studies", new).ok();
    for (point, colour) in [("j10", json!("black")), ("a1", Value::Null)] {
        let stone =
            json!({"type": "stone", "node": study["node"], "point": point, "colour": colour});
        study = edit(&service, &study, json!([stone])).ok();
    }
    assert_eq!((&study["node"], &study["scene"]["to_move"]), (&json!(7), &json!("black")));
    assert_eq!(study["scene"]["forbidden"], json!({"j8": "double_three"}));
    let mut position = study["scene"]["position"].clone();
    assert_eq!(position["white"], "a3 a5");
    position["point"] = json!("j8");
    position["nodes"] = json!(1_000);
    assert_eq!(service.post("analysis/why-not", position).ok()["foul"], "double_three");
}

#[test]
fn a_problem_that_names_no_turn_is_for_the_side_that_moves_first() {
    let service = Service::start();
    let cases = [
        ("(;SZ[15]AB[hh][ih]AW[aa][ca];W[gh])", "white"),
        ("(;SZ[15]AB[hh][ih]AW[aa];B[gh])", "black"),
        ("(;SZ[15]AB[hh]AW[aa]PL[B];W[gh])", "black"),
        ("(;GM[11]SZ[7]AB[c2];W[d4])", "white"),
    ];
    for (file, side) in cases {
        let study = import(&service, "", file).ok();
        assert_eq!(study["scene"]["position"]["to_move"], side, "{file}");
        let added = edit(&service, &study, json!([{"type": "play", "node": 0, "moves": "e5"}]));
        assert_eq!(added.ok()["line"][1]["colour"], side, "{file}");
    }
}

#[test]
fn a_line_that_breaks_the_rules_is_still_shown() {
    let service = Service::start();
    let study = import(&service, "", "(;SZ[15];B[hh];W[hh];W[aa])").ok();
    let scene = &show(&service, &study, "?node=3").ok()["scene"];
    assert_eq!(column(&scene["stones"], "colour"), ["white", "white"]);
    let study = import(&service, "", "a1b1a2b2a3b3a4b4a5b5").ok();
    let scene = |node| show(&service, &study, &format!("?node={node}")).ok()["scene"].clone();
    assert_eq!(
        scene(9)["result"],
        json!({"winner": "black", "line": ["a1", "a2", "a3", "a4", "a5"]})
    );
    assert_eq!(scene(10)["fault"], "both sides have a winning row");
}

#[test]
fn a_hex_study_keeps_its_swap_rule_through_a_file() {
    let service = Service::start();
    let study = service.post("studies", json!({"position": {"game": "hex", "moves": "c2"}})).ok();
    let file = show(&service, &study, "/export").ok();
    let copy = import(&service, "", file.as_str().unwrap()).ok();
    let swapped = edit(&service, &copy, json!([{"type": "play", "node": 1, "moves": "swap"}])).ok();
    assert_eq!(
        swapped["scene"]["stones"],
        json!([{"point": "b3", "colour": "white", "number": 2}])
    );
    show(&service, &study, "/export?format=psq").assert_refused(400, "bad_request", "Hex");
}

#[test]
fn an_export_says_what_it_lost_and_a_bad_file_where_it_is_damaged() {
    let service = Service::start();
    let study = import(&service, "", TREE).ok();
    let moves = show(&service, &study, "/export?format=moves");
    let lost = r#"{"comments":1,"labels":1,"properties":1,"rule":1,"variations":1}"#;
    assert!(moves.head.contains(&format!("kifune-losses: {lost}")), "{}", moves.head);
    assert_eq!(moves.ok(), "h8i9j10\n");
    assert!(show(&service, &study, "/export").head.contains("kifune-losses: {}"));
    import(&service, "", &TREE[..30]).assert_refused(422, "bad_file", "line 1, column");
    import(&service, "", "").assert_refused(422, "bad_file", "no game");
    import(&service, "?rows=9", TREE).assert_refused(400, "bad_request", "rows");
    import(&service, "?rule=go", TREE).assert_refused(400, "bad_request", "rule");
    import(&service, "", vec![b' '; (32 << 20) + 1]).assert_refused(413, "too_large", "33554432");
    assert_eq!(import(&service, "", "h8h9\n".repeat(20_000)).ok()["games"], 20_000);
}

#[test]
fn the_list_has_files_and_edited_boards_until_they_are_deleted() {
    let service = Service::start();
    let (blank, file) = (service.post("studies", json!({})).ok(), import(&service, "", TREE).ok());
    let listed = |query: &str| service.get(&format!("studies{query}")).ok()["studies"].clone();
    assert_eq!(column(&listed(""), "id"), [id(&file)]);
    edit(&service, &blank, json!([{"type": "play", "node": 0, "moves": "h8"}])).ok();
    assert_eq!(column(&listed(""), "id"), [id(&blank), id(&file)]);
    assert_eq!(column(&listed(&format!("?before={}", id(&blank))), "id"), [id(&file)]);
    let delete = || service.send(&format!("DELETE /api/studies/{}", id(&file)), &[], "").status;
    assert_eq!([delete(), delete(), show(&service, &file, "").status], [204, 404, 404]);
    assert_eq!(listed("")[0]["moves"], json!(["h8"]));
}

#[test]
fn real_files_open_and_a_huge_library_is_sent_a_line_at_a_time() {
    let (service, mut opened) = (Service::start(), 0);
    for path in
        both("gomoku/records").flat_map(entries).chain(both("hex/puzzles")).flat_map(entries)
    {
        if path.extension().is_some_and(|end| ["psq", "sgf", "lib"].iter().any(|e| end == *e)) {
            let study = import(&service, "", std::fs::read(&path).unwrap()).ok();
            let end = &study["line"].as_array().unwrap().last().unwrap()["node"];
            let view = show(&service, &study, &format!("?node={end}")).ok();
            assert!(view.to_string().len() < 64 << 10, "{}", path.display());
            opened += 1;
        }
    }
    assert!(opened >= if corpus("gomoku/records").is_some() { 46 } else { 6 }, "{opened}");
}

#[test]
fn a_hex_rectangle_is_opened_swapped_listed_and_exported() {
    let service = Service::start();
    for (query, file) in [("", "(;GM[11]SZ[9:7];B[i7])"), ("?game=hex&size=9&rows=7", "i7")] {
        let study = import(&service, query, file).ok();
        let position = &show(&service, &study, "?node=1").ok()["scene"]["position"];
        assert_eq!((&position["size"], &position["rows"]), (&json!(9), &json!(7)));
        assert!(show(&service, &study, "/export").ok().as_str().unwrap().contains("SZ[9:7]"));
    }
    assert_eq!(service.get("studies").ok()["studies"][0]["rows"], 7);
    let position = json!({"game": "hex", "size": 4, "rows": 6, "moves": "a6 swap-sides"});
    let scene = &service.post("studies", json!({"position": position})).ok()["scene"];
    assert_eq!((&scene["stones"][0]["point"], &scene["to_move"]), (&json!("a6"), &json!("white")));
    assert_eq!(scene["fault"], json!(null));
}

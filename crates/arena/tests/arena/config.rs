//! Reading configs, and refusing bad ones before any game.

use super::*;

#[test]
fn a_mistake_is_named_and_leaves_no_run_behind() {
    let (a, b) = (mock("a", ""), mock("b", ""));
    for (config, cause) in [
        (format!("{HEX}gmaes = 2\n{a}{b}"), "line 4: unknown field `gmaes`"),
        (format!("{HEX}version = 2\n{a}{b}"), "version is 2"),
        (format!("{HEX}games = 0\n{a}{b}"), "games must be 1 or more"),
        (format!("{HEX}games = 999999999999\n{a}{b}"), "at most 10000000"),
        (format!("{HEX}rule = 'renju'\n{a}{b}"), "rule is for gomoku only"),
        (format!("{HEX}clock.share = true\n{a}{b}"), "need a game_time"),
        (format!("{HEX}clock.move_time = '9999years'\n{a}{b}"), "move_time must be from 1ms"),
        (format!("{HEX}clock.nodes = 5\n{a}{b}"), "engine a: it lists no known command for nodes"),
        (format!("{HEX}sprt = {{ elo0 = 5, elo1 = nan }}\n{a}{b}"), "elo0 must be below elo1"),
        (format!("{HEX}{a}"), "name 2 to 200 engines"),
        (format!("{HEX}{a}{a}"), "another engine has this name"),
        (format!("{HEX}{a}{b}setup = ['fly']"), "engine b: it refused \"fly\""),
        (format!("{HEX}{a}{b}setup = [\"a\\nquit\"]"), "one line of text"),
        (format!("{HEX}{a}{b}folder = 'nowhere'"), "nowhere does not exist"),
        (format!("{HEX}{a}{b}files = ['${{net}}']"), "add --set net=VALUE"),
        (
            format!("{HEX}{a}[[engine]]\ncommand = 'no-such-engine'"),
            "engine 2: \"no-such-engine\" is not a program",
        ),
        (format!("{GOMOKU}{a}{b}options.unwelcome = 1"), "engine b: it refused: no such option"),
        (format!("{GOMOKU}{a}{b}greeting = 'Loaded'"), "its greeting \"Hello\" lacks \"Loaded\""),
        (format!("game = 'gomoku'\nopenings = 'config.toml'\n{a}{b}"), "config.toml: line 1:"),
    ] {
        let bench = Bench::new(&config);
        assert_has(bench.run(|_| {}).unwrap_err(), cause);
        assert!(!bench.path("run").exists(), "{cause}");
    }
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let config =
        format!("game = 'hex'\nsize = 5\ngames = 4\nopenings = 'list'\n{}", two_random_players());
    let savings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}\r\n{}", text.replace('\n', " \r\n\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let games = savings.map(|save| {
        let bench = Bench::new("");
        bench.write("config.toml", save(&config));
        bench.write("list", save("a2 # the first\nB1c3\n"));
        bench.run(|_| {}).unwrap();
        assert_eq!(bench.records()[2]["opening"], "b1 c3");
        bench.games()
    });
    assert!(games.iter().all(|each| *each == games[0]));
}

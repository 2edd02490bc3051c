//! From `INFO` to what the brain is asked.

use std::time::Duration;

use kifune_core::Limits;
use kifune_gomoku::Rule;
use kifune_protocols::gomocup::Resources;

use crate::{MEGABYTE, run};

fn limits(script: &str) -> Limits {
    run(&format!("START 15;{script};BEGIN")).last().query.limits
}

fn resources(script: &str) -> Resources {
    run(&format!("START 15;{script};BEGIN")).last().resources
}

/// Times in these tests are whole hours, which hides the moments that the session takes off them.
fn hours(time: Duration) -> u64 {
    time.as_secs().div_ceil(3_600)
}

#[test]
fn the_rule_is_a_bit_mask_with_rapfis_and_yixins_exceptions() {
    use Rule::*;
    let rule = |script: String| run(&script).last().position.rule();
    let codes = [0, 1, 2, 3, 4, 5, 6, 8, 9, 10, 11];
    let rules = [
        Freestyle, Standard, Freestyle, Standard, Renju, Freestyle, Freestyle, Caro6, Caro5, Caro6,
        Caro5,
    ];
    for (code, expected) in codes.into_iter().zip(rules) {
        assert_eq!(rule(format!("START 15;INFO rule {code};BEGIN")), expected);
        assert_eq!(rule(format!("INFO RULE {code};START 15;BEGIN")), expected);
    }
    assert_eq!(rule("yxshowinfo;INFO rule 2;START 15;BEGIN".to_owned()), Renju);
    assert_eq!(rule("INFO rule 2;START 15;YXNBEST 1".to_owned()), Renju);
}

#[test]
fn a_complaint_about_info_waits_for_the_next_move_request() {
    for info in ["rule 7", "rule 12", "rule -1", "timeout_turn soon", "strength 101", "max_node"] {
        let session = run(&format!("INFO rule 1;INFO {info};START 15;BEGIN"));
        let answers = session.answers();
        assert!(
            matches!(answers[..], ["OK", e, "0,0"] if e.starts_with("ERROR INFO")),
            "{answers:?}"
        );
        assert_eq!(session.last().position.rule(), Rule::Standard);
    }
}

#[test]
fn a_turn_time_of_zero_means_at_once() {
    assert_eq!(limits("INFO timeout_turn 0").move_time, Some(Duration::ZERO));
}

#[test]
fn with_no_limit_named_a_move_still_ends() {
    assert_eq!(limits("INFO timeout_match 0").move_time, Some(Duration::from_secs(5)));
}

#[test]
fn node_and_depth_limits_stand_alone() {
    let expected = Limits { nodes: Some(500), depth: Some(6), ..Limits::default() };
    assert_eq!(limits("INFO max_node 500;INFO max_depth 6"), expected);
}

#[test]
fn every_way_of_saying_unlimited_is_understood() {
    for script in [
        "INFO max_node -1;INFO timeout_match 0;INFO time_left 2147483647",
        "INFO max_node 0;INFO timeout_match 0;INFO time_left 0",
        "INFO timeout_turn 2000000;INFO timeout_match 100000000;INFO time_left 99990000;\
         INFO max_depth 225",
    ] {
        assert!(limits(script).is_unlimited(), "{script}");
    }
}

#[test]
fn the_clock_is_the_managers_when_it_gives_one() {
    let times = "INFO timeout_turn 3600000;INFO timeout_match 36000000;INFO time_increment 2000";
    let told = limits(&format!("{times};INFO time_left 7200000;START 15"));
    assert_eq!(told.move_time.map(hours), Some(1));
    assert_eq!(hours(told.clock.unwrap().remaining), 2);
    assert_eq!(told.clock.unwrap().increment, Duration::from_secs(2));
    let overdrawn = limits(&format!("{times};INFO time_left -20"));
    assert_eq!(overdrawn.clock.unwrap().remaining, Duration::ZERO);
}

#[test]
fn the_clock_is_kept_for_a_manager_that_gives_none() {
    let session =
        run("START 15;INFO timeout_match 36000000;INFO time_increment 3600000;BEGIN;TURN 7,7;\
         RESTART;BEGIN");
    let clocks = session.requests.iter().map(|r| hours(r.query.limits.clock.unwrap().remaining));
    assert_eq!(clocks.collect::<Vec<_>>(), [10, 11, 10]);
}

#[test]
fn the_hash_table_leaves_room_inside_max_memory() {
    let hash_bytes = |script| resources(script).hash_bytes;
    assert_eq!(hash_bytes(""), 350_000_000 - 43 * MEGABYTE);
    assert_eq!(hash_bytes("INFO max_memory 0"), 512 * MEGABYTE);
    assert_eq!(hash_bytes("INFO hash_size 819200"), 800 * MEGABYTE);
    assert_eq!(hash_bytes("INFO hash_size 999999999999999999999"), 1024 * MEGABYTE);
    assert_eq!(hash_bytes("INFO max_memory 1"), MEGABYTE);
    let tight = "INFO hash_size 819200;INFO max_memory 104857600";
    assert_eq!(hash_bytes(&format!("{tight};INFO thread_num 4")), 48 * MEGABYTE);
    let crowded = resources(&format!("{tight};INFO thread_num 64"));
    assert_eq!((crowded.threads, crowded.hash_bytes), (19, 3 * MEGABYTE));
}

#[test]
fn strength_and_seed_reach_the_brain() {
    let session = run("START 15;BEGIN;INFO STRENGTH 30;INFO seed 7;TURN 7,7;TURN 8,8");
    let seen: Vec<_> = session.requests.iter().map(|r| (r.query.strength, r.query.seed)).collect();
    assert_eq!(seen, [(100, 0), (30, 7), (30, 8)]);
    let named = run("START 15;INFO strength Club;BEGIN;INFO level novice;TURN 7,7");
    assert_eq!(Vec::from_iter(named.requests.iter().map(|r| r.query.strength)), [60, 20]);
}

#[test]
fn blocked_points_last_until_they_are_lifted() {
    let session =
        run("START 15;yxblock;0,0;1,0;done;START 15;BEGIN;yxblockundo;1,0;done;START 15;BEGIN;\
         yxblockreset;START 15;BEGIN");
    assert_eq!(session.answers(), ["OK", "OK", "2,0", "OK", "1,0", "OK", "0,0"]);
}

#[test]
fn only_yxhashclear_clears_the_hash() {
    let session = run("START 15;BEGIN;START 15;BEGIN;YXHASHCLEAR;TURN 7,7");
    assert_eq!(session.requests.iter().map(|r| r.clears).collect::<Vec<_>>(), [0, 0, 1]);
}

#[test]
fn a_hash_size_that_cannot_be_had_draws_one_error_and_the_old_size_stays() {
    let too_much = crate::UNOBTAINABLE_MEGABYTES * 1024;
    let session = run(&format!(
        "START 15;INFO hash_size 2048;BEGIN;INFO hash_size {too_much};TURN 7,7;TURN 8,8"
    ));
    assert_eq!(session.answers(), ["OK", "0,0", "ERROR no memory", "1,0", "2,0"]);
    assert_eq!(session.last().resources.hash_bytes, 2 << 20);
}

#[test]
fn a_negative_turn_time_is_no_limit() {
    let session = run("START 15;INFO timeout_turn -1;INFO max_node 5;BEGIN");
    assert_eq!(session.last().query.limits.move_time, None);
}

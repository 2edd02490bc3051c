//! What a game knows without replaying, against replaying it and trying every move.

use kifune_shogi::{
    Colour, Flaw, Game, Kind, Move, Outcome, Piece, Position, Repetition, Setup, Square, Style,
    bitboard, dlshogi, record,
};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::{game, mv, plain, position, random_game, random_positions, seeded, without_king};

fn mates(position: &Position, mv: Move) -> bool {
    let mut after = position.clone();
    after.play(mv).unwrap();
    after.is_check() && after.legal_moves().is_empty()
}

#[test]
fn a_mate_in_one_is_found_whenever_there_is_one() {
    let mut found = 0;
    for position in random_positions(21, 10_000) {
        let moves = position.legal_moves();
        let mate = position.mate_in_one();
        assert_eq!(mate.is_some(), moves.iter().any(|&mv| mates(&position, mv)), "{position}");
        if let Some(mate) = mate {
            assert!(mates(&position, mate), "{mate} in {position}");
            found += 1;
        }
        assert_eq!(position.is_mated(), moves.is_empty());
    }
    assert!(found > 150, "{found}");
    // From afar, by uncovering a check, and with the one defender pinned.
    for (sfen, mate) in [
        ("8k/7pp/9/9/9/9/9/9/R7K b - 1", "9i9a"),
        ("7lk/7p1/9/9/8B/9/9/9/K7L b - 1", "1e"),
        ("R6gk/7p1/8P/9/9/9/9/9/K8 b G 1", "G*1b"),
    ] {
        let found = position(sfen).mate_in_one().map(|mate| mate.to_string());
        assert!(found.is_some_and(|found| found.starts_with(mate)), "{sfen}");
    }
    assert_eq!(position("7nk/9/7G1/9/9/9/9/9/K8 b P 1").mate_in_one(), None);
    assert!(game("k8/2G6/1G7/9/9/9/9/9/8K w - 1").is_mated());
}

#[test]
fn a_game_judges_moves_and_checks_as_its_position_does() {
    let mut random = seeded(22);
    for (index, start) in random_positions(22, 40).into_iter().enumerate() {
        let start = if index % 5 == 0 { without_king(&start, start.turn()) } else { start };
        let mut game = random_game(&mut random, start, 120);
        loop {
            let position = game.position().clone();
            assert_eq!(game.is_check(), plain::is_in_check(position.setup(), position.turn()));
            assert_eq!(game.is_mated(), position.legal_moves().is_empty());
            assert_eq!(game.key(), Game::new(position.clone()).key());
            assert_eq!(Position::new(position.setup().clone()).unwrap(), position);
            if random.random_ratio(1, 30) {
                let mut legal = position.legal_moves();
                legal.sort();
                let passed = (0..=u16::MAX).map(Move).filter(|&mv| game.check_move(mv).is_ok());
                assert!(passed.eq(legal), "{position}");
            }
            let last = game.last_placement();
            assert_eq!(last, game.placements().next_back());
            let Some(undone) = game.undo() else { break };
            assert_eq!(last, Some((undone, undone.placed(game.position().setup()))));
        }
    }
}

#[test]
fn different_positions_have_different_keys() {
    let mut keyed = std::collections::HashMap::new();
    let hands = ["-", "P", "p", "Pp", "2P", "L"]
        .map(|hands| position(&format!("k8/9/9/9/9/9/9/9/K8 b {hands}")));
    for position in random_positions(23, 5000).into_iter().chain(hands) {
        let first = keyed.entry(Game::new(position.clone()).key()).or_insert(position.clone());
        assert!(first.repeats(&position), "{first} and {position}");
    }
}

/// `line` has every position of a game.
fn replayed_repetition(line: &[Position], times: usize) -> Option<Outcome> {
    let now = line.last()?;
    let first = (0..line.len()).rev().filter(|&at| line[at].repeats(now)).nth(times - 1)?;
    let always_checked = |side| line[first..].iter().all(|at| at.turn() != side || at.is_check());
    let victim = [now.turn(), !now.turn()].into_iter().find(|&side| always_checked(side));
    Some(victim.map_or(Outcome::Draw, Outcome::Win))
}

#[test]
fn repetitions_are_those_that_replaying_finds() {
    let (mut random, mut outcomes) = (seeded(24), Vec::new());
    let mut game = Game::new(Position::start());
    for _ in 0..30 {
        let mut line = vec![position("8k/9/7R1/9/9/9/9/9/K8 b P 1")];
        game.restart(line[0].clone());
        for _ in 0..300 {
            let legal = game.position().legal_moves();
            let routine = game.moves().rev().nth(3).filter(|mv| legal.contains(mv));
            let back =
                game.moves().rev().nth(1).map(|mv| Move(mv.0 >> 7 & 127 | (mv.0 & 127) << 7));
            let habit = routine.or(back.filter(|mv| legal.contains(mv)));
            match habit.filter(|_| random.random_ratio(7, 8)).or(legal.choose(&mut random).copied())
            {
                Some(mv) if random.random_ratio(9, 10) => {
                    game.play(mv).unwrap();
                    line.push(game.position().clone());
                }
                _ => line.truncate(line.len() - usize::from(game.undo().is_some())),
            }
            let count = line.iter().filter(|earlier| earlier.repeats(game.position())).count();
            assert_eq!(game.occurrences() as usize, count);
            for times in 2..=5 {
                assert_eq!(
                    game.repetition(times),
                    replayed_repetition(&line, times as usize),
                    "{game}"
                );
                outcomes.extend(game.repetition(times));
            }
        }
    }
    assert!(outcomes.contains(&Outcome::Draw) && outcomes.contains(&Outcome::Win(Colour::White)));
}

#[test]
fn the_same_board_with_a_better_hand_is_superior() {
    let sacrifice = "4k4/9/9/9/9/9/9/9/K8 b 4P 1 moves P*5b 5a5b 9i9h 5b4a 9h9i 4a5a";
    assert_eq!(game(sacrifice).repetition_state(), Repetition::Inferior);
    assert_eq!(game(&format!("{sacrifice} P*5b")).repetition_state(), Repetition::Superior);
    let checks = format!("4k4/9/9/9/9/9/9/9/K2R5 b - 1 moves{}", " 6i5i 5a6a 5i6i 6a5a".repeat(3));
    assert_eq!(game(&checks).repetition_state(), Repetition::Loss);
    assert_eq!(game(&format!("{checks} 6i5i")).repetition_state(), Repetition::Win);
}

#[test]
fn written_moves_and_positions_read_back() {
    let (mut random, read) =
        (seeded(25), |text: &str| record::games(text).next().unwrap().unwrap());
    for start in random_positions(25, 400) {
        assert_eq!(position(&start.to_string()), start);
        assert_eq!(start.flipped().flipped(), start);
        assert!(read(&start.to_csa()).start.repeats(&start));
        let game = Game::new(start.clone());
        let diagram = game.to_bod();
        assert!(read(&diagram).start.repeats(&start), "{diagram}");
        let names =
            Vec::from_iter(start.legal_moves().iter().map(|&mv| (game.ki2_move(mv).unwrap(), mv)));
        for &(name, mv) in &names {
            if name.contains(['左', '右', '直', '上', '寄', '引', '打'])
                || random.random_ratio(1, 30)
            {
                assert_eq!(
                    read(&format!("{diagram}\n{name}\n")).main_line().moves[0].mv,
                    mv,
                    "{name} in {start}"
                );
            }
            let piece = Piece::from_code(mv.placed(start.setup())).unwrap();
            assert_eq!(
                record::read_csa_move(&record::csa_move(mv.action().unwrap(), piece), &start),
                Ok(mv)
            );
        }
    }
    let silvers = game("4k4/9/9/9/9/9/3S1S3/9/3SS3K b - 1");
    for (usi, name) in [
        ("6i5h", "▲５八銀左上"),
        ("6g5h", "▲５八銀左引"),
        ("5i5h", "▲５八銀直"),
        ("4g5h", "▲５八銀右"),
    ] {
        assert_eq!(&*silvers.ki2_move(mv(usi)).unwrap(), name);
    }
    let traded = game("startpos moves 7g7f 3c3d 8h2b+");
    assert_eq!(&*traded.ki2_move(mv("3a2b")).unwrap(), "△同　銀");
    assert!(traded.to_bod().ends_with("先手の持駒：角\n後手番\n手数＝3　▲２二角成　まで"));
}

#[test]
fn sets_of_squares_are_those_of_the_plain_rules() {
    let set = |squares: &mut dyn Iterator<Item = Square>| {
        squares.fold(0, |all, at| all | bitboard::bit(at))
    };
    for position in random_positions(26, 200) {
        let (setup, occupied) = (position.setup(), position.occupied());
        for set in [occupied, bitboard::ALL ^ occupied, bitboard::ALL] {
            assert_eq!(u32::from(bitboard::count(set)), set.count_ones());
        }
        assert_eq!(bitboard::flipped(occupied), position.flipped().occupied());
        assert_eq!(
            bitboard::mirrored(occupied),
            set(&mut bitboard::squares(occupied).map(Square::mirrored))
        );
        for (colour, kind) in
            Colour::ALL.into_iter().flat_map(|side| Kind::ALL.map(|kind| (side, kind)))
        {
            let own = plain::pieces(setup, colour).filter(|&(_, on)| on == kind);
            let mut reached = own.flat_map(|(from, _)| plain::reach(setup, colour, kind, from));
            assert_eq!(position.attacks_by(Piece { colour, kind }), set(&mut reached));
        }
    }
}

#[test]
fn every_flaw_is_listed() {
    let setup: Setup = "PK2K4/P8/9/9/9/9/9/9/n8 b 3R 1".parse().unwrap();
    let flaws = Vec::from_iter(setup.flaws().iter().map(Flaw::to_string));
    let expected = [
        "white has no king",
        "there are 3 rooks, and a set has 2",
        "black has more than one king",
        "black has two pawns on file 9",
        "the black pawn on 9a could never move",
        "black holds 3 rooks, and a set has 2",
        "the white knight on 9i could never move",
    ];
    assert_eq!(flaws, expected);
    assert_eq!(Setup::start().flaws(), []);
}

#[test]
fn the_compact_labels_cover_every_legal_move() {
    let possible = dlshogi::possible_labels();
    assert_eq!(possible.len(), 1496);
    for position in random_positions(27, 300) {
        let label = |&mv: &Move| dlshogi::move_label(mv, position.turn()).unwrap();
        assert!(position.legal_moves().iter().all(|mv| possible.binary_search(&label(mv)).is_ok()));
    }
}

#[test]
fn a_picture_has_every_piece_and_keeps_its_colour_as_text() {
    let style = Style {
        scale: 2.0,
        last_move: Some(mv("7g7f")),
        highlights: true,
        bold: true,
        background: Some("\"><x"),
    };
    let svg = game("startpos moves 7g7f").position().to_svg(&style);
    assert_eq!((svg.matches('歩').count(), svg.matches("<rect").count()), (18, 3));
    assert!(svg.contains(r#"<text x="50" y="110" dy="6" font-weight="bold">歩"#));
    assert!(svg.contains(r#"width="520""#) && !svg.contains("<x"));
}

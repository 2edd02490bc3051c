use kifune_shogi::Colour::{Black, White};
use kifune_shogi::DeclarationRule::{Points24, Points27};
use kifune_shogi::{Game, Move, Outcome, Position, Setup};

use crate::{
    MATSURI, MOST_MOVES, assert_names, game, mv, plain, position, random_game, random_positions,
    seeded, without_king,
};

#[test]
fn perft_matches_the_published_values() {
    let published: [(&str, &[u64]); 3] = [
        ("startpos", &[1, 30, 900, 25_470, 719_731, 19_861_490]),
        (MATSURI, &[1, 207, 28_684, 4_809_015]),
        (MOST_MOVES, &[1, 593, 105_677, 53_393_368]),
    ];
    for (sfen, counts) in published {
        for (depth, &count) in (0..).zip(counts) {
            assert_eq!(position(sfen).perft(depth), count, "{sfen} at depth {depth}");
        }
    }
}

#[test]
fn moves_and_their_effects_match_the_plain_rules() {
    for (number, whole) in random_positions(1, 900).into_iter().enumerate() {
        let position = match number % 6 {
            0 => without_king(&whole, Black),
            1 => without_king(&whole, White),
            _ => whole,
        };
        let mut moves = position.legal_moves();
        moves.sort();
        assert_eq!(moves[..], plain::legal_moves(position.setup()), "{position}");
        assert_eq!(position.is_check(), plain::is_in_check(position.setup(), position.turn()));
        let mut game = Game::new(position.clone());
        for &mv in &moves {
            game.play(mv).unwrap();
            assert_eq!(
                *game.position(),
                Position::new(plain::after(position.setup(), mv)).unwrap()
            );
            assert_eq!((game.undo(), game.position()), (Some(mv), &position));
        }
        if number % 5 == 0 {
            let accepted = (0..=u16::MAX).map(Move).filter(|&mv| position.check_move(mv).is_ok());
            assert_eq!(accepted.collect::<Vec<_>>(), moves[..], "{position}");
        }
    }
}

#[test]
fn an_illegal_move_is_refused_with_its_reason() {
    let cases = [
        ("startpos", "7g7e", "pawn cannot reach"),
        ("startpos", "7g7f+", "cannot promote"),
        ("startpos", "3c3d", "no piece on 3c"),
        ("startpos", "2h2g", "2g is occupied"),
        ("startpos", "P*5e", "no pawn in hand"),
        ("startpos", "resign", "not a move"),
        ("4k4/9/9/9/9/9/4P4/9/4K4 b P 1", "P*5e", "already has a pawn"),
        ("4k4/9/9/9/9/9/9/9/4K4 b N 1", "N*1b", "never move again"),
        ("4k4/P8/9/9/9/9/9/9/4K4 b - 1", "9b9a", "never move again"),
        ("4k4/4r4/9/9/9/9/9/4G4/4K4 b - 1", "5h4h", "king in check"),
        ("7nk/9/7G1/9/9/9/9/9/4K4 b P 1", "P*1b", "may not give mate"),
        // The gold could take the pawn, but is pinned.
        ("R6gk/9/7G1/9/9/9/9/9/4K4 b P 1", "P*1b", "may not give mate"),
    ];
    for (sfen, usi, cause) in cases {
        assert_names(position(sfen).check_move(mv(usi)).unwrap_err(), cause);
        assert!(!position(sfen).legal_moves().contains(&mv(usi)), "{usi}");
    }
    assert!(position("7gk/9/7G1/9/9/9/9/9/4K4 b P 1").check_move(mv("P*1b")).is_ok());
}

#[test]
fn a_problem_with_one_king_can_be_played_to_mate() {
    assert!(game("4k4/9/4P4/9/9/9/9/9/9 b G 1 moves G*5b").position().is_mated());
    assert!(!game("4k4/9/4P4/9/9/9/9/9/9 b G 1 moves G*4b").position().is_mated());
}

#[test]
fn the_fourth_occurrence_draws_unless_it_was_all_checks() {
    let shuffle = " 2h3h 8b7b 3h2h 7b8b";
    let twice = game(&format!("startpos moves{}", shuffle.repeat(2)));
    assert_eq!((twice.repetition(3), twice.repetition(4)), (Some(Outcome::Draw), None));
    assert_eq!(
        game(&format!("startpos moves{}", shuffle.repeat(3))).repetition(4),
        Some(Outcome::Draw)
    );

    let (checks, quiet) = (" 2e1e 1a2a 1e2e 2a1a", " 2e3e 1a1b 3e2e 1b1a");
    let outcome =
        |moves: &str| game(&format!("8k/9/9/9/7R1/9/9/9/K8 b - 1 moves{moves}")).repetition(4);
    assert_eq!(outcome(&checks.repeat(3)), Some(Outcome::Win(White)));
    assert_eq!(outcome(&(checks.repeat(3) + " 2e1e")), Some(Outcome::Win(White)));
    assert_eq!(outcome(&[quiet, checks, checks].concat()), Some(Outcome::Draw));
}

#[test]
fn a_declaration_needs_the_king_ten_pieces_the_points_and_no_check() {
    // The ten pieces make 18 points.
    let black = |hand| format!("RB2K4/PPPPPPPP1/9/9/9/9/9/9/4k4 b {hand} 1");
    let white = |hand| format!("4K4/9/9/9/9/9/9/1pppppppp/4k2br w {hand} 1");
    let (win, draw) = (Some(Outcome::Win(Black)), Some(Outcome::Draw));
    let cases = [
        (black("5P"), None, None),
        (black("6P"), None, draw),
        (black("R4P"), None, draw),
        (black("RB"), win, draw),
        (black("RB2P"), win, draw),
        (black("RB3P"), win, win),
        (white("8p"), None, draw),
        (white("9p"), Some(Outcome::Win(White)), draw),
        ("RB2K4/PPPPPPP2/9/9/9/9/9/9/4k4 b RB9P 1".into(), None, None),
        ("RB7/PPPPPPPP1/9/4K4/9/9/9/9/4k4 b RB9P 1".into(), None, None),
        ("RB2Kg3/PPPPPPPP1/9/9/9/9/9/9/4k4 b RB9P 1".into(), None, None),
    ];
    for (sfen, by_27, by_24) in cases {
        let found = [Points27, Points24].map(|rule| position(&sfen).declaration(rule));
        assert_eq!(found, [by_27, by_24], "{sfen}");
    }
}

#[test]
fn handicaps_remove_whites_pieces() {
    let sfen = |name| Position::new(Setup::handicap(name).unwrap()).unwrap().to_string();
    assert_eq!(sfen("平手"), "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1");
    assert_eq!(sfen("lance"), "lnsgkgsn1/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1");
    assert_eq!(sfen("五枚落"), "2sgkgsn1/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1");
    assert_eq!(Setup::handicap("その他"), None);
}

#[test]
fn notation_survives_a_round_trip() {
    for original in random_positions(2, 500) {
        assert_eq!(position(&original.to_string()), original);
    }
    let original = random_game(&mut seeded(2), position(MATSURI), 50);
    let copy = game(&format!("position {original}"));
    assert_eq!((copy.start(), copy.position()), (position(MATSURI), original.position()));
    for code in (0..=u16::MAX).map(Move) {
        let is_meaningful = code.action().is_some() || code.is_placeholder();
        assert_eq!(code.to_string().parse().ok(), is_meaningful.then_some(code));
        assert_eq!(code.to_apery().and_then(Move::from_apery), is_meaningful.then_some(code));
        assert!(Move::from_apery(code.0).is_none_or(|read| read.to_apery() == Some(code.0)));
    }
}

#[test]
fn the_two_move_codes_differ_in_drops_and_promotions() {
    let known = [
        ("7g7f", 0x1e3b, 0x1e3b),
        ("8h2b+", 0x630a, 0xa30a),
        ("P*5e", 0x28a8, 0x40a8),
        ("G*5e", 0x2ba8, 0x43a8),
    ];
    for (usi, apery, psv) in known {
        assert_eq!((mv(usi).to_apery(), mv(usi).0), (Some(apery), psv));
    }
}

#[test]
fn a_bad_sfen_is_refused_with_its_cause() {
    let cases = [
        ("", "has 0 parts"),
        ("4k4/9/9 b - 1", "3 ranks"),
        ("4k5/9/9/9/9/9/9/9/4K4 b - 1", "rank 1 does not have 9"),
        ("4k4/8/9/9/9/9/9/9/4K4 b - 1", "rank 2 does not have 9"),
        ("4k4/9/4+G4/9/9/9/9/9/4K4 b - 1", "rank 3 has '+'"),
        ("4k4/9/9/9/9/9/9/9/4K4 x - 1", "side to move"),
        ("4k4/9/9/9/9/9/9/9/4K4 b PK 1", "from character 2"),
        ("4k4/9/9/9/9/9/9/9/4K4 b P2 1", "from character 2"),
        ("4k4/9/9/9/9/9/9/9/4K4 b 19P 1", "19 pawns"),
        ("4k4/9/9/9/9/9/9/9/4K4 b 255P255P1P255p 1", "pawns"),
        ("4k4/9/9/9/9/9/9/9/4K4 b - -1", "move number"),
        ("4k4/9/9/9/9/9/9/9/3KK4 b - 1", "more than one king"),
        ("4k4/9/9/9/9/9/9/n8/4K4 b - 1", "white knight on 9h"),
        ("4k4/9/p8/9/9/9/9/p8/4K4 b - 1", "white has two pawns on file 9"),
        ("4k4/8P/9/9/9/9/9/9/4K3P b - 1", "black has two pawns on file 1"),
        ("4k4/4G4/9/9/9/9/9/9/4K4 b - 1", "white is in check"),
        ("startpos moves 7g7f 7g7f", "move 2: 7g7f is illegal"),
        ("startpos moves 7g7", "move 1: \"7g7\" is not a USI move"),
    ];
    for (text, cause) in cases {
        assert_names(text.parse::<Game>().unwrap_err(), cause);
    }
}

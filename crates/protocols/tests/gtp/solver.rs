use crate::{last, talk};

#[test]
fn hexguis_solve_button_gets_the_winner_for_either_mover() {
    let opened = "boardsize 4;play b a1;param_dfpn use_guifx 1";
    for (colour, winner) in [("", "= white"), ("white", "= white"), ("black", "= black")] {
        assert_eq!(last(&format!("{opened};dfpn-solve-state {colour}")), winner);
    }
    let report = last("boardsize 3;play b a1;dfpn-solve-state;kifune-solution");
    assert!(report.starts_with("= winner white\nmove b2\nnodes "), "{report}");
    assert_eq!(last("boardsize 2;play b a1;play b a2;dfpn-solve-state white"), "= black");
}

#[test]
fn a_time_limit_or_an_interrupt_leaves_it_unknown() {
    assert_eq!(last("param_dfpn timelimit 0.001;dfpn-solve-state"), "= unknown");
    assert_eq!(talk("param_dfpn timelimit 0\ndfpn-solve-state\n# interrupt\n")[1], "= unknown");
}

#[test]
fn proofs_are_kept_until_they_are_cleared() {
    let solved = "boardsize 6;play b f1;dfpn-solve-state";
    let again = |between| last(&format!("{solved};{between};dfpn-solve-state;kifune-solution"));
    assert!(again("name").contains("\nnodes 0\n"));
    assert!(!again("dfpn-clear-tt").contains("\nnodes 0\n"));
}

#[test]
fn knowledge_comes_in_the_forms_that_hexgui_draws() {
    let marks = last("boardsize 7;play b d2;vc-build white");
    assert!(marks.contains(" d1 fcb e1 fcb ") && marks.contains(" iv["), "{marks}");
    assert_eq!(last("boardsize 3;play b b2;kifune-must-play"), "=");
    assert_eq!(
        last("boardsize 3;play b a1;play w b1;play b a2;play w b2;kifune-must-play w"),
        "= a3"
    );
    assert_eq!(last("kifune-must-play").split(' ').count(), 1 + 121);
}

use std::collections::HashMap;
use std::fs;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;

use kifune_shogi::files::{self, Error, Options, Report, Selection};
use kifune_shogi::{Colour, Kind, Layout, Outcome, Packing};
use tempfile::TempDir;

use crate::records::{CSA, KIF};
use crate::{assert_names, plain, position, random_rows};

pub struct Folder(TempDir);

pub fn go_on(_: u64, _: u64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> [PathBuf; 1] {
        fs::write(self.path(name), bytes).unwrap();
        [self.path(name)]
    }

    pub fn get(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    fn convert_with(
        &self,
        from: &[PathBuf],
        to: &str,
        selection: Selection,
        options: &Options,
    ) -> Result<Report, Error> {
        files::convert(from, &self.path(to), None, selection, options, &mut go_on)
    }

    pub fn convert(&self, from: &[PathBuf], to: &str) -> Result<Vec<u8>, Error> {
        let options = Options { overwrite: true, ..Options::default() };
        self.convert_with(from, to, Selection::default(), &options).map(|_| self.get(to))
    }
}

pub fn check(paths: &[PathBuf]) -> Report {
    files::check(paths, &Options::default(), &mut go_on).unwrap()
}

/// The least memory, so that even a small file is spread over many buckets and blocks.
pub fn cramped(threads: usize) -> Options {
    Options { memory: 0, threads: NonZero::new(threads), overwrite: true, ..Options::default() }
}

#[test]
fn a_game_becomes_rows_that_are_seen_by_the_side_to_move() {
    let folder = Folder::new();
    let input = folder.put("games.csa", CSA);
    let psv = folder.convert(&input, "out.psv").unwrap();
    let rows: Vec<_> = psv.chunks(40).map(|row| Layout::Psv.read(row).unwrap().1).collect();
    let seen: Vec<_> = rows.iter().map(|row| (row.best.to_string(), row.eval, row.ply)).collect();
    // The later positions have no eval, and 0 would call them level.
    assert_eq!(seen, [("3c3d".into(), 30, 1), ("7g7f".into(), 32_767, 2)]);
    assert!(rows.iter().all(|row| row.outcome == Outcome::Win(Colour::White)));
    assert_eq!(psv.chunks(40).map(|row| row[38] as i8).collect::<Vec<_>>(), [1, -1]);

    // One hcpe3 game holds the same samples, with the moves between them only replayed.
    for require_eval in [false, true] {
        let selection =
            Selection { require_eval, unfinished_as_draw: true, ..Selection::default() };
        let counts = folder.convert_with(&input, "a.psv", selection, &cramped(1)).unwrap().counts;
        assert_eq!((counts.records, counts.unfinished, counts.without_eval), (2, 1, 4));
        assert_eq!(counts.positions, if require_eval { 2 } else { 6 });
        folder.convert_with(&input, "a.hcpe3", selection, &cramped(1)).unwrap();
        assert_eq!(
            folder.convert(&[folder.path("a.hcpe3")], "b.psv").unwrap(),
            folder.get("a.psv")
        );
    }
}

/// The numbers of the moves that give no row when the game comes by way of hcpe3.
fn left_out_of_hcpe3(start: &str, moves: &str) -> Vec<u16> {
    let folder = Folder::new();
    let input = folder.put("a.csa", format!("{start},+,{moves},%TORYO\n").replace(',', "\n"));
    let all = Selection { require_eval: false, ..Selection::default() };
    let game = folder.convert_with(&input, "a.hcpe3", all, &cramped(1)).unwrap().counts;
    let input = [folder.path("a.hcpe3")];
    let keeping = Selection { keep_repetitions: true, ..all };
    let kept = folder.convert_with(&input, "a.psv", keeping, &cramped(1)).unwrap().counts;
    assert_eq!((kept.positions, kept.repetitions), (game.positions, 0));
    let counts = folder.convert_with(&input, "a.psv", all, &cramped(1)).unwrap().counts;
    let rows = folder.get("a.psv");
    let plies = Vec::from_iter(rows.chunks(40).map(|row| Layout::Psv.read(row).unwrap().1.ply));
    let missing = Vec::from_iter((1..=game.positions as u16).filter(|ply| !plies.contains(ply)));
    assert_eq!(counts.repetitions, missing.len() as u64);
    missing
}

#[test]
fn hcpe3_gives_no_row_for_a_move_into_a_repeated_superior_or_inferior_position() {
    assert_eq!(left_out_of_hcpe3("PI", "+2838HI,-8272HI,+3828HI,-7282HI,+2838HI,-3334FU"), [4, 5]);
    // Black gives up a pawn, and the board is as it was. So it is again after Black's next move.
    let sacrifice = "+0052FU,-5152OU,+9998OU,-5241OU,+9899OU,-4151OU,+0052FU,-5142OU";
    assert_eq!(left_out_of_hcpe3("P-51OU,P+99OU00FU00FU", sacrifice), [6, 7]);
    // Perpetual check is decided by the rules, once the checks go back far enough to show it.
    let checks = "+2515HI,-1121OU,+1525HI,-2111OU,+2515HI,-1121OU";
    assert_eq!(left_out_of_hcpe3("P-11OU,P+99OU25HI", checks), [0; 0]);
}

#[test]
fn the_three_formats_convert_both_ways() {
    let folder = Folder::new();
    let rows = |layout| random_rows(7, 5000, layout).concat();
    let (hcpe, psv) = (rows(Layout::Hcpe), rows(Layout::Psv));
    let hcpe3 = folder.convert(&folder.put("a.hcpe", &hcpe), "a.hcpe3").unwrap();
    let forms = [("hcpe", hcpe), ("psv", psv), ("hcpe3", hcpe3)];
    for (from, input) in &forms {
        for (to, expected) in &forms {
            let found =
                folder.convert(&folder.put(&format!("in.{from}"), input), &format!("out.{to}"));
            assert!(found.unwrap() == *expected, "from {from} to {to}");
        }
    }
}

#[test]
fn check_names_each_bad_record() {
    let folder = Folder::new();
    let mut rows = random_rows(8, 5000, Layout::Hcpe);
    let hcpe3 = folder.convert(&folder.put("a.hcpe", rows[..3].concat()), "b.hcpe3").unwrap();
    (rows[3][36], rows[4500][1]) = (7, 0xff);
    rows[4999].pop();
    folder.put("a.hcpe", rows.concat());
    folder.put("b.hcpe3", [&hcpe3[..80], &[3], &hcpe3[81..137]].concat());
    folder.put("c.kif", [KIF, "先手：あ\n1 ７五歩(77)\n"].concat());
    folder.put("._c.kif", "hidden");
    folder.put("notes.txt", "of no known format");
    let report = check(&[folder.path("")]);
    let causes = [
        "a.hcpe: record 3, at byte 114: the result is 7",
        "a.hcpe: record 4500, at byte 171000: the white king is on square 127",
        "a.hcpe: record 4999, at byte 189962: the file ends after 37 of",
        "b.hcpe3: record 1, at byte 46: the result is 3",
        "b.hcpe3: record 2, at byte 92: the file ends inside",
        "c.kif: record 1, line 18: move 1",
    ];
    assert_eq!((report.counts.files, report.counts.records, report.counts.bad), (3, 5005, 6));
    assert_eq!(report.problems.len(), causes.len());
    report.problems.iter().zip(causes).for_each(|(problem, cause)| assert_names(problem, cause));

    let options = Options { max_problems: 2, ..Options::default() };
    let short = files::check(&[folder.path("")], &options, &mut go_on).unwrap();
    assert_eq!((short.counts, &short.problems[..]), (report.counts, &report.problems[..2]));
}

#[test]
fn an_output_is_whole_or_absent() {
    let folder = Folder::new();
    let rows = random_rows(9, 100, Layout::Psv).concat();
    let (good, cut) = (folder.put("good.psv", &rows), folder.put("cut.psv", &rows[..3990]));
    let [output] = folder.put("out.psv", "precious");
    let stop = &mut |_, _| ControlFlow::Break(());
    let failures = [
        (folder.convert(&cut, "out.psv").unwrap_err(), "record 99"),
        (files::shuffle(&cut, &output, 1, &cramped(1), &mut go_on).unwrap_err(), "record 99"),
        (files::dedup(&cut, &output, &cramped(1), &mut go_on).unwrap_err(), "record 99"),
        (files::dedup(&good, &output, &cramped(1), stop).unwrap_err(), "stopped"),
        (files::dedup(&good, &output, &Options::default(), stop).unwrap_err(), "already exists"),
        (files::dedup(&good, &folder.path("a.hcpe"), &cramped(1), stop).unwrap_err(), "needs hcpe"),
        (folder.convert(&good, "out.kif").unwrap_err(), "must be hcpe, psv or hcpe3"),
        (folder.convert(&[folder.path("absent.psv")], "out.psv").unwrap_err(), "absent.psv"),
    ];
    for (error, cause) in failures {
        assert_names(error, cause);
    }
    assert_eq!((folder.get("out.psv"), folder.count()), (b"precious".to_vec(), 3));

    let options = Options { skip_bad: true, ..cramped(1) };
    let report = folder.convert_with(&cut, "cut.psv", Selection::default(), &options).unwrap();
    assert_eq!((report.counts.bad, &folder.get("cut.psv")[..]), (1, &rows[..3960]));
}

#[test]
fn a_shuffle_is_a_repeatable_and_even_permutation() {
    let folder = Folder::new();
    let mut rows = vec![random_rows(10, 1, Layout::Psv).remove(0); 20_000];
    (0u16..).zip(&mut rows).for_each(|(at, row)| row[36..38].copy_from_slice(&at.to_le_bytes()));
    let [[first], [second]] = [("a.psv", &rows[..7000]), ("b.psv", &rows[7000..])]
        .map(|(name, rows)| folder.put(name, rows.concat()));
    let order = |seed, threads| {
        let (inputs, output) = ([first.clone(), second.clone()], folder.path("out.psv"));
        files::shuffle(&inputs, &output, seed, &cramped(threads), &mut go_on).unwrap();
        let number = |row: &[u8]| usize::from(u16::from_le_bytes([row[36], row[37]]));
        let bytes = folder.get("out.psv");
        assert!(bytes.chunks(40).all(|row| row == rows[number(row)]));
        bytes.chunks(40).map(number).collect::<Vec<_>>()
    };
    let mut found = order(1, 1);
    assert!(found == order(1, 3) && found != order(2, 1));
    let mut tenths = [[0; 10]; 10];
    found.iter().enumerate().for_each(|(to, from)| tenths[from / 2000][to / 2000] += 1);
    assert!(tenths.as_flattened().iter().all(|count| (140..260).contains(count)), "{tenths:?}");
    assert!((9800..10_200).contains(&found.windows(2).filter(|pair| pair[0] < pair[1]).count()));
    found.sort();
    assert!(found.into_iter().eq(0..20_000));
}

#[test]
fn dedup_keeps_the_first_record_of_each_position_however_it_was_packed() {
    let folder = Folder::new();
    let mut backwards = Kind::IN_HAND;
    backwards.reverse();
    let mut rows = random_rows(11, 6000, Layout::Hcpe);
    let unpacked = |row: &[u8]| Layout::Hcpe.read(row).unwrap().0;
    let repacked = |row: &Vec<u8>| {
        [&plain::pack(Packing::Hcp, unpacked(row).setup(), backwards), &row[32..]].concat()
    };
    let copies: Vec<_> = rows.iter().step_by(3).map(repacked).collect();
    rows.splice(3000..3000, copies);
    let common = [&Packing::Hcp.pack(&position("startpos")).unwrap()[..], &[0; 6]].concat();
    rows.extend(vec![common; 5000]);

    let mut firsts = HashMap::new();
    let is_first = |(at, row): &(usize, &Vec<u8>)| {
        *firsts.entry(unpacked(row).to_string()).or_insert(*at) == *at
    };
    let expected: Vec<u8> =
        rows.iter().enumerate().filter(is_first).flat_map(|(_, row)| row.clone()).collect();
    let [first] = folder.put("a.hcpe", [&rows[..5000].concat()[..], &[0; 38], &[0; 5]].concat());
    let [second] = folder.put("b.hcpe", rows[5000..].concat());
    let options = Options { skip_bad: true, ..cramped(3) };
    let report =
        files::dedup(&[first, second], &folder.path("out.hcpe"), &options, &mut go_on).unwrap();
    assert!(folder.get("out.hcpe") == expected);
    assert_eq!(
        (report.counts.bad, report.counts.duplicates),
        (2, (rows.len() - firsts.len()) as u64)
    );
}

use kifune_shogi::{Annotation, Colour, Kind, Layout, Outcome, Packing, Position};

use crate::{assert_names, game, mv, plain, position, random_positions, without_king};

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn the_start_packs_to_the_known_bytes() {
    let packed = |packing: Packing| hex(&packing.pack(&Position::start()).unwrap());
    assert_eq!(
        packed(Packing::Hcp),
        "58a449210cd757217e8e4d212caf427814c2ab109e4d212cd75f213e8e49210c"
    );
    assert_eq!(
        packed(Packing::Psfen),
        "58a451220ceb67227e9653221caf447824c22b119e53221ceb6f223e9651220c"
    );
}

#[test]
fn packing_matches_the_plain_twin_and_unpacks_in_any_hand_order() {
    let extremes = [
        "4k4/9/9/9/9/9/9/9/4K4 b - 1",
        "k8/9/9/9/9/9/9/9/8K w 2r2b4g4s4n4l18p 1",
        "8K/9/8k/9/9/9/9/9/9 b 2R2B4G4S4N4L18P 1",
    ];
    let mut backwards = Kind::IN_HAND;
    backwards.reverse();
    for original in random_positions(3, 2000).into_iter().chain(extremes.map(position)) {
        for packing in [Packing::Hcp, Packing::Psfen] {
            let packed = packing.pack(&original).unwrap();
            assert_eq!(packed, plain::pack(packing, original.setup(), Kind::IN_HAND), "{original}");
            for bytes in [packed, plain::pack(packing, original.setup(), backwards)] {
                let mut read = packing.unpack(&bytes).unwrap();
                read.set_ply(original.ply());
                assert_eq!(read, original);
            }
        }
    }
}

#[test]
fn what_cannot_be_packed_or_unpacked_is_refused() {
    let mut crowded = [0xff; 32];
    crowded[..2].copy_from_slice(&[0x58, 0xa4]);
    for packing in [Packing::Hcp, Packing::Psfen] {
        assert_names(packing.unpack(&[0; 32]).unwrap_err(), "both kings");
        assert_names(packing.unpack(&[0xff; 32]).unwrap_err(), "square 127");
        assert_names(packing.unpack(&crowded).unwrap_err(), "more than 256 bits");
        let problem = without_king(&Position::start(), Colour::Black);
        assert_names(packing.pack(&problem).unwrap_err(), "black has no king");
    }
}

#[test]
fn a_record_holds_its_own_move_code_and_view_of_the_result() {
    let played = game("startpos moves 7g7f 3c3d 2g2f");
    let outcome = Outcome::Win(Colour::Black);
    let annotation = Annotation { best: mv("2b8h+"), eval: -2, outcome, ply: 4 };
    let row = |layout: Layout| layout.write(played.position(), &annotation).unwrap();
    assert_eq!(hex(&row(Layout::Hcpe)[32..]), "feff46450100");
    assert_eq!(hex(&row(Layout::Psv)[32..]), "feff46850400ff00");
    assert_eq!(
        Layout::Psv.read(&row(Layout::Psv)).unwrap(),
        (played.position().clone(), annotation)
    );
    assert_eq!(
        Layout::Hcpe.read(&row(Layout::Hcpe)).unwrap().1,
        Annotation { ply: 1, ..annotation }
    );

    let with = |layout: Layout, at: usize, byte: u8| {
        let mut bytes = row(layout);
        bytes[at] = byte;
        layout.read(&bytes).unwrap_err()
    };
    assert_names(with(Layout::Hcpe, 35, 0x85), "would be in the move code of psv");
    assert_names(with(Layout::Psv, 35, 0x45), "would be in the move code of hcpe");
    assert_names(with(Layout::Hcpe, 34, 0x47), "is illegal");
    assert_names(with(Layout::Hcpe, 36, 3), "the result is 3");
    assert_names(with(Layout::Psv, 38, 2), "the result is 2");
    assert_names(Layout::Psv.read(&row(Layout::Hcpe)).unwrap_err(), "40 bytes, not 38");
    assert_names(Layout::Hcpe.write(&Position::start(), &annotation).unwrap_err(), "illegal");
}

//! The hash of a position.

use kifune_core::Colour;

use crate::{Action, Setup};

/// Output number `seed` of SplitMix64.
#[inline]
const fn mix(seed: u64) -> u64 {
    let bits = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// By square and piece code. An empty square has 0.
static PIECES: [[u64; 32]; 81] = {
    let (mut keys, mut index) = ([[0; 32]; 81], 0);
    while index < 81 * 32 {
        if index % 32 != 0 {
            keys[index / 32][index % 32] = mix(1 << 63 | index as u64);
        }
        index += 1;
    }
    keys
};
const WHITE_TO_MOVE: u64 = mix(1 << 62);

#[inline]
pub fn board_key(setup: &Setup) -> u64 {
    let turn = if setup.turn == Colour::White { WHITE_TO_MOVE } else { 0 };
    PIECES
        .iter()
        .zip(setup.codes)
        .fold(turn, |key, (keys, code)| key ^ keys[usize::from(code % 32)])
}

/// What a move does to the board's key, from the codes of its piece afterwards and of its capture.
#[inline]
pub fn change(action: Action, placed: u8, taken: u8) -> u64 {
    let key = |square: crate::Square, code: u8| PIECES[square.index()][usize::from(code % 32)];
    let lifted = match action {
        Action::Board { from, promotes, .. } => key(from, placed - 8 * u8::from(promotes)),
        Action::Drop { .. } => 0,
    };
    WHITE_TO_MOVE ^ lifted ^ key(action.to(), placed) ^ key(action.to(), taken)
}

#[inline]
pub fn hands_key(setup: &Setup) -> u64 {
    let [black, white] = Colour::ALL.map(|colour| u64::from_le_bytes(setup.hands[colour]));
    mix(black) ^ mix(!white)
}

//! Reply times, and their comparison on positions that both sides met.

use serde::Serialize;

use crate::digest::{mix, mix_text};
use crate::record::Record;
use crate::statistics::quantile;

/// Twelve bytes, since a large report holds ten million of them.
#[derive(Clone, Copy)]
struct Reply {
    position: [u32; 2],
    micros: u32,
}

impl Reply {
    fn key(&self) -> u64 {
        u64::from(self.position[0]) << 32 | u64::from(self.position[1])
    }
}

/// By side.
#[derive(Default)]
pub struct Replies([Vec<Reply>; 2]);

#[derive(Clone, Debug, Serialize)]
pub struct Times {
    pub replies: usize,
    pub seconds: f64,
    pub p5_ms: Option<f64>,
    pub p50_ms: Option<f64>,
    pub p95_ms: Option<f64>,
}

/// Mean times over all replies also reflect which positions each side got into. These do not.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SharedPositions {
    pub count: usize,
    /// Each position weighs the same, however often it came up.
    pub mean_ms: Option<[f64; 2]>,
    /// Of the first player's time to the second's.
    pub median_ratio: Option<f64>,
}

impl Replies {
    pub fn add(&mut self, record: &Record) {
        // A sum over the stones, so that transpositions meet. Swaps and passes count as stones.
        let (mut key, mut last_turn) = (0u64, None);
        for ply in record.plies() {
            if let Some(turn) =
                ply.turn.filter(|&turn| last_turn.is_none_or(|last| !std::ptr::eq(last, turn)))
            {
                let (position, micros) = ([(key >> 32) as u32, key as u32], turn.2.try_into());
                let reply = Reply { position, micros: micros.unwrap_or(u32::MAX) };
                self.0[record.fixture.side(turn.0)].push(reply);
                last_turn = Some(turn);
            }
            // The stone before a swap of pieces is no longer the one that was played.
            let earlier = if ply.text == "swap-pieces" { mix(key, 0) } else { key };
            key = earlier.wrapping_add(mix_text(ply.colour as u64, ply.text));
        }
    }

    pub fn times(&self, side: usize) -> Times {
        let mut micros: Vec<u32> = self.0[side].iter().map(|reply| reply.micros).collect();
        let seconds = micros.iter().map(|&time| u64::from(time)).sum::<u64>() as f64 / 1e6;
        let [p5_ms, p50_ms, p95_ms] = [5, 50, 95]
            .map(|percent| quantile(&mut micros, percent).map(|time| f64::from(time) / 1e3));
        Times { replies: micros.len(), seconds, p5_ms, p50_ms, p95_ms }
    }

    pub fn shared_positions(&mut self) -> SharedPositions {
        self.0.iter_mut().for_each(|replies| replies.sort_unstable_by_key(Reply::key));
        let [first, mut second] = self.0.each_ref().map(|replies| mean_times(replies).peekable());
        let (mut sums, mut ratios) = ([0.0; 2], Vec::new());
        for (key, ours) in first {
            while second.next_if(|theirs| theirs.0 < key).is_some() {}
            if let Some((_, theirs)) = second.next_if(|theirs| theirs.0 == key) {
                sums = [sums[0] + ours, sums[1] + theirs];
                // Positive floats are ordered as their bits are.
                ratios.push((ours.max(1.0) / theirs.max(1.0)).to_bits());
            }
        }
        let count = ratios.len();
        SharedPositions {
            count,
            mean_ms: (count > 0).then(|| sums.map(|micros| micros / count as f64 / 1e3)),
            median_ratio: quantile(&mut ratios, 50).map(f64::from_bits),
        }
    }
}

fn mean_times(sorted: &[Reply]) -> impl Iterator<Item = (u64, f64)> {
    sorted.chunk_by(|a, b| a.position == b.position).map(|same| {
        let total: f64 = same.iter().map(|reply| f64::from(reply.micros)).sum();
        (same[0].key(), total / same.len() as f64)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn game(number: usize, opening: &str, turns: Value) -> Record {
        let player = json!({"name": "", "about": null, "sha256": ""});
        serde_json::from_value(json!({
            "serial": 1, "fixture": {"match": 0, "game": number, "attempt": 0}, "seed": 0,
            "players": [player, player], "opening": opening, "turns": turns, "black": 0,
            "ending": "resignation", "winner": 0, "void": false, "detail": "",
            "counters": [{}, {}], "finished": "",
        }))
        .unwrap()
    }

    #[test]
    fn only_positions_that_both_sides_met_are_compared() {
        let mut replies = Replies::default();
        // The second player answers a1 b2 c3 twice, and the first once, by transposition.
        replies.add(&game(0, "a1 b2 c3", json!([[1, "d4", 1000], [0, "e5", 70_000]])));
        replies.add(&game(2, "a1 b2 c3", json!([[1, "d5", 3000]])));
        replies.add(&game(1, "c3 b2 a1", json!([[1, "f6", 8000], [0, "e5", 90_000]])));
        // The same points in other colours are another position.
        replies.add(&game(3, "b2 a1 c3", json!([[1, "f6", 50_000]])));
        let shared = replies.shared_positions();
        assert_eq!(
            (shared.count, shared.mean_ms, shared.median_ratio),
            (1, Some([8.0, 2.0]), Some(4.0))
        );
        let times = replies.times(0);
        assert_eq!((times.replies, times.p50_ms, times.seconds), (3, Some(50.0), 0.128));
    }
}

//! The closer look at each sample's likeliest moves, and its gradients.

use fearless_simd::{Level, Simd, dispatch};
use kifune_gomoku_engine::network::neighbours::MOST_MOVES;

use super::softmax::softmax;
use super::wide::Wide;
use super::{Pair, ZERO};

/// One number for each move, and a last one for all other moves together.
pub type ByMove = [f32; MOST_MOVES + 1];

/// Laid out as in [`Likeliest`](crate::gomoku::reranking::Likeliest).
pub struct Moves<'a> {
    /// What `rows` number.
    pub table: &'a [Pair],
    /// By sample: what each move's sum starts from, and what it is multiplied by.
    pub queries: &'a [[Pair; 2]],
    pub logits: &'a [ByMove],
    pub rows: &'a [i32],
    pub starts: &'a [i32],
}

#[derive(Default)]
pub struct Look {
    pub logits: Vec<ByMove>,
    /// By sample: the mean of the moves' sums by their shares, and the maximum.
    pub summaries: Vec<[Pair; 2]>,
    /// The rectified sum of each move, with no padding.
    pub sums: Vec<Pair>,
    /// The share of each of those.
    pub shares: Vec<f32>,
}

/// What [`Moves::look`] gave out, and the gradients by it.
pub struct Looked<'a> {
    pub summaries: &'a [[Pair; 2]],
    pub sums: &'a [Pair],
    pub shares: &'a [f32],
    pub of_logits: &'a [ByMove],
    pub of_summaries: &'a [[Pair; 2]],
}

impl Moves<'_> {
    pub fn look(&self) -> Look {
        let mut look = Look { logits: self.logits.to_vec(), ..Look::default() };
        look.sums.reserve(self.starts.len());
        dispatch!(Level::new(), simd => {
            for (sample, [start, query]) in self.queries.iter().enumerate() {
                let (first, logits) = (look.sums.len(), &mut look.logits[sample]);
                for (rows, logit) in self.of(sample).zip(logits.iter_mut()) {
                    let mut sum = Wide::load(simd, start);
                    for &row in rows {
                        sum = sum + Wide::load(simd, &self.table[row as usize]);
                    }
                    let sum = sum.max(Wide::splat(simd, 0.0));
                    *logit += (sum * Wide::load(simd, query)).total();
                    look.sums.push(sum.pair());
                }
                look.shares.extend(&logits[..look.sums.len() - first]);
                softmax(&mut look.shares[first..]);
                look.summaries.push(summary(simd, &look.sums[first..], &look.shares[first..]));
            }
        });
        look
    }

    /// The gradients by the table and by the queries. None passes through the shares.
    pub fn backward(&self, looked: &Looked) -> (Vec<Pair>, Vec<[Pair; 2]>) {
        let mut of_table = vec![ZERO; self.table.len()];
        let mut of_queries = Vec::with_capacity(self.queries.len());
        let mut moves = looked.sums.iter().zip(looked.shares);
        dispatch!(Level::new(), simd => {
            for (sample, [_, query]) in self.queries.iter().enumerate() {
                let [of_mean, of_highest] = &looked.of_summaries[sample];
                let highest = Wide::load(simd, &looked.summaries[sample][1]);
                let mut of_highest = Wide::load(simd, of_highest);
                let [mut of_start, mut of_query] = [Wide::splat(simd, 0.0); 2];
                for ((rows, &of_logit), (sum, &share)) in
                    self.of(sample).zip(&looked.of_logits[sample]).zip(&mut moves)
                {
                    let (sum, of_logit) = (Wide::load(simd, sum), Wide::splat(simd, of_logit));
                    // Of moves that tie for the maximum, the first takes its gradient.
                    let left = of_highest.where_above(highest, sum);
                    let of_sum = (of_highest - left)
                        .plus(of_logit, Wide::load(simd, query))
                        .plus(Wide::splat(simd, share), Wide::load(simd, of_mean))
                        .where_above(sum, Wide::splat(simd, 0.0));
                    for &row in rows {
                        of_sum.add_to(&mut of_table[row as usize]);
                    }
                    of_highest = left;
                    (of_start, of_query) = (of_start + of_sum, of_query.plus(of_logit, sum));
                }
                of_queries.push([of_start.pair(), of_query.pair()]);
            }
        });
        (of_table, of_queries)
    }

    /// The rows of each move of a sample. Only padding has none.
    #[inline(always)]
    fn of(&self, sample: usize) -> impl Iterator<Item = &[i32]> {
        let start = |i: usize| self.starts.get(i).map_or(self.rows.len(), |&start| start as usize);
        (sample * MOST_MOVES..(sample + 1) * MOST_MOVES)
            .map(move |i| &self.rows[start(i)..start(i + 1)])
            .take_while(|rows| !rows.is_empty())
    }
}

#[inline(always)]
fn summary<S: Simd>(simd: S, sums: &[Pair], shares: &[f32]) -> [Pair; 2] {
    let [mut mean, mut highest] = [Wide::splat(simd, 0.0); 2];
    for (sum, &share) in sums.iter().zip(shares) {
        let sum = Wide::load(simd, sum);
        (mean, highest) = (mean.plus(Wide::splat(simd, share), sum), highest.max(sum));
    }
    [mean.pair(), highest.pair()]
}

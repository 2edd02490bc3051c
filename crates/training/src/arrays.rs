//! The positions of self-play games as any network learns from them, in the layout of `kifune_envs`.

use kifune_core::{Colour, Outcome};
use kifune_envs::{Shape, View};
use kifune_gomoku::Rule;

/// One searched position. Values are the mover's, from -1 to 1.
pub struct Row {
    /// `None` in Hex.
    pub rule: Option<Rule>,
    pub shape: Shape,
    pub(crate) view: View,
    /// Actions with their shares. What they leave of 1 belongs to the other legal actions.
    pub(crate) policy: Vec<(u16, f32)>,
    pub(crate) action: usize,
    pub(crate) result: f32,
    pub(crate) search_value: f32,
}

/// One entry, or one row, for each position.
#[derive(Debug, Default, PartialEq)]
pub struct Arrays {
    pub observations: Vec<f32>,
    pub masks: Vec<bool>,
    pub policies: Vec<f32>,
    pub actions: Vec<i64>,
    pub values: Vec<f32>,
    pub search_values: Vec<f32>,
}

impl Arrays {
    /// All the `rows` have this shape.
    pub fn new(shape: Shape, rows: &[Row]) -> Arrays {
        let (length, actions) = (shape.observation_len(), shape.actions());
        let mut arrays = Arrays {
            observations: vec![0.0; rows.len() * length],
            masks: vec![false; rows.len() * actions],
            policies: vec![0.0; rows.len() * actions],
            actions: rows.iter().map(|row| row.action as i64).collect(),
            values: rows.iter().map(|row| row.result).collect(),
            search_values: rows.iter().map(|row| row.search_value).collect(),
        };
        for (index, row) in rows.iter().enumerate() {
            row.view.write_planes(&mut arrays.observations[index * length..][..length]);
            let mask = &mut arrays.masks[index * actions..][..actions];
            row.view.write_mask(mask);
            row.write_policy(mask, &mut arrays.policies[index * actions..][..actions]);
        }
        arrays
    }
}

impl Row {
    fn write_policy(&self, mask: &[bool], policy: &mut [f32]) {
        let listed = self.policy.iter().map(|&(action, share)| (usize::from(action), share));
        let listed = listed.filter(|&(action, _)| mask[action]);
        let (count, total) = listed.clone().fold((0, 0.0), |(n, sum), (_, p)| (n + 1, sum + p));
        let others = mask.iter().filter(|&&is_legal| is_legal).count().saturating_sub(count);
        // Rounding alone must not give a share to moves that the search has ruled out.
        let rest = if others > 0 && total < 0.999 { 1.0 - total } else { 0.0 };
        let each = rest / others.max(1) as f32;
        policy
            .iter_mut()
            .zip(mask)
            .for_each(|(share, &is_legal)| *share = each * f32::from(is_legal));
        let scale = (total + rest).max(f32::MIN_POSITIVE).recip();
        listed.for_each(|(action, share)| policy[action] = share * scale);
    }
}

pub(crate) fn result_for(mover: Colour, outcome: Outcome) -> f32 {
    match outcome {
        Outcome::Draw => 0.0,
        Outcome::Win(winner) if winner == mover => 1.0,
        Outcome::Win(_) => -1.0,
    }
}

pub(crate) fn value_of(win_rate: f32) -> f32 {
    2.0 * win_rate - 1.0
}

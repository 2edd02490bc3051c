use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;

/// The chances of a pair's five results: like gomoku's, and like those of Hex with lopsided openings.
const WITH_DRAWS: [f64; 5] = [0.15, 0.1, 0.5, 0.1, 0.15];
const MOSTLY_SPLIT: [f64; 5] = [0.1, 0.0, 0.8, 0.0, 0.1];

/// Moves weight from lost pairs to won ones, until the mean is `score`.
fn tilted(mut chances: [f64; 5], score: f64) -> [f64; 5] {
    chances[0] -= score - 0.5;
    chances[4] += score - 0.5;
    chances
}

fn draw(chances: &[f64; 5], random: &mut Pcg64Mcg) -> u8 {
    let mut left: f64 = random.random();
    let is_passed = |chance: &&f64| {
        left -= **chance;
        left >= 0.0
    };
    chances[..4].iter().take_while(is_passed).count() as u8
}

fn sample(chances: &[f64; 5], count: u64, random: &mut Pcg64Mcg) -> Pairs {
    let mut pairs = Pairs::default();
    (0..count).for_each(|_| pairs.add(draw(chances, random)));
    pairs
}

#[test]
fn figures_match_known_values() {
    let [low, high] = wilson(0.81, 100);
    assert!((low - 0.7222).abs() < 1e-4 && (high - 0.8749).abs() < 1e-4);
    assert!((elo(0.75) - 190.849).abs() < 1e-3 && (score_at(elo(0.3)) - 0.3).abs() < 1e-12);
    // The 2.5% and 97.5% points of 100 tosses of a coin.
    assert_eq!(bootstrap(&Pairs([50, 0, 0, 0, 50])), Some([0.4, 0.6]));
    assert_eq!(bootstrap(&Pairs([0, 0, 30, 0, 0])), Some([0.5, 0.5]));
    assert_eq!(bootstrap(&Pairs([0, 0, 0, 0, 1])), None);
    let mut times: Vec<_> = (1..=200).rev().collect();
    assert_eq!([50, 95].map(|percent| quantile(&mut times, percent)), [Some(100), Some(190)]);
}

#[test]
fn with_two_results_the_ratio_is_walds() {
    let (sprt, score) = (Sprt::new(0.0, 20.0), score_at(20.0));
    for (lost, won) in [(40, 60), (700, 650), (0, 10), (0, 0)] {
        let walds = won as f64 * (2.0 * score).ln() + lost as f64 * (2.0 - 2.0 * score).ln();
        assert!((sprt.log_likelihood_ratio(&Pairs([lost, 0, 0, 0, won])) - walds).abs() < 1e-6);
    }
    assert!((sprt.bounds()[1] - 19f64.ln()).abs() < 1e-12);
    assert_eq!(sprt.verdict(&Pairs([0, 0, 10, 0, 0])), None);
    assert_eq!(sprt.verdict(&Pairs([0, 0, 50, 0, 0])), Some(Verdict::H0));
}

#[test]
fn the_exact_bootstrap_agrees_with_resampling() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    for count in [7, 40, 150] {
        let pairs = sample(&tilted(WITH_DRAWS, 0.6), count, &mut random);
        let chances = pairs.0.map(|n| n as f64 / count as f64);
        let resample = |_| (0..count).map(|_| u64::from(draw(&chances, &mut random))).sum();
        let mut totals: Vec<u64> = (0..4000).map(resample).collect();
        totals.sort_unstable();
        for (exact, drawn) in
            bootstrap(&pairs).unwrap().into_iter().zip([totals[100], totals[3899]])
        {
            assert!((exact * (4 * count) as f64 - drawn as f64).abs() < 2.5, "{pairs:?}");
        }
    }
}

#[test]
fn the_interval_covers_the_true_score_95_times_in_100() {
    const MATCHES: usize = 2000;
    let mut random = Pcg64Mcg::seed_from_u64(2);
    for (shape, score, count) in
        [(WITH_DRAWS, 0.512, 50), (WITH_DRAWS, 0.613, 150), (MOSTLY_SPLIT, 0.553, 68)]
    {
        let covers = |_: &usize| {
            let [low, high] =
                bootstrap(&sample(&tilted(shape, score), count, &mut random)).unwrap();
            (low..=high).contains(&score)
        };
        let coverage = (0..MATCHES).filter(covers).count() as f64 / MATCHES as f64;
        println!("{count} pairs at {score}: coverage {coverage}");
        assert!((0.93..=0.97).contains(&coverage), "{count} pairs at {score}: {coverage}");
    }
}

#[test]
fn the_sequential_test_errs_5_times_in_100() {
    const TESTS: usize = 2000;
    let (sprt, mut random) = (Sprt::new(0.0, 20.0), Pcg64Mcg::seed_from_u64(3));
    for shape in [WITH_DRAWS, MOSTLY_SPLIT] {
        for (truth, wrong) in [(sprt.elo0, Verdict::H1), (sprt.elo1, Verdict::H0)] {
            let chances = tilted(shape, score_at(truth));
            let errs = |_: &usize| {
                let mut pairs = Pairs::default();
                loop {
                    pairs.add(draw(&chances, &mut random));
                    if let Some(verdict) = sprt.verdict(&pairs) {
                        return verdict == wrong;
                    }
                }
            };
            let rate = (0..TESTS).filter(errs).count() as f64 / TESTS as f64;
            println!("{shape:?} at {truth} Elo: error rate {rate}");
            assert!((0.03..=0.07).contains(&rate), "{shape:?} at {truth} Elo: {rate}");
        }
    }
}

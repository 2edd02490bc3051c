from gomocup import Search
from speed import median_ratio, rate


def searches(*counts):
    return {number: Search("", nodes, 0.5) for number, nodes in enumerate(counts)}


def test_one_freak_count_rules_the_total_but_not_the_median():
    ours, theirs = searches(100, 200, 300), searches(100, 100, 30_000)
    assert (rate(ours.values()), rate(theirs.values())) == (400, 20_133)
    assert median_ratio(ours, theirs) == 1.0


def test_the_median_is_over_the_positions_that_both_searched():
    assert median_ratio(searches(300, 1, 1), searches(100, 0)) == 3.0
    assert median_ratio(searches(300), {}) is None

"""The policies' arithmetic, against hand calculations and independent code."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from banditlab import simulate
from banditlab.policies.gaussian_maximum import chance_of_largest
from banditlab.policies.kl_ucb import kl_upper_bound
from tests.library.helpers import build, choices, feed, noise_of
from tests.library.online import DATS, kl_bound


def test_ucb1_by_hand():
    policy = build("ucb1")
    feed(policy, 0, [1, 0, 1, None])
    feed(policy, 1, [0])
    assert policy.scores(noise_of(policy)[5])[0] == pytest.approx(
        [2 / 3 + math.sqrt(2 * math.log(6) / 3), math.sqrt(2 * math.log(6))]
    )


@pytest.mark.parametrize("name", ["ucb1", "kl-ucb", "epsilon-greedy:epsilon=0"])
def test_arms_without_feedback_share_the_pulls(name):
    assert simulate([0.9, 0.1, 0.1], name, delays=["loss:1,arm=1", "loss:1,arm=2"], rounds=101)[0].pulls == [
        1,
        50,
        50,
    ]


def test_se_and_opse_bounds_by_hand():
    se, opse = build("se"), build("opse")
    for policy in (se, opse):
        feed(policy, 0, [1, 0, 1, None, None])
    assert np.array(se.bounds())[:, 0, 0] == pytest.approx(
        2 / 3 + np.array([-1, 1]) * math.sqrt(2 * math.log(100) / 3)
    )
    radius = math.sqrt(2 * math.log(100) / 5)
    assert np.array(opse.bounds())[:, 0, 0] == pytest.approx([2 / 5 - radius, 4 / 5 + radius])


def test_opse_is_se_without_delay():
    se, opse = simulate([0.2, 0.5, 0.9], ["se", "opse"], rounds=3000)
    assert se.eliminated == 2
    assert se.curves == opse.curves


def test_pse_rests_an_arm_at_its_quota_until_the_next_phase():
    policy = build("pse")
    quota = math.ceil(64 * math.log(100))
    feed(policy, 0, [0] * quota)
    feed(policy, 1, [0] * (quota - 1) + [None] * 500)
    policy.review()
    assert set(choices(policy)) == {1}
    feed(policy, 1, [0])
    policy.review()
    assert set(choices(policy)) == {0, 1}
    assert policy.target[0] == pytest.approx(quota + 256 * math.log(100))


def test_ts_posterior_by_hand():
    policy = build("ts:prior_mean=0.2,prior_sd=2,noise_sd=1")
    feed(policy, 0, [1, 1, 0])
    mean, variance = policy.posterior()
    assert mean[0] == pytest.approx([(0.2 + 4 * 2) / 13, 0.2])
    assert variance[0] == pytest.approx([4 / 13, 4])
    assert policy.scores(np.ones((1, 2)))[0, 1] == pytest.approx(2.2)


def test_patient_by_hand():
    policy = build("patient:alpha=0.25")
    feed(policy, 0, [1] * 4 + [None] * 12)
    assert policy.upper()[0, 0] == pytest.approx(0.25 + math.sqrt(2 * math.log(4e6) / 16) + 1)


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (0, 3), (40, 7)])
def test_beta_draws_have_the_beta_distribution(wins, losses):
    policy = build("beta-ts")
    feed(policy, 0, [1] * wins + [0] * losses)
    draws = np.concatenate([policy.scores(noise_of(policy, block))[:, 0, 0] for block in range(20)])
    assert stats.kstest(draws, stats.beta(1 + wins, 1 + losses).cdf).pvalue > 0.001


@given(st.integers(0, 1000), st.floats(1e-6, 20))
def test_the_kl_bound_agrees_with_bisection(thousandths, budget):
    mean = thousandths / 1000
    assert kl_upper_bound(np.array([mean]), np.array([budget]))[0] == pytest.approx(
        kl_bound(mean, budget, 40), abs=2e-5
    )


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0.01, 0.3)), min_size=2, max_size=6))
def test_quadrature_gives_the_chance_of_the_largest_draw(arms):
    means, sds = np.array(arms).T
    grid = np.linspace(-2, 3, 5001)[:, None]
    below = stats.norm.cdf(grid, means, sds).clip(1e-300)
    exact = integrate.trapezoid(
        stats.norm.pdf(grid, means, sds) * below.prod(1, keepdims=True) / below, grid, axis=0
    )
    chances = chance_of_largest(means[None], sds[None])[0]
    assert chances.sum() == pytest.approx(1)
    assert chances == pytest.approx(exact, abs=0.03)


def test_dats_running_sums_equal_the_formulas_over_its_whole_history():
    rng = random.Random(0)
    policy, plain, waiting = build("dats", arms=3, longest_delay=3), DATS(3, 100, rng), []
    for t in range(60):
        arm = int(choices(policy)[t])
        if t >= 3:
            plain.chances[t] = dict(enumerate(policy.propensities[0]))
        policy.pulled(np.array([arm]))
        waiting.append((arm, rng.random(), t))
        if len(waiting) > 3:
            arm, reward, pulled_at = waiting.pop(0)
            policy.learn(np.array([arm]), np.array([reward]), np.array([pulled_at]))
            plain.update(arm, reward, pulled_at)
        policy.review()
    expected = np.array([plain.estimate(arm) for arm in range(3)])
    assert pytest.approx(expected) == np.array(policy.estimates())[:, 0].T
    assert policy.propensities.sum() == pytest.approx(1)

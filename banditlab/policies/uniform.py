"""Uniform play: an A/B test with equal shares that never stops."""

from banditlab.arrays import Floats
from banditlab.policies.base import Policy


class Uniform(Policy):
    name = "uniform"
    title = "Uniform play"
    short = "Uniform"
    summary = "Plays a random arm in every round, as an even A/B test does."
    colour = "#808893"
    rank = 11

    def scores(self, noise: Floats) -> Floats:
        return noise

"""UCB1 (Auer, Cesa-Bianchi and Fischer, 2002)."""

import math

import numpy as np

from banditlab.arrays import Floats
from banditlab.parameters import Parameter
from banditlab.policies.base import Policy, Setting, View


class UCB1(Policy):
    """Play the arm with the highest mean plus sqrt(c ln t / n).

    >>> from banditlab import simulate
    >>> round(simulate([0.3, 0.5], "ucb1", rounds=1000, runs=200)["ucb1"].mean_reward, 2)
    0.47
    """

    name = "ucb1"
    title = "UCB1"
    short = "UCB1"
    summary = "Plays the arm whose mean looks highest after a bonus for being little known."
    colour = "#007947"
    rank = 7
    randomised = False
    parameters = (Parameter("c", "Exploration constant c", "The bonus is √(c ln t / n).", 2.0, 0, 100),)

    def __init__(self, setting: Setting, c: float) -> None:
        super().__init__(setting)
        self.c = c

    def upper(self) -> Floats:
        counts = self.counts()
        upper = np.sqrt(self.c * math.log(self.round + 1) / counts)
        upper += self.sums / counts
        return upper

    def scores(self, noise: Floats) -> Floats:
        return self.unheard_first(self.upper()) + noise

    def inside(self, noise: Floats) -> dict[str, View]:
        return super().inside(noise) | {
            "upper": View("Mean plus bonus", self.if_heard(self.upper()), is_reward=True)
        }

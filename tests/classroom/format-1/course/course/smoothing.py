"""What the explorer, the exercises and the private questions share."""

import numpy as np

from course import DATA
from kernelbook import Gaussian

with open(DATA / "greenhouse.csv", encoding="utf-8") as file:
    HOUR, CELSIUS = np.loadtxt(file, delimiter=",", skiprows=1, unpack=True)


def weights(at, h):
    """A row for each time in `at`, with a weight for each reading. Each row sums to 1."""
    K = Gaussian(h)(np.reshape(at, (-1, 1)), HOUR[:, None])
    return K / K.sum(axis=1, keepdims=True)


def errors(h):
    """The mean squared error on the readings, and the same when each is left out in turn."""
    W = weights(HOUR, h)
    others = W * (1 - np.eye(len(W)))
    others /= others.sum(axis=1, keepdims=True)
    return [np.mean((CELSIUS - each @ CELSIUS) ** 2) for each in (W, others)]

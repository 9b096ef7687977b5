"""The order in which examples are trained on."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
_BATCHES_SORTED_TOGETHER = 20


def shuffled_batches(count: int, size: int, epochs: int) -> list[list[int]]:
    rng = np.random.default_rng(0)
    order = np.concatenate([rng.permutation(count) for _ in range(epochs)]).tolist()
    return [order[start : start + size] for start in range(0, len(order), size)]


def sorted_batches(
    items: Sequence[Item], size: Callable[[Item], int], count: int
) -> list[list[Item]]:
    """Shuffled, with examples of like size together so that little is padding."""
    rng, order = random.Random(0), list(items)
    rng.shuffle(order)
    step = count * _BATCHES_SORTED_TOGETHER
    pools = [sorted(order[i : i + step], key=size) for i in range(0, len(order), step)]
    batches = [pool[i : i + count] for pool in pools for i in range(0, len(pool), count)]
    rng.shuffle(batches)
    return batches

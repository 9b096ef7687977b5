"""A writer's time beside the stock pipeline's, and its memory."""

import threading
import time
from collections.abc import Iterator, Sequence

import psutil

from generation.benchmarks.stock import stock_seconds
from generation.pipeline import Plan, write_song
from generation.progress import silent

_TIMED = 6


def measure_speed(plans: Sequence[Plan]) -> Iterator[str]:
    """Memory is read before the stock model is loaded."""
    sizes, done = [], threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            sizes.append(psutil.Process().memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    for one_of_a_level in {plan.brief.level: plan for plan in plans}.values():
        write_song(one_of_a_level, silent)
    started = time.perf_counter()
    songs = [write_song(plan, silent) for plan in plans[:_TIMED]]
    ours = (time.perf_counter() - started) / _TIMED
    done.set()
    stock_seconds(songs[0])
    stock = sum(map(stock_seconds, songs)) / _TIMED
    yield f"time, to stock: {ours / stock:.2f} ({ours:.1f} s and {stock:.1f} s; {_TIMED} songs)"
    yield f"memory at most: {max(sizes) / 1e9:.1f} GB"

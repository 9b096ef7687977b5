"""Cuts a melody into phrases that a line of lyrics can be written for."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from generation.music.metre import downbeats_s
from generation.music.tune import Beat, Note, Phrase, Slot

_ORNAMENT_S = 0.11  # too quick for a syllable of its own
_LONGEST_SLOT = 4
_BREATH_S = 1.5  # no line waits through a rest this long
_CUT_COST = 1.1
# By syllable count. Lines of six to ten are the easiest to write well and to learn.
_LENGTH_COST = {1: 9, 2: 6, 3: 3, 4: 1.2, 5: 0.4, 6: 0, 7: 0, 8: 0, 9: 0, 10: 0.2, 11: 0.6, 12: 1.1}
_LENGTH_COST |= {13: 1.8, 14: 2.6}


def cut_phrases(melody: Sequence[Note], beats: Sequence[Beat]) -> tuple[Phrase, ...]:
    slots = _slots(melody)
    rests_s = [after[0].start_s - slot[-1].end_s for slot, after in pairwise(slots)]
    gains = _cut_gains(slots, rests_s, beats)
    best = [(0.0, 0)]  # for each count of slots: the cost so far, and where its last phrase starts
    for end in range(1, len(slots) + 1):
        options = []
        for start in range(end - 1, max(end - max(_LENGTH_COST), 0) - 1, -1):
            options.append((best[start][0] + _LENGTH_COST[end - start] - gains[end - 1], start))
            if start and rests_s[start - 1] >= _BREATH_S:
                break
        best.append(min(options))
    phrases, end = [], len(slots)
    while end:
        phrases.append(Phrase(tuple(slots[best[end][1] : end])))
        end = best[end][1]
    return tuple(reversed(phrases))


def _slots(melody: Sequence[Note]) -> list[Slot]:
    slots: list[Slot] = []
    for note in melody:
        last = slots[-1] if slots else ()
        if 0 < len(last) < _LONGEST_SLOT and note.start_s - last[-1].start_s < _ORNAMENT_S:
            slots[-1] = (*last, note)
        else:
            slots.append((note,))
    return slots


def _cut_gains(
    slots: Sequence[Slot], rests_s: Sequence[float], beats: Sequence[Beat]
) -> list[float]:
    """How much a singer wants to breathe after each slot."""
    starts_s = np.array([slot[0].start_s for slot in slots])
    spans_s = np.diff(starts_s)
    bars_s = downbeats_s(beats)
    bars = np.interp(starts_s, bars_s, np.arange(len(bars_s)))
    # Phrases tend to start at the same place in the bar as the first, an even count of bars on.
    since_first = bars[1:] - bars[0]
    gains = []
    for i, span_s in enumerate(spans_s):
        usual_s = np.median(spans_s[max(i - 6, 0) : i + 7])
        following_s = spans_s[min(i + 1, len(spans_s) - 1)]
        regular = sum(
            weight * (abs(since_first[i] / every - round(since_first[i] / every)) * every < 0.06)
            for every, weight in ((1, 0.4), (2, 0.8), (4, 0.5))
        )
        gains.append(
            1.2 * np.clip(np.log2(span_s / usual_s), -1, 2.5)
            + 0.3 * np.clip(np.log2(span_s / following_s), -1, 2)
            + 1.2 * min(rests_s[i] / usual_s, 1.5)
            + regular
            - _CUT_COST
        )
    return [*gains, 0.0]

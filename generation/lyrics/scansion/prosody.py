"""How badly a word sits on its notes, in nats: by its tones, and by rhythm (section 9)."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from statistics import median

from generation.language import pinyin
from generation.language.contour import violations
from generation.language.mandarin import pronounce
from generation.lyrics.scansion.asks import COMMA
from generation.lyrics.scansion.symbols import NEUTRAL, l_scansion
from generation.lyrics.search import Unit
from generation.music.tune import Phrase, Strength, main_note

_WORD_OVER_A_REST = 3.0
_WORD_OVER_A_LONG_NOTE = 1.0
_NEUTRAL_ON_A_LONG_NOTE = 1.0
_NEUTRAL_ON_THE_DOWNBEAT = 0.5
_CLOSE_VOWEL_ON_A_LONG_NOTE = 0.4
_COMMA_WITH_NO_PAUSE = 1.0
_REST_S = 0.2
_LONG_S, _LONG_BESIDE_THE_REST = 0.5, 1.7
_SANDHI_REACH = 2  # words


class Prosody:
    def __init__(self, phrase: Phrase, violation: float, readings: Mapping[str, str]) -> None:
        slots, self._violation = phrase.slots, violation
        self._readings = readings
        self.pitches = [main_note(slot).pitch for slot in slots]
        lengths = [slot[-1].end_s - slot[0].start_s for slot in slots]
        long_s = max(_LONG_S, _LONG_BESIDE_THE_REST * median(lengths))
        self._is_long = [length >= long_s for length in lengths]
        self._is_strong = [main_note(slot).strength == Strength.DOWNBEAT for slot in slots]
        self._rests = [b[0].start_s - a[-1].end_s >= _REST_S for a, b in pairwise(slots)]
        self._violations, self._fit = cache(self._count_violations), cache(self._weigh_fit)

    def cost(self, before: Sequence[Unit], unit: Unit) -> float:
        at = sum(other.syllables for other in before)
        if unit.text == COMMA:
            return _COMMA_WITH_NO_PAUSE * (not (self._rests[at - 1] or self._is_long[at - 1]))
        # A word can change the tones before it, and so mend or make a violation among them.
        near = [other for other in before if other.syllables][-_SANDHI_REACH:]
        words, start = tuple(other.text for other in near), at - sum(u.syllables for u in near)
        added = self._violations((*words, unit.text), start) - self._violations(words, start)
        return self._violation * added + self._fit(unit.text, at)

    def _count_violations(self, words: tuple[str, ...], start: int) -> int:
        return violations(l_scansion(self._sounds(words), 5), self.pitches[start:])

    def _weigh_fit(self, word: str, start: int) -> float:
        sounds, cost = self._sounds([word]), 0.0
        for at, sound, height in zip(
            range(start, len(self.pitches)), sounds, l_scansion(sounds, 5), strict=False
        ):
            is_long = self._is_long[at]
            if at < start + len(sounds) - 1:
                cost += max(_WORD_OVER_A_REST * self._rests[at], _WORD_OVER_A_LONG_NOTE * is_long)
            if height == NEUTRAL:
                cost += _NEUTRAL_ON_A_LONG_NOTE * is_long
                cost += _NEUTRAL_ON_THE_DOWNBEAT * self._is_strong[at]
            cost += _CLOSE_VOWEL_ON_A_LONG_NOTE * (
                is_long and pinyin.phones(sound).nucleus in "iuyɨ"
            )
        return cost

    def _sounds(self, words: Sequence[str]) -> list[str]:
        return [sound for word in pronounce(words, self._readings) for sound in word.sounds]

"""What both models are told about a line, in training and in writing alike (section 4)."""

from dataclasses import dataclass
from functools import lru_cache

from generation.language import get_language
from generation.language.pinyin import RHYME_CLASSES
from generation.lyrics.scansion.symbols import SYMBOLS, Scansion

MARKS = "。？！"
COMMA = "，"
_LONGEST_COUNT = 16
_NEARBY = (-1, 0, 1)  # the syllables whose symbols are told, from the one that comes next
_syllables = lru_cache(50_000)(get_language("zh").length)

CUES = (
    "<none>",
    "<owed>",
    *(f"<left {count}>" for count in range(_LONGEST_COUNT + 1)),
    *(f"<rhyme {rhyme}>" for rhyme in RHYME_CLASSES),
    *(f"<{at} {h}:{symbol}>" for at in _NEARBY for h in SYMBOLS for symbol in SYMBOLS[h]),
)


@dataclass(frozen=True)
class Ask:
    keyword: str
    size: int
    heights: int = 0  # 3 or 5; 0 with no scansion
    scansion: Scansion = ()
    rhyme: str = ""

    def cues(self, so_far: str) -> tuple[str, ...]:
        """What a model is reminded of before each character, and before the line's mark."""
        sung = _syllables(so_far)
        return (
            f"<left {min(max(self.size - sung, 0), _LONGEST_COUNT)}>",
            "<none>" if self.keyword in so_far else "<owed>",
            f"<rhyme {self.rhyme}>" if self.rhyme else "<none>",
            *(self._symbol(sung, at) for at in _NEARBY),
        )

    @property
    def pseudo_melody(self) -> tuple[str, ...]:
        """The paper's source language: keyword, character count and scansion."""
        symbols = (self._symbol(sung, 0) for sung in range(len(self.scansion)))
        return *self.keyword, self.cues("")[0], *symbols

    def _symbol(self, sung: int, at: int) -> str:
        if not 0 <= sung + at < len(self.scansion):
            return "<none>"
        return f"<{at} {self.heights}:{self.scansion[sung + at]}>"

"""Writes English lines with a pretrained causal model under the shared search."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from transformers import AutoModelForCausalLM

from generation.assets import ASSETS
from generation.language import get_language
from generation.lyrics.costs import word_costs
from generation.lyrics.keyric.decoder import Decoder
from generation.lyrics.loading import TRANSFORMER_FILES, load_transformer
from generation.lyrics.search import Draft, Goal, Lexicon, Trie, Unit, search
from generation.lyrics.writer import LineRequest, Proposal
from generation.pretrained import Pretrained
from generation.progress import Report

MODEL = Pretrained(
    "English writer",
    "WORDSONG_ENGLISH_MODEL",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    TRANSFORMER_FILES,
)
_ENGLISH = get_language("en")
_EXAMPLES = (ASSETS / "en-examples.txt").read_text(encoding="utf-8")
_COPIED_WORDS = 4
_BEAM_WIDTH = 24
_FINALISTS = 48
_LINES_REMEMBERED = 6
_ENDING_WEIGHT = 1.5


class EnglishWriter:
    def __init__(self, folder: Path) -> None:
        with MODEL.loading():
            model, self._tokenizer = load_transformer(AutoModelForCausalLM, folder, is_large=True)
        self._decoder = Decoder(model)
        self._examples = self._encode(_EXAMPLES)
        self._endings = {mark: self._encode(mark)[0] for mark in ".!?"}
        self._words = cache(self._level_lexicon)

    def propose(self, request: LineRequest) -> list[Proposal]:
        self._decoder.start(self._examples, self._encode(_prompt(request)))
        forms = _ENGLISH.forms(request.keyword) if request.keyword else ()
        spellings = [(form, _ENGLISH.length(form)) for form in forms]
        goal = Goal(
            syllables=len(request.phrase.slots),
            words=self._words(request.brief.level),
            target=self._lexicon(spellings, is_target=True) if forms else None,
            cost=word_costs(request),
        )
        drafts = search(self._decoder.next_tokens, goal, _BEAM_WIDTH * request.effort)
        proposals = self._ended(drafts[: _FINALISTS * request.effort])
        return [proposal for proposal in proposals if not copies_an_example(proposal.text)]

    def _ended(self, drafts: list[Draft]) -> list[Proposal]:
        """A line that is cut short by its count is unlikely to be followed by a full stop."""
        if not drafts:
            return []
        proposals = []
        rows = self._decoder.next_tokens([draft.tokens for draft in drafts])
        for draft, row in zip(drafts, rows, strict=True):
            ending, mark = max((float(row[token]), mark) for mark, token in self._endings.items())
            text = self._tokenizer.decode(draft.tokens).strip()
            proposals.append(Proposal(text + mark, draft.score + _ENDING_WEIGHT * ending))
        return proposals

    def _level_lexicon(self, level: str) -> Lexicon:
        lexicon = self._lexicon(_ENGLISH.vocabulary(level).items(), is_target=False)
        lexicon.later.add(Unit(",", self._encode(","), syllables=0))
        return lexicon

    def _lexicon(self, words: Iterable[tuple[str, int]], is_target: bool) -> Lexicon:
        lexicon = Lexicon(Trie(), Trie())
        for word, syllables in words:
            can_end = is_target or _ENGLISH.can_end_line(word)
            for trie, spelling in (
                (lexicon.first, word[0].upper() + word[1:]),
                (lexicon.later, word),
            ):
                trie.add(Unit(word, self._encode(f" {spelling}"), syllables, can_end))
        return lexicon

    def _encode(self, text: str) -> tuple[int, ...]:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False))


def copies_an_example(line: str) -> bool:
    """Given an example's keyword, the model would rather repeat its line than write a new one."""
    return not _runs(line).isdisjoint(_example_runs())


@cache
def _example_runs() -> frozenset[tuple[str, ...]]:
    return frozenset(run for line in re.findall(r"] (.+)", _EXAMPLES) for run in _runs(line))


def _runs(line: str) -> set[tuple[str, ...]]:
    words = [word[:4] for word in re.findall(r"[\w']+", line.lower())]  # whatever their endings
    starts = range(max(len(words) - _COPIED_WORDS, 0) + 1)
    return {tuple(words[start : start + _COPIED_WORDS]) for start in starts}


def _prompt(request: LineRequest) -> str:
    """The song so far, laid out like the examples."""
    lines = [
        f"Song: {request.brief.title or 'Everyday Things'}",
        *(
            f"[{line.keyword}, {len(line.syllables)}] {line.text}"
            for line in request.earlier[-_LINES_REMEMBERED:]
        ),
        f"[{request.keyword}, {len(request.phrase.slots)}]",
    ]
    return "\n".join(lines)


_loaded = cache(EnglishWriter)


def load(report: Report) -> EnglishWriter:
    return _loaded(MODEL.folder(report))

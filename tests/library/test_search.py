from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from generation.lyrics.search import Goal, Lexicon, Trie, Unit, search

WORDS = [
    Unit("the", (0,), 1, can_end=False),
    Unit("sun", (1,), 1),
    Unit("sunny", (1, 2), 2),
    Unit("banana", (3, 4, 4), 3),
    Unit("go", (5,), 1),
]
TARGET = Unit("rainbow", (6, 7), 2)
ENDING = Unit("today", (8, 2), 2)


def lexicon(units):
    trie = Trie()
    for unit in units:
        trie.add(unit)
    return Lexicon(trie, trie)


def free_of_cost(*_):
    return 0


def random_model(seed):
    return lambda drafts: [
        (-np.random.default_rng([seed, *draft.cued]).exponential(5, 9)).take for draft in drafts
    ]


@given(st.integers(0, 10**6), st.integers(4, 12), st.integers(6, 12), st.data())
def test_whatever_a_model_prefers_every_line_meets_its_goal(seed, syllables, width, data):
    starts = sorted(data.draw(st.sets(st.integers(0, syllables - 4), min_size=1)))
    free = Goal(syllables, lexicon(WORDS), lexicon([TARGET]), free_of_cost, starts)
    rhyming = replace(
        free, ending=lexicon([ENDING]), rhymes=True, cue=(8,), cue_log_probability=-30
    )
    drafts = search(random_model(seed), [free, rhyming], width)
    assert any(draft.goal is rhyming for draft in drafts), "a dear rhyme keeps its own share"
    for draft in drafts:
        assert sum(unit.syllables for unit in draft.units) == syllables
        assert draft.units.count(TARGET) == 1
        assert draft.units[-1].can_end
        assert (draft.units[-1] == ENDING) == (draft.goal is rhyming)
        assert draft.tokens == sum((unit.tokens for unit in draft.units), ())
        before = draft.units[: draft.units.index(TARGET)]
        assert sum(unit.syllables for unit in before) in starts


def test_search_follows_the_model_unless_a_cost_forbids():
    def model(drafts):
        return [np.where(np.arange(9) == (5, 1)[len(d.tokens) % 2], 0, -4).take for d in drafts]

    def best(cost):
        drafts = search(model, [Goal(2, lexicon(WORDS), None, cost)], 4)
        return [unit.text for unit in drafts[0].units]

    assert best(free_of_cost) == ["go", "sun"]
    assert "sun" not in best(lambda _, unit: np.inf if unit.text == "sun" else 0)


@given(st.integers(0, 10**6))
def test_search_backs_out_of_a_dead_end(seed):
    def only_after_go(before, unit):
        return np.inf if len(before) == 2 and before[0].text != "go" else 0

    words = lexicon([word for word in WORDS if word.syllables == 1])
    drafts = search(random_model(seed), [Goal(3, words, None, only_after_go)], 1)
    assert drafts[0].units[0].text == "go"


def test_a_margin_spares_the_model_the_drafts_that_are_far_behind():
    def run(margin):
        asked = []

        def model(drafts):
            asked.extend(drafts)
            return [np.where(np.arange(9) == 5, 0, -4).take] * len(drafts)

        best = search(model, [Goal(4, lexicon(WORDS), None, free_of_cost)], 8, margin)[0]
        return best.tokens, len(asked)

    assert run(3) == ((5, 5, 5, 5), 4)
    assert run(np.inf)[1] > 12


def test_search_gives_up_on_a_goal_that_no_line_meets():
    def never_ends(before, unit):
        return np.inf if sum(u.syllables for u in (*before, unit)) == 14 else 0

    assert search(random_model(0), [Goal(14, lexicon(WORDS), None, never_ends)], 8) == []

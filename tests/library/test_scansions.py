from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.language.contour import Segment, contour, violations
from generation.lyrics.scansion.melody import METHODS, hmm, m_scansion
from generation.lyrics.scansion.melody.relative import RELATIVE_PITCHES, relative
from generation.lyrics.scansion.symbols import NEUTRAL, SYMBOLS, l_scansion, opening_symbols

RISE, FLAT, FALL = Segment.RISE, Segment.FLAT, Segment.FALL
MELODY = (64, 72, 72, 68, 70)
LYRIC = ("chuang1", "wai4", "de5", "ma2", "que4")

any_heights = st.sampled_from([3, 5])


def melodies(longest=30):
    return st.one_of(
        st.lists(pitch, min_size=1, max_size=longest)
        for pitch in (st.integers(60, 72), st.integers(0, 127), st.just(60))
    )


def test_table_2_gives_each_tone_its_primary_pitch():
    sounds = ["ma1", "ma2", "ma3", "ma4", "ma5"]
    assert l_scansion(sounds, 5) == (4, 3, 1, 5, 0)
    assert l_scansion(sounds, 3) == (5, 3, 1, 5, 1)


def test_table_3_turns_pitches_into_a_contour():
    assert contour(MELODY) == (RISE, FLAT, FALL, RISE)


def test_table_4_turns_tones_into_a_contour_in_five_heights():
    assert contour(l_scansion(LYRIC, 5)) == (RISE, FALL, RISE, RISE)


def test_table_5_turns_tones_into_a_contour_in_three_heights():
    assert contour(l_scansion(LYRIC, 3)) == (FLAT, FALL, RISE, RISE)


@pytest.mark.parametrize("heights", [3, 5])
def test_only_a_rise_against_a_fall_is_a_violation(heights):
    assert violations(l_scansion(LYRIC, heights), MELODY) == 1


@given(melodies())
def test_a_melody_upside_down_violates_every_step_that_moves(pitches):
    moving = sum(segment != FLAT for segment in contour(pitches))
    assert violations(pitches, pitches) == 0
    assert violations([-pitch for pitch in pitches], pitches) == moving


@pytest.mark.parametrize("method", METHODS)
@given(pitches=melodies(), heights=any_heights, shift=st.integers(-12, 12))
def test_any_melody_gets_a_symbol_for_each_note_in_any_key(method, pitches, heights, shift):
    scansion = m_scansion(pitches, heights, method)
    assert len(scansion) == len(pitches)
    assert all(type(symbol) is int and symbol in SYMBOLS[heights] for symbol in scansion)
    assert scansion[0] != NEUTRAL
    assert m_scansion([pitch + shift for pitch in pitches], heights, method) == scansion


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("heights", [3, 5])
def test_every_method_follows_wide_leaps(method, heights):
    pitches = (69, 60, 69, 60, 69, 60, 69, 60)
    assert contour(m_scansion(pitches, heights, method)) == contour(pitches)


@pytest.mark.parametrize("method", METHODS)
def test_a_line_of_no_notes_or_of_very_many_is_scanned(method):
    assert m_scansion([], 5, method) == ()
    assert len(m_scansion(MELODY * 8, 5, method)) == 40


@given(melodies(), any_heights)
def test_neumes_never_go_against_the_melody(pitches, heights):
    assert violations(m_scansion(pitches, heights, "neumes"), pitches) == 0


def test_neumes_start_from_the_median_and_move_a_height_for_two_semitones():
    assert m_scansion((62, 64, 66, 62, 58, 56, 62), 5, "neumes") == (3, 4, 5, 3, 1, 0, 3)


def every_scansion(length, heights):
    return list(product(opening_symbols(heights), *[SYMBOLS[heights]] * (length - 1)))


@given(melodies(longest=4), any_heights)
def test_no_scansion_of_one_window_is_more_similar(pitches, heights):
    def closeness(scansion):
        return np.dot(scansion, relative(pitches)) / np.linalg.norm(scansion)

    best = max(map(closeness, every_scansion(len(pitches), heights)))
    assert closeness(m_scansion(pitches, heights, "similarity")) == pytest.approx(best)


def test_similarity_keeps_one_scale_across_windows():
    assert m_scansion((70,) * 4 + (62,) * 4 + (60,), 3, "similarity") == (5,) * 4 + (1,) * 5


@given(pitches=melodies(longest=4), heights=any_heights, seed=st.integers(0, 99))
def test_viterbi_finds_the_likeliest_scansion(tmp_path_factory, pitches, heights, seed):
    folder, random = tmp_path_factory.mktemp("hmm"), np.random.default_rng(seed)
    shapes = {"starts": heights, "moves": (heights,) * 2, "emissions": (heights, RELATIVE_PITCHES)}
    counts = {name: random.integers(0, 50, shape) for name, shape in shapes.items()}
    np.savez(hmm.counts_file(folder, heights), **counts)
    starts, moves, emits = ((c + 1) / (c + 1).sum(-1, keepdims=True) for c in counts.values())

    def chance(scansion):
        states = [SYMBOLS[heights].index(symbol) for symbol in scansion]
        path = starts[states[0]] * moves[states[:-1], states[1:]].prod()
        return path * emits[states, relative(pitches)].prod()

    best = max(map(chance, every_scansion(len(pitches), heights)))
    assert chance(hmm.scan(pitches, heights, folder)) / best == pytest.approx(1)


def test_an_unknown_method_or_height_is_named():
    with pytest.raises(ValueError, match="“dice” is not an M-scansion method"):
        m_scansion(MELODY, 5, "dice")
    with pytest.raises(ValueError, match="not 4"):
        m_scansion(MELODY, 4)

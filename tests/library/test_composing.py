"""How lines are chosen and changed, with a writer whose proposals are given."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from generation.brief import make_brief
from generation.errors import WordsError
from generation.lyrics.check import check_line
from generation.lyrics.compose import candidates, compose
from generation.lyrics.costs import clean_starts
from generation.lyrics.rewrite import alternatives, with_line
from generation.lyrics.rhymes import Rhymes
from generation.lyrics.writer import LineRequest, Proposal
from generation.music.library import built_in_tunes
from generation.music.tune import Strength
from generation.pipeline import plan_song
from generation.song import Song
from generation.song_folder import open_song, save_song
from tests.helpers import manage, phrase

BRIEF = make_brief("en", ["cat", "garden"], level="A1", seed=3)
STRONG_WEAK = phrase(4, strengths=[Strength.DOWNBEAT, Strength.BEAT] * 2)
LYRICS = ("I see a cat.", "Gardens are green.", "We like to play.", "I see a cat.")


class Scripted:
    """Each effort has its own proposals."""

    rhyme_nats = 5.0

    def __init__(self, *efforts):
        self.efforts, self.requests = efforts, []

    def outline(self, brief, phrases, keywords, echoes):
        return keywords

    def propose(self, request):
        self.requests.append(request)
        return self.efforts[min(request.effort, len(self.efforts)) - 1]


def line(text, keyword=""):
    return check_line(text, STRONG_WEAK, BRIEF).to_line(keyword)


def request(index, locked, keyword=""):
    lines = {at: line(text) for at, text in locked.items()}
    return LineRequest(BRIEF, STRONG_WEAK, keyword, index, lines)


def song():
    lines = tuple(map(line, LYRICS, ("cat", "garden", "", "cat")))
    return Song("en", "Cats", BRIEF.targets, "A1", "high", 3, lines)


@pytest.mark.parametrize(("soundness", "chosen"), [(0.9, "It has a hat."), (0.4, "It has a ball.")])
def test_a_rhyme_wins_only_if_it_is_good_english(soundness, chosen):
    writer = Scripted([Proposal("It has a ball.", -5), Proposal("It has a hat.", -6, soundness)])
    assert candidates(request(1, {0: "I see a cat."}), writer)[0].check.text == chosen


def test_the_search_tries_harder_only_while_no_line_is_sound():
    writer = Scripted([Proposal("Cat is a the.", 0, 0.1)], [Proposal("I love my cat.", -9)])
    assert candidates(request(0, {}, "cat"), writer)[0].check.text == "I love my cat."
    assert [asked.effort for asked in writer.requests] == [1, 2]


def test_a_verses_last_line_gets_a_second_search_for_its_rhyme():
    plain = Proposal("It has a ball.", 0)
    writer = Scripted([plain, Proposal("It is the hat.", 0, 0.2)], [Proposal("It has a hat.", -3)])
    last = request(3, dict(enumerate(LYRICS[:3])))
    assert candidates(last, writer)[0].check.text == "It has a hat."
    assert candidates(request(1, {0: LYRICS[0]}), writer)[0].check.text == plain.text


def test_only_a_search_after_a_miss_offers_nothing_but_rhymes():
    writer = Scripted([Proposal("It has a ball.", 0, 0.1)])
    last = request(3, dict(enumerate(LYRICS[:3])))
    candidates(last, writer)
    candidates(replace(last, effort=2), writer)
    assert [asked.must_rhyme for asked in writer.requests] == [False, True, False, False, False]


def test_a_song_too_short_for_its_chorus_says_how_many_lines_would_do():
    def plan(lines):
        words = "cat dog hen pig".split()
        return plan_song(make_brief("en", words, chorus=True, line_count=lines), tune)

    tune = built_in_tunes()["twinkle"]
    needed = int(re.search(r"ask for (\d+) lines", plan(8).notice)[1])
    assert (plan(needed).notice, plan(needed).keywords.count("pig") >= 3) == ("", True)


def test_a_line_that_misses_its_target_or_its_notes_is_never_sung():
    writer = Scripted([Proposal("I love my dog.", 0), Proposal("I love my old cat.", 0)])
    with pytest.raises(WordsError, match="4 syllables could be written around “cat”"):
        candidates(request(0, {}, "cat"), writer)
    assert candidates(request(0, {}, "tail"), writer)[0].check.text == "I love my dog."


def test_lines_come_one_at_a_time_and_know_the_chorus_ahead_of_them():
    writer = Scripted([Proposal(text, -rank) for rank, text in enumerate(LYRICS[:3])])
    coming = compose(BRIEF, [STRONG_WEAK] * 4, ["cat", "garden", "", "cat"], [0, 1, 2, 0], writer)
    assert (next(coming).text, len(writer.requests)) == (LYRICS[0], 1)
    assert tuple(line.text for line in coming) == LYRICS[1:]
    assert sorted(writer.requests[-1].locked) == [0, 1, 3]


@pytest.mark.parametrize(("echoes", "sung_at"), [([0, 1, 2], 1), ([0, 1, 0], 0)])
def test_a_target_with_no_sound_line_moves_to_a_free_one_that_is_sung_as_often(echoes, sung_at):
    class Fussy(Scripted):
        def propose(self, request):
            return [
                Proposal("I see a cat.", -1, 0.9 if request.index else 0.1),
                Proposal(LYRICS[2], 0, 0.9),
                Proposal(LYRICS[1], -2, 0.9),
            ]

    lines = list(compose(BRIEF, [STRONG_WEAK] * 3, ["cat", "", ""], echoes, Fussy()))
    assert [line.keyword for line in lines].index("cat") == sung_at


def test_rhymes_are_sought_within_the_verse_and_most_at_its_last_chance():
    early = Rhymes(request(1, {0: "I see a cat."})).endings()
    assert {"hat", "flat"} <= set(early)
    assert "cat" not in early
    late = Rhymes(request(3, dict(enumerate(LYRICS[:3])))).endings()
    assert late["hat"] > early["hat"]
    assert Rhymes(request(4, dict(enumerate(LYRICS)))).endings() == {}
    assert Rhymes(request(2, {0: "I see a cat.", 1: "It has a hat."})).endings() == {}


@pytest.mark.parametrize(
    ("word", "starts"),
    [("garden", [0, 2]), ("giraffe", [1]), ("present (verb)", [1]), ("record (noun)", [0, 2])],
)
def test_a_word_starts_where_its_stress_falls_on_the_stronger_beat(word, starts):
    brief = make_brief("en", [word])
    assert clean_starts(brief.targets, STRONG_WEAK, brief) == starts


def test_alternatives_differ_keep_the_target_and_see_the_locked_lines():
    texts = ["I see a cat.", "My cat is black.", "Feed the old cat.", "My cat is black!"]
    writer = Scripted([Proposal(text, -rank) for rank, text in enumerate(texts)])
    assert set(alternatives(song(), BRIEF, 0, writer)) == set(texts[1:3])
    assert sorted(writer.requests[0].locked) == [1, 2]
    assert writer.requests[0].phrase.slots[2][0].strength == Strength.DOWNBEAT


def test_new_words_change_every_return_of_a_line_and_nothing_else():
    changed = with_line(song(), BRIEF, 3, " My  cat is black. ")
    assert [line.text for line in changed.lines] == [
        "My cat is black.",
        *LYRICS[1:3],
        "My cat is black.",
    ]
    assert changed.lines[1:3] == song().lines[1:3]
    assert changed.lines[0].syllables[3].notes == song().lines[0].syllables[3].notes


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--line", 9], "lines 1 to 4"),
        (["--line", 3, "--text", "Shh, we like to play."], "“Shh” has no vowel"),
        (["--line", 1, "--text", "My cat is very black."], "4 syllables, and the new words have 6"),
        (["--line", 2, "--text", "The grass is green."], "Only line 2 sings “garden”"),
    ],
)
def test_rewrite_refuses_a_change_that_would_spoil_the_song(tmp_path, options, cause):
    save_song(tmp_path, song(), BRIEF, None)
    result = manage("rewrite", tmp_path, *options)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert cause in result.stderr
    assert open_song(tmp_path) == (song(), BRIEF)


def test_rewrite_opens_a_song_that_was_saved_without_its_brief_or_beats(tmp_path):
    data = song().to_json()
    for syllable in (s for line in data["lines"] for s in line["syllables"]):
        del syllable["beat"]
    (tmp_path / "song.json").write_text(json.dumps(data))
    assert manage("rewrite", tmp_path, "--line", 3, "--text", "We like to run.").returncode == 0
    assert open_song(tmp_path)[0].lines[2].text == "We like to run."


@pytest.mark.parametrize(("channels", "rate"), [(2, 24_000), (1, 44_100)])
def test_rewrite_leaves_a_backing_alone_that_was_saved_in_another_form(tmp_path, channels, rate):
    save_song(tmp_path, song(), BRIEF, None)
    soundfile.write(tmp_path / "backing.wav", np.zeros((rate, channels)), rate)
    result = manage("rewrite", tmp_path, "--line", 3, "--text", "We like to run.")
    assert "must be mono at 24000 Hz" in result.stderr
    assert open_song(tmp_path)[0] == song()


@pytest.mark.parametrize("content", ["", "[]", '{"lines": 3}'])
def test_rewrite_names_a_damaged_song(tmp_path, content):
    (tmp_path / "song.json").write_text(content)
    assert "is damaged" in manage("rewrite", tmp_path, "--line", 1).stderr

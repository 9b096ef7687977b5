"""The benchmark's own measures, which must be able to fail."""

from generation.benchmarks.english import figures as english
from generation.benchmarks.english.systems import lyrics_in
from generation.benchmarks.lyrics import figures
from generation.benchmarks.lyrics.sheets import labels_of
from generation.benchmarks.mandarin.figures import against_the_tune
from generation.brief import make_brief
from generation.music.arrange import Arrangement
from generation.music.tune import Strength
from generation.pipeline import Plan
from tests.helpers import phrase, totals


def test_each_fault_of_a_song_is_counted():
    notes = phrase(4, strengths=[Strength.DOWNBEAT, Strength.BEAT] * 2)
    brief = make_brief("en", ["cat", "yo-yo", "moon"], level="A1")
    plan = Plan(brief, Arrangement((notes,) * 8, ()), ())
    lines = [
        "I see a cat.",
        "The apple fell.",
        "Bring a big hat.",
        "My yo-yo is 2.",
        "Sirens wail.",
    ]
    found = totals(figures.against_the_plan(lines, plan))
    found |= totals(english.of_the_songs({"see": "A1", "fall": "B1"}, [lines], [plan]))
    assert found["fit"] == (3, 8)
    assert found["targets sung"] == (2, 3)
    assert found["stress clash"] == (1, 1)
    assert found["rhymed"] == (1, 2)
    assert found["in level"] == (9, 12), "fell, sirens and wail are above A1"
    assert found["in level by CEFR-J"] == (1, 12)


def test_each_fault_of_a_mandarin_song_is_counted():
    brief = make_brief("zh", ["猫", "苹果", "花"], level="HSK1")
    plan = Plan(brief, Arrangement((phrase(4, [60, 62, 64, 65]),) * 4, ()), ())
    lines = ["我有猫。", "你吃苹果。", "花园很大。", "他看着我。"]
    found = totals(figures.against_the_plan(lines, plan))
    found |= totals(against_the_tune(lines, plan, {"我": "HSK1", "吃": "HSK2"}))
    assert found["fit"] == (3, 4)
    assert found["targets sung"] == (2, 3), "花 is only half of a word"
    assert found["rhymed"] == (1, 1)
    assert found["contour violation"] == (6, 15)
    assert found["listed at the level"] == (2, 11)
    assert figures.copies(lines, {"我有猫"}) == ("copies", 1, 4)


def test_copies_ignore_case_and_punctuation():
    lines = ["And we sing, too!", "Birds fly."]
    found = totals([figures.copies(lines, {"and we sing too"}), english.cohesive_words(lines)])
    assert found == {"copies": (1, 2), "cohesive words": (2, 6)}


def test_a_chat_answer_loses_its_labels_but_no_line():
    answer = (
        "Title: Rain\n\n**Verse 1**\n1. Rain falls down,\n(Chorus)\nSure, here it is:\nOn the town"
    )
    assert lyrics_in(answer) == ["Rain falls down,", "On the town"]


def test_a_sheet_keeps_its_labels_when_it_is_written_again(tmp_path):
    sheet = tmp_path / "lines.tsv"
    assert labels_of([("cat", "I see a cat.")], sheet) == {}
    sheet.write_text(sheet.read_text().replace("\n\tcat", "\n1\tcat"))
    for _ in range(2):
        assert labels_of([("", "We play.")], sheet) == {("cat", "I see a cat."): True}

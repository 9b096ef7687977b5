import json
import re

import numpy as np
import pytest
import soundfile

from generation.benchmarks.in_tune import notes_in_tune
from generation.benchmarks.lyrics.figures import against_the_plan
from generation.benchmarks.mandarin.figures import against_the_tune
from generation.benchmarks.misheard import errors, hear_song
from generation.brief import make_brief
from generation.language import get_language
from generation.lyrics.check import check_line
from generation.lyrics.compose import compose
from generation.lyrics.rhymes import ending_of, is_rhymed
from generation.lyrics.skeleton import choose_keywords
from generation.lyrics.writer import load_writer
from generation.music.reader import open_tune
from generation.pipeline import perform_song, plan_song, write_song
from generation.progress import silent
from generation.song import Song
from generation.song_folder import open_backing, open_song
from tests.helpers import LIGHTLY_ROW, manage, midi, phrase, totals, track

pytestmark = pytest.mark.models


@pytest.mark.parametrize(
    ("language", "words", "voice", "most_misheard"),
    [("en", "garden,Tuesday,look after", "low", 0.25), ("zh", "花园,猫,雨点儿", "high", 0.4)],
)
def test_song_command_writes_and_sings(tmp_path, language, words, voice, most_misheard):
    (tmp_path / "row.mid").write_bytes(midi(track(LIGHTLY_ROW)))
    options = ["--lang", language, "--words", words, "--voice", voice, "--lines", 5, "--seed", 1]
    result = manage("song", "--tune", tmp_path / "row.mid", "--out", tmp_path, *options)
    assert (result.returncode, result.stderr) == (0, "")

    song = Song.from_json(json.loads((tmp_path / "song.json").read_text(encoding="utf-8")))
    assert [len(line.syllables) for line in song.lines] == [6, 7, 6, 5, 6]
    assert len({line.text for line in song.lines}) == 5
    assert set(words.split(",")) <= {line.keyword for line in song.lines}
    text = " ".join(line.text for line in song.lines).casefold()
    assert all(part.casefold() in text for part in re.split("[, ]", words))

    vocal, backing, mix = (
        soundfile.read(tmp_path / f"{name}.wav", dtype="float32")[0]
        for name in ("vocal", "backing", "mix")
    )
    assert np.abs(vocal + backing - mix).max() < 1e-3
    assert 0.3 < backing.std() / vocal.std() < 1
    assert np.mean(notes_in_tune(song, vocal)) >= 0.9
    heard = zip(song.lines, hear_song(song, vocal), strict=True)
    wrong, sung = np.sum([errors(line.text, text) for line, text in heard], axis=0)
    assert wrong / sung <= most_misheard


def write(language, words, sizes, **options):
    brief, phrases = make_brief(language, words, **options), [phrase(size) for size in sizes]
    keywords = choose_keywords(brief.targets, phrases, get_language(language))
    return list(
        compose(brief, phrases, keywords, range(len(phrases)), load_writer(language, silent))
    )


@pytest.mark.parametrize(
    ("language", "word", "level"), [("en", "energy", "A1"), ("zh", "图书馆", "HSK1")]
)
def test_writers_fill_the_shortest_and_longest_phrases_and_repeat_with_a_seed(
    language, word, level
):
    lines = write(language, [word], [1, 3, 14], level=level, seed=5)
    assert [len(line.syllables) for line in lines] == [1, 3, 14]
    assert [line.keyword for line in lines] == ["", word, word]
    assert lines == write(language, [word], [1, 3, 14], level=level, seed=5)


def test_traditional_words_get_traditional_lines():
    (line,) = write("zh", ["圖書館"], [9])
    assert "圖書館" in line.text
    assert set(line.text).isdisjoint("们书学这个欢")


def test_the_tuning_measure_fails_a_vocal_in_the_wrong_octave():
    songs = {}
    for voice in "high", "low":
        plan = plan_song(
            make_brief("en", lyrics=["The moon is round and yellow"], voice=voice),
            open_tune("twinkle"),
        )
        songs[voice] = write_song(plan, silent)
    vocal = perform_song(songs["low"], plan.arrangement, silent).vocal
    assert all(notes_in_tune(songs["low"], vocal))
    assert not any(notes_in_tune(songs["high"], vocal))


def test_an_english_song_rhymes_keeps_its_stress_and_stays_in_level():
    words = ["kitchen", "banana", "wash", "hungry", "sit down"]
    brief = make_brief("en", words, title="Lunch at Home", level="A1", line_count=12, seed=2)
    plan, english = plan_song(brief, open_tune("clementine")), get_language("en")
    lines = write_song(plan, silent).lines
    checks = [
        check_line(x.text, p, brief) for x, p in zip(lines, plan.arrangement.phrases, strict=True)
    ]
    assert {target for check in checks for target in check.targets_sung} == set(words)
    assert not any(check.above_level for check in checks)
    assert sum(check.clashes for check in checks) <= 1
    assert {line.keyword for line in lines} - {"", *words}, "the expander adds words of its own"
    endings = [ending_of(line.words[-1], line.last_sounds, english) for line in lines]
    assert sum(is_rhymed(endings[at : at + 4]) for at in (0, 4, 8)) >= 2


@pytest.mark.parametrize(
    ("entry", "signs", "other_signs"),
    [
        ("bat (a flying animal)", "fl|wing|night|cave|dark|hang|sleep", "ball|hit|swing"),
        ("bat (a stick to hit a ball)", "ball|hit|swing", "fl[iy]|wing[^s]|cave"),
    ],
)
def test_a_gloss_picks_the_sense(entry, signs, other_signs):
    (line,) = write("en", [entry], [9])
    assert re.search(signs, line.text)
    assert not re.search(rf"\b({other_signs})", line.text)


def test_the_judge_tells_good_english_from_padding():
    pairs = [
        ("We plant the seeds in early spring.", "We plant the seeds in early green."),
        ("My uncle drives a yellow bus.", "My uncle drives a bus it, too."),
        ("I dry my hair with a towel.", "I dry my towel with a hair."),
    ]
    for pair in pairs:
        good, bad = load_writer("en", silent).model.judge.verdicts(pair, "-", "Home")
        assert good.sound > 0.5 > bad.sound


def test_a_mandarin_song_rhymes_follows_its_melody_and_stays_in_level():
    words = ["厨房", "香蕉", "洗", "饿", "坐下"]
    brief = make_brief("zh", words, title="在家吃午饭", level="HSK2", line_count=12, seed=2)
    plan = plan_song(brief, open_tune("clementine"))
    lines = [line.text for line in write_song(plan, silent).lines]
    found = totals([*against_the_plan(lines, plan), *against_the_tune(lines, plan, {})])
    shares = {name: part / whole for name, (part, whole) in found.items()}
    assert (shares["fit"], shares["targets sung"]) == (1, 1)
    assert shares["in level"] > 0.9
    assert shares["rhymed"] > 0.6
    assert shares["contour violation"] < 0.12, "text that ignores its melody has 0.27"


def test_a_one_character_target_is_not_lost_inside_longer_words():
    lines = write("zh", ["周", "子"], [9, 7], level="HSK2")
    assert {line.keyword for line in lines} == {"周", "子"}


def test_the_judge_tells_good_mandarin_from_padding():
    pairs = [
        ("我是一位医生。", "我是一位医生的的。"),
        ("她游泳游得很快。", "她游泳很快乐乐。"),
        ("我用筷子吃面条。", "我用面条吃了筷。"),
    ]
    for pair in pairs:
        (good, _), (bad, _) = load_writer("zh", silent).model.judge.verdicts(pair)
        assert bad < min(good / 2, 0.5)


def test_rewrite_offers_lines_and_sings_the_chosen_one_over_the_same_band(tmp_path):
    options = ["--words", "rain,boots", "--tune", "twinkle", "--lines", 2, "--seed", 1]
    assert manage("song", "--lang", "en", "--out", tmp_path, *options).returncode == 0
    before, old_band = open_song(tmp_path)[0], open_backing(tmp_path)
    offered = manage("rewrite", tmp_path, "--line", 2).stdout.splitlines()
    assert len(offered) >= 3
    assert before.lines[1].text not in offered
    assert open_song(tmp_path)[0] == before

    assert manage("rewrite", tmp_path, "--line", 2, "--text", offered[0]).returncode == 0
    after = open_song(tmp_path)[0]
    assert [line.text for line in after.lines] == [before.lines[0].text, offered[0]]
    assert np.corrcoef(old_band, open_backing(tmp_path))[0, 1] > 0.999
    heard = list(hear_song(after, soundfile.read(tmp_path / "vocal.wav", dtype="float32")[0]))[1]
    assert errors(offered[0], heard)[0] < errors(before.lines[1].text, heard)[0]


def test_a_chorus_returns_with_its_words_on_a_tune_with_slurs():
    brief = make_brief("zh", ["花", "春天"], chorus=True, line_count=6, seed=1)
    plan = plan_song(brief, open_tune("taihu-boat"))
    song = write_song(plan, silent)
    assert len({line.text for line in song.lines}) == 5
    assert (song.lines[5].text, song.lines[5].start > song.lines[4].end - 0.01) == (
        song.lines[2].text,
        True,
    )
    assert [len(syllable.notes) for syllable in song.lines[5].syllables] == [1, 2, 1, 2, 1, 2, 1]
    assert np.mean(notes_in_tune(song, perform_song(song, plan.arrangement, silent).vocal)) > 0.85

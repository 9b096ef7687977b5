import numpy as np
import pytest

from generation.benchmarks.mandarin.scansions import measure_scansions, split
from generation.errors import WordsongError
from generation.lyrics.scansion.melody import gpt2, hmm
from generation.training.scansion import melody
from generation.training.scansion.cantonese import (
    SungLine,
    SungSong,
    cantonese_songs,
    read_cantopop,
    read_icomposer,
    usable_lines,
)

KERN = """!!!OTL: 小貓
**kern	**text	**IPA
*M4/4	*	*
{8cc#L	三	saam1
(8gqq	.	.
8B-J)	個	go3
=1	=1	=1
[4G	人	jan4
4G]}	.	.
4r	.	.
{(8e	飲	jam2
8d)	.	.
4C}	茶	caa4
*-	*-	*-
"""
READINGS = {"三": "saam1", "九": "gau2", "四": "sei3", "零": "ling4", "五": "ng5", "二": "ji6"}
PITCH_OF_TONE = {1: 69, 2: 67, 3: 64, 4: 57, 5: 63, 6: 61}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def random_song(seed, lines=20, follows_tones=True):
    random = np.random.default_rng(seed)

    def line():
        tones = random.integers(1, 7, 12).tolist()
        sung = tones if follows_tones else random.permutation(tones)
        text = "".join(list(READINGS)[tone - 1] for tone in tones)
        return SungLine(text, tuple(tones), tuple(PITCH_OF_TONE[tone] for tone in sung))

    return SungSong(str(seed), tuple(line() for _ in range(lines)))


def test_a_humdrum_phrase_gives_each_syllable_its_first_note(tmp_path):
    write(tmp_path / "songs-cantopop" / "cat.krn", KERN)
    lines = (SungLine("三個人", (1, 3, 4), (73, 58, 55)), SungLine("飲茶", (2, 4), (64, 48)))
    assert read_cantopop(tmp_path) == [SungSong("cat", lines)]


@pytest.mark.parametrize("row", ["4c\t三", "4r\t三\tsaam1"])
def test_a_broken_humdrum_row_is_named(tmp_path, row):
    write(tmp_path / "songs-cantopop" / "cat.krn", f"**kern\t**text\t**IPA\n{row}\n")
    with pytest.raises(WordsongError, match=r"Line 2 of .*cat\.krn"):
        read_cantopop(tmp_path)


def test_icomposer_lines_are_kept_only_with_a_reading_and_a_pitch_for_each_character(tmp_path):
    rows = ["\ufeff三 九 　", "69 67,65 ", "四 零", "60", "五", "la 二", "60 62", "二", "61"]
    write(tmp_path / "songs-icomposer" / "lyrics_note" / "數 .txt", "\n".join(rows))
    lines = (SungLine("三九", (1, 2), (69, 67)), SungLine("二", (6,), (61,)))
    songs = read_icomposer(tmp_path, lambda text: list(map(READINGS.get, text)))
    assert songs == [SungSong("數", lines)]


def test_training_names_a_missing_corpus(tmp_path):
    with pytest.raises(WordsongError, match=r"songs-cantopop holds no \*\.krn files"):
        melody.train([tmp_path])


def test_cantonese_tones_take_the_mandarin_heights_of_their_rank():
    line = SungLine("", tuple(range(1, 10)), ())
    assert line.scansion(5) == (5, 4, 3, 0, 3, 1, 5, 3, 1)
    assert line.scansion(3) == (5, 5, 3, 1, 3, 1, 5, 3, 1)


def test_the_filter_keeps_only_songs_whose_tones_follow_the_melody():
    following = [random_song(seed) for seed in range(5)]
    others = [random_song(seed, follows_tones=False) for seed in range(5)]
    flat = SungSong("flat", (SungLine("三零", (1, 4), (60, 60)),))
    assert cantonese_songs([*others, *following, flat, SungSong("empty", ())]) == following


def test_lines_that_would_start_on_a_neutral_tone_are_dropped():
    low, high = SungLine("零三", (4, 1), (57, 69)), SungLine("三零", (1, 4), (69, 57))
    assert usable_lines([SungSong("", (low, high))]) == [high]


def test_no_song_is_tested_on_that_either_corpus_trains_on():
    songs = [random_song(seed, lines=2) for seed in range(21)]
    songs[5] = SungSong("renamed", songs[10].lines)
    training, testing = split(songs, also_seen=[songs[20]])
    assert len(training) == 18
    assert testing == [songs[0]]


def test_both_trained_methods_learn_which_pitch_takes_which_tone(tmp_path):
    melody.train_scanners(usable_lines([random_song(0, lines=400)]), tmp_path)
    unseen = [line for line in usable_lines([random_song(1, lines=8)]) if 4 in line.tones]
    assert unseen
    for method in (hmm, gpt2):
        for heights in (3, 5):
            for line in unseen:
                assert method.scan(line.pitches, heights, tmp_path) == line.scansion(heights)


def test_the_benchmark_reports_each_method_in_both_heights(tmp_path):
    write(tmp_path / "songs-cantopop" / "cat.krn", KERN)
    for seed in range(4):
        lines = random_song(seed, lines=4, follows_tones=seed < 3).lines
        text = "".join(f"{x.text}\n{' '.join(map(str, x.pitches))}\n" for x in lines)
        write(tmp_path / "songs-icomposer" / "lyrics_note" / f"{seed}.txt", text)
    report = "\n".join(measure_scansions(tmp_path))
    assert "Of 4 iComposer songs, the Cantonese filter passes 3 with 6 tones" in report
    assert report.count("accuracy") == 16
    assert "5 heights, the songs' own tones: accuracy 1.000, violation 0.00%" in report

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.brief import Brief, Sense, make_brief
from generation.errors import WordsError
from generation.language import get_language
from generation.lyrics.check import set_to_notes
from generation.lyrics.rewrite import with_reading
from generation.song import Song
from generation.song_folder import open_song, save_song
from generation.wordlist import parse_words
from tests.helpers import manage, phrase

MANDARIN = get_language("zh")


def brief_of(typed):
    return make_brief("zh", parse_words(typed))


def song_of(*texts, code="zh"):
    brief, language = make_brief(code, lyrics=texts), get_language(code)
    lines = tuple(set_to_notes(text, phrase(language.length(text)), brief) for text in texts)
    return Song(code, "", (), brief.level, "high", 0, lines), brief


def said(line):
    return " ".join(s.sound for s in line.syllables), " ".join(s.hint for s in line.syllables)


@pytest.mark.parametrize(
    ("typed", "sense"),
    [
        ("长 (zhǎng)", Sense("长", reading="zhǎng")),
        ("长 (Zhang3)", Sense("长", reading="zhǎng")),
        ("長（zhǎng）", Sense("長", reading="zhǎng")),
        ("长 (zhang)", Sense("长", reading="zhǎng")),
        ("长 (v) (to grow, zhǎng)", Sense("长", "verb", "to grow", "zhǎng")),
        ("长 (zhǎng: to grow)", Sense("长", "", "to grow", "zhǎng")),
        ("行 (háng, a row)", Sense("行", "", "a row", "háng")),
        ("东西 (dōng xī)", Sense("东西", reading="dōng xī")),
        ("东西 dong1xi1", Sense("东西", reading="dōng xī")),
        ("东西 = dōngxi", Sense("东西", reading="dōng xi")),
        ("一起 (yìqǐ)", Sense("一起", reading="yī qǐ")),
        ("你好 (níhǎo)", Sense("你好", reading="nǐ hǎo")),
        ("绿 (lu:4)", Sense("绿", reading="lǜ")),
        ("一点儿 (yi4 dianr3)", Sense("一点儿", reading="yī diǎnr")),
        ("星期 (xīngqí)", Sense("星期", reading="xīng qí")),
        ("生词,拼音,英文\n行,háng,row", Sense("行", "", "row", "háng")),
        ("word,pinyin\n行,", Sense("行")),
        ("长 (long)", Sense("长", gloss="long")),
        ("盘 (pan for eggs)", Sense("盘", gloss="pan for eggs")),
        ("咖啡 (café)", Sense("咖啡", gloss="café")),
        ("一 (1)", Sense("一")),
        ("长 (cháng/zhǎng)", Sense("长", gloss="cháng/zhǎng")),
    ],
)
def test_a_word_list_gives_readings(typed, sense):
    brief = brief_of(typed)
    assert (brief.sense(sense.target), brief.notices) == (sense, [])
    assert brief_of(str(sense)).sense(sense.target) == sense


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("长 (háng)", "长 (háng)"),
        ("长 (háng to grow)", "长 (háng to grow)"),
        ("长 (zhǎng zhǎng)", "长 (zhǎng zhǎng)"),
        ("长 (chang4)", "长 (chang4)"),
        ("word,pinyin\n苹果,píng", "苹果 (píng)"),
        ("word,pinyin\n长,cháng\n长,zhǎng", "长 (zhǎng)"),
    ],
)
def test_pinyin_that_cannot_be_used_is_named(typed, named):
    (notice,) = brief_of(typed).notices
    assert named in notice


def test_an_english_list_may_have_a_pinyin_column():
    brief = make_brief("en", parse_words("word,pinyin\napple,píngguǒ"))
    assert (brief.targets, brief.senses, brief.notices) == (("apple",), (), [])


@pytest.mark.parametrize(
    ("typed", "text", "sounds", "hints"),
    [
        ("长 (zhǎng)", "草很长", "cao3 hen2 zhang3", "cǎo hěn zhǎng"),
        ("長 (zhǎng)", "長城", "chang2 cheng2", "cháng chéng"),
        ("东西 (dōngxī)", "分东西", "fen1 dong1 xi1", "fēn dōng xī"),
        ("看 (kān)", "不看", "bu4 kan1", "bù kān"),
        ("地 (de)", "地", "de5", "de"),
    ],
)
def test_a_stored_brief_sings_the_teachers_reading_with_sandhi(typed, text, sounds, hints):
    brief = Brief.from_json(json.loads(json.dumps(brief_of(typed).to_json())))
    assert said(set_to_notes(text, phrase(len(text)), brief)) == (sounds, hints)


def test_a_brief_that_was_stored_without_readings_opens():
    stored = brief_of("长 (long)").to_json()
    del stored["unused_readings"], stored["senses"][0]["reading"]
    assert Brief.from_json(json.loads(json.dumps(stored))) == brief_of("长 (long)")


@given(st.sampled_from(sorted(MANDARIN.vocabulary("HSK4"))))
def test_the_pinyin_that_is_shown_can_be_typed_back(word):
    song, _ = song_of(word)
    shown = said(song.lines[0])[1]
    assert with_reading(song, 0, shown) == song
    assert brief_of(f"{word} ({shown.replace(' ', '')})").notices == []


@given(st.text("zhǎng3 cá长很=,'r儿yī", max_size=12))
def test_any_correction_is_made_or_refused(typed):
    song, _ = song_of("很长一点儿")
    try:
        (line,) = with_reading(song, 0, typed).lines
    except WordsError:
        return
    assert all(MANDARIN.phones(s.sound).nucleus and s.hint for s in line.syllables)


@pytest.mark.parametrize(
    ("text", "typed", "sounds", "hints"),
    [
        ("草很长", "长=zhǎng", "cao3 hen2 zhang3", "cǎo hěn zhǎng"),
        ("草很長", "cao3hen3 zhang3", "cao3 hen2 zhang3", "cǎo hěn zhǎng"),
        ("好，长", "Hǎo, zhǎng!", "hao3 zhang3", "hǎo zhǎng"),
        ("不看东西", "看＝kān，东西=dōngxī", "bu4 kan1 dong1 xi1", "bù kān dōng xī"),
        ("不教", "教=jiào", "bu2 jiao4", "bú jiào"),
        ("大一号", "dà yí hào", "da4 yi2 hao4", "dà yí hào"),
        ("一班", "一=yī", "yi1 ban1", "yī bān"),
        ("长一点儿", "cháng yī diǎnr", "chang2 yi4 dianr3", "cháng yì diǎnr"),
    ],
)
def test_a_correction_changes_sound_and_hint(text, typed, sounds, hints):
    assert said(with_reading(song_of(text)[0], 0, typed).lines[0]) == (sounds, hints)


def test_corrections_add_up():
    song = with_reading(song_of("一班很长")[0], 0, "一=yī")
    assert said(with_reading(song, 0, "长=zhǎng").lines[0])[1] == "yī bān hěn zhǎng"


def test_a_correction_reaches_a_chorus_and_outlasts_another_lines_rewrite(tmp_path):
    song, brief = song_of("草很长", "路很长", "草很长")
    save_song(tmp_path, song, brief, None)
    assert (
        "cǎo hěn zhǎng" in manage("rewrite", tmp_path, "--line", 3, "--pinyin", "长=zhǎng").stdout
    )
    assert manage("rewrite", tmp_path, "--line", 2, "--text", "河很长").returncode == 0
    lines = open_song(tmp_path)[0].lines
    assert [line.syllables[-1].hint for line in lines] == ["zhǎng", "cháng", "zhǎng"]
    assert replace(lines[0], syllables=()) == replace(song.lines[0], syllables=())


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("cǎo hěn", "has 3 syllables, and the pinyin has 2"),
        ("", "has 3 syllables, and the pinyin has 0"),
        ("cǎo hěn zhǎn", "“zhǎn” is not a reading of 长"),
        ("长=zhang7", "“zhang7” is not a reading of 长"),
        ("cao hen zhang", "needs a tone"),
        ("行=háng", "“行” is not in this line"),
        ("长 zhǎng", "is unclear"),
    ],
)
def test_a_bad_correction_is_refused(typed, cause):
    with pytest.raises(WordsError, match=cause):
        with_reading(song_of("草很长")[0], 0, typed)


def test_an_english_song_has_no_pinyin_and_is_left_as_it_was(tmp_path):
    save_song(tmp_path, *song_of("The cat", code="en"), None)
    before = (tmp_path / "song.json").read_bytes()
    result = manage("rewrite", tmp_path, "--line", 1, "--pinyin", "māo")
    assert (result.returncode, (tmp_path / "song.json").read_bytes()) == (1, before)
    assert "English, which has no pinyin" in result.stderr

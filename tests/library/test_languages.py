import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.brief import make_brief
from generation.errors import WordsError
from generation.language import get_language
from generation.lyrics.check import check_line
from tests.helpers import phrase

ENGLISH, MANDARIN = get_language("en"), get_language("zh")


def check_in(language, text, notes, level=None, targets=()):
    brief = make_brief(language.code, targets, lyrics=[text], level=level, trust_spelling=True)
    return check_line(text, notes, brief)


def read(language, text):
    return [choices[0] for choices in language.read(text)]


@pytest.mark.parametrize(
    "cut",
    ["Ap-ples", "ta-ble", "home-work", "um-brel-la", "li-on", "teach-ing", "bas-ket", "plane"],
)
def test_english_letters_are_cut_as_they_are_sung(cut):
    assert "-".join(read(ENGLISH, cut.replace("-", ""))[0].pieces) == cut


@pytest.mark.parametrize(
    ("text", "last_sound"),
    [
        ("the wind", "W IH1 N D"),
        ("we wind", "W AY1 N D"),
        ("we live", "L IH1 V"),
        ("I can read", "R IY1 D"),
        ("I have read", "R EH1 D"),
        ("please close", "K L OW1 Z"),
        ("very close", "K L OW1 S"),
        ("pyjamas", "M AH0 Z"),
        ("organise", "N AY2 Z"),
        ("litre", "T ER0"),
        ("flavour", "V ER0"),
        ("schoolbag", "B AE2 G"),
        ("café", "F EY1"),
        ("the zebra's", "B R AH0 Z"),
    ],
)
def test_english_reading_follows_the_context(text, last_sound):
    assert read(ENGLISH, text)[-1].sounds[-1] == last_sound


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        ("Apple", "apple"),
        ("APPLE.", "apple"),
        ("monday", "Monday"),
        ("London", "London"),
        ("China", "China"),
        ("don’t", "don't"),
        (" look  after ", "look after"),
    ],
)
def test_english_targets_are_tidied(typed, target):
    assert ENGLISH.target(typed) == target


@pytest.mark.parametrize(
    ("language", "typed", "cause"),
    [
        (ENGLISH, "苹果", "not an English word"),
        (ENGLISH, "xkcdq", "check its spelling"),
        (ENGLISH, "7", "write the number in words"),
        (ENGLISH, "?!", "no letters"),
        (ENGLISH, "salt & pepper", "punctuation inside"),
        (ENGLISH, "asdfgh", "check its spelling"),
        (MANDARIN, "一边…一边…", "several parts"),
        (MANDARIN, "apple", "not a Mandarin word"),
        (MANDARIN, "píngguǒ", "Chinese characters"),
        (MANDARIN, "りんご", "not a Mandarin word"),
    ],
)
def test_a_word_that_cannot_be_sung_is_named(language, typed, cause):
    with pytest.raises(WordsError, match=cause) as refusal:
        language.target(typed)
    assert typed in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "sounds"),
    [
        ("银行", "yin2 hang2"),
        ("行走", "xing2 zou3"),
        ("朋友", "peng2 you5"),
        ("买东西", "mai3 dong1 xi5"),
        ("你好", "ni2 hao3"),
        ("你好，小猫", "ni2 hao3 xiao3 mao1"),
        ("小老虎", "xiao3 lao2 hu3"),
        ("不是不好", "bu2 shi4 bu4 hao3"),
        ("一个一起", "yi2 ge5 yi4 qi3"),
        ("星期一去", "xing1 qi1 yi1 qu4"),
        ("一只猫跑得快", "yi4 zhi1 mao1 pao3 de5 kuai4"),
        ("高兴地唱", "gao1 xing4 de5 chang4"),
        ("路很长", "lu4 hen3 chang2"),
        ("雨点儿", "yu2 dianr3"),
        ("儿子和女儿", "er2 zi5 he2 nv3 er2"),
        ("學習", "xue2 xi2"),
    ],
)
def test_mandarin_is_read_as_it_is_spoken(text, sounds):
    assert " ".join(sound for word in read(MANDARIN, text) for sound in word.sounds) == sounds
    assert MANDARIN.length(text) == len(sounds.split())


def test_pinyin_hints_keep_the_written_third_tone():
    hints = [hint for word in read(MANDARIN, "你好绿色的") for hint in word.hints]
    assert hints == ["nǐ", "hǎo", "lǜ", "sè", "de"]


@pytest.mark.parametrize(("language", "level"), [(ENGLISH, "B2"), (MANDARIN, "HSK6")])
def test_every_word_that_a_writer_may_use_has_the_length_that_the_search_counts(language, level):
    for text, length in language.vocabulary(level).items():
        words = read(language, text)
        assert sum(map(len, words)) == length, text
        assert "".join(piece for word in words for piece in word.pieces) == text
        assert all(language.phones(sound).nucleus for word in words for sound in word.sounds)


@given(
    st.sampled_from([ENGLISH, MANDARIN]),
    st.text(max_size=8) | st.text("儿一不好兒女子嗯ab'-s ", max_size=6),
)
def test_any_typed_word_is_refused_or_can_be_set_to_notes(language, typed):
    try:
        (target,) = make_brief(language.code, [typed], trust_spelling=True).targets
        read(language, target)
    except WordsError:
        return
    check = check_in(language, target, phrase(language.length(target)), targets=[target])
    assert check.fits
    assert check.targets_sung == (target,)


def test_a_shorter_reading_is_used_only_when_the_phrase_needs_it():
    counts = [check_in(ENGLISH, "my family", phrase(n), "A1").syllable_count for n in (2, 3, 4, 5)]
    assert counts == [3, 3, 4, 4]


@pytest.mark.parametrize(
    ("language", "text", "target", "is_sung"),
    [
        (ENGLISH, "Apples, please!", "apple", True),
        (ENGLISH, "We are swimming", "swim", True),
        (ENGLISH, "I look after you", "look after", True),
        (ENGLISH, "A pineapple", "apple", False),
        (ENGLISH, "Good news", "new", False),
        (MANDARIN, "我有一只小猫", "猫", True),
        (MANDARIN, "我喜欢熊猫", "猫", False),
        (MANDARIN, "大学生活很好", "学生", False),
    ],
)
def test_a_target_counts_only_as_a_whole_word(language, text, target, is_sung):
    check = check_in(language, text, phrase(4), targets=[target])
    assert bool(check.targets_sung) == is_sung


def test_check_names_hard_and_unsuitable_words_but_not_the_teachers_own():
    check = check_in(ENGLISH, "Guns and wine are hazardous", phrase(7), "A2", ["wine"])
    assert (check.unsuitable, check.above_level) == (("Guns",), ("hazardous",))
    assert check_in(MANDARIN, "奶奶喝牛奶和啤酒", phrase(8), "HSK3").unsuitable == ("啤酒",)


def test_stress_and_tones_that_pull_against_the_notes_are_counted():
    weak_strong = phrase(2, strengths=[1, 3])
    assert [check_in(ENGLISH, w, weak_strong, "A1").clashes for w in ("apple", "today")] == [1, 0]
    rising = phrase(2, pitches=[60, 67])
    assert [check_in(MANDARIN, w, rising, "HSK1").clashes for w in ("大雨", "雨衣")] == [1, 0]


@pytest.mark.parametrize(
    ("language", "words"),
    [(ENGLISH, ("today", "play", "happy")), (MANDARIN, ("阳光", "太阳", "明天"))],
)
def test_rhyme(language, words):
    first, second, other = (language.rhyme(read(language, word)[-1].sounds) for word in words)
    assert first == second != other

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.brief import Brief, Sense, make_brief
from generation.errors import SpellingError, WordsError
from generation.language import get_language
from generation.language.tagger import PARTS_OF_SPEECH
from generation.lyrics.check import check_line
from generation.wordlist import parse_known_words, parse_words
from tests.helpers import phrase

ENGLISH = get_language("en")


def check(text, brief):
    return check_line(text, phrase(8), brief)


@pytest.mark.parametrize(
    ("typed", "part", "gloss"),
    [
        ("bat (noun)", "noun", ""),
        ("bat (N.)", "noun", ""),
        ("bat v.", "verb", ""),
        ("bat (n./v.)", "", ""),
        ("bat (a small, flying animal)", "", "a small, flying animal"),
        ("bat = flying animal", "", "flying animal"),
        ("bat: it flies", "", "it flies"),
        ("bat - murciélago", "", "murciélago"),
        ("bat (n: not a bird)", "noun", "not a bird"),
        ("bat (n) not a bird", "noun", "not a bird"),
        ("bat /bæt/ n. 蝙蝠，球棒", "noun", "蝙蝠, 球棒"),
        ("bat（名）蝙蝠", "noun", "蝙蝠"),
    ],
)
def test_a_note_picks_the_sense(typed, part, gloss):
    assert parse_words(f"ball\n{typed}\ncat") == [
        Sense("ball"),
        Sense("bat", part, gloss),
        Sense("cat"),
    ]


@pytest.mark.parametrize(
    "typed",
    [
        'Word,Part of speech,Meaning\nbat,n.,"a small, flying animal"\nwatch,verb,',
        "meaning\tPOS\tword\na small, flying animal\tnoun\tbat\n\tv\twatch",
        "| Word | POS | Meaning |\n|--|--|--|\n| bat | n | a small, flying animal |\n| watch | v |",
        "1. bat: n. a small, flying animal\n2. watch: v.",
        "bat (noun: a small, flying animal), watch v.",
    ],
)
def test_tables_and_glossaries_carry_senses(typed):
    assert parse_words(typed) == [
        Sense("bat", "noun", "a small, flying animal"),
        Sense("watch", "verb"),
    ]


def test_mandarin_words_carry_senses_too():
    brief = make_brief("zh", parse_words("苹果（名）：apple\n跑 pǎo to run, to flee"))
    assert brief.senses == (
        Sense("苹果", "noun", "apple"),
        Sense("跑", "", "to run, to flee", reading="pǎo"),
    )


@given(
    st.lists(
        st.builds(
            Sense,
            st.sampled_from(["bat", "look after", "苹果"]),
            st.sampled_from(["", *PARTS_OF_SPEECH]),
            st.sampled_from(["", "not heavy", "red, round; sweet!", "a = b: c", "跑 - 快"]),
        )
    )
)
def test_senses_read_back_as_the_form_shows_them(senses):
    assert parse_words(", ".join(map(str, senses))) == senses


@given(st.lists(st.sampled_from([*'()[]:=-,/|"\n\t 猫1.', "n", "cat", "word", "sb", "to", "a"])))
def test_any_list_makes_a_brief_or_is_refused(pieces):
    try:
        brief = make_brief("en", parse_words("".join(pieces)), trust_spelling=True)
    except WordsError:
        return
    assert all(target in check(target, brief).targets_sung for target in brief.targets)


def test_one_spelling_has_one_sense():
    assert make_brief("en", ["bat", "Bat (n)"]).senses == (Sense("bat", "noun"),)
    with pytest.raises(WordsError, match="two senses of one word"):
        make_brief("en", ["bat (animal)", "bat (for sport)"])


@pytest.mark.parametrize(
    ("typed", "forms"),
    [
        ("water", "water"),
        ("sand", "sand"),
        ("dog", "dog|dogs"),
        ("go", "go|goes|going"),
        ("water (v)", "water|waters|watered|watering"),
        ("watch (n)", "watch|watches"),
        ("to swim", "swim|swims|swimming"),
        ("to school", "to school"),
        ("a cat", "cat|cats"),
        ("a lot of", "a lot of"),
        ("quokka (n)", "quokka|quokkas"),
        ("look after sb/sth", "look after|looks after|looked after|looking after"),
        ("pick sth up", "pick up|picks up|picked up|picking up"),
        ("brush one's teeth", "brush your teeth|brushed your teeth|brushing your teeth"),
        ("bus stop", "bus stop|bus stops"),
        ("cup of tea", "cup of tea|cups of tea"),
        ("thank you", "thank you"),
        ("good morning", "good morning"),
    ],
)
def test_a_target_has_its_usual_regular_forms(typed, forms):
    brief = make_brief("en", [typed])
    assert "|".join(brief.forms(brief.targets[0])) == forms


def test_a_phrase_with_a_gap_for_other_words_is_refused():
    with pytest.raises(WordsError, match="has a gap"):
        make_brief("en", ["take sb to school"])


def test_exact_words_take_no_endings():
    words, line = ["be good at", "bus stop"], "She is good at bus stops"
    assert check(line, make_brief("en", words)).targets_sung == tuple(words)
    assert check(line, make_brief("en", words, inflect=False)).targets_sung == ()


@pytest.mark.parametrize(
    ("typed", "text", "sounds"),
    [
        ("wind (v)", "wind", ("W AY1 N D",)),
        ("wind (n)", "to wind", ("W IH1 N D",)),
        ("live (adj)", "live", ("L AY1 V",)),
        ("to record", "records", ("R IH0", "K AO1 R D Z")),
    ],
)
def test_a_part_of_speech_picks_a_heteronyms_sound(typed, text, sounds):
    assert check(text, make_brief("en", [typed])).words[-1].sounds == sounds


@pytest.mark.parametrize(
    ("word", "syllables"), [("quokka", 2), ("Pikachu", 3), ("emoji", 3), ("Jayda's", 2)]
)
def test_an_unlisted_word_is_sung_and_the_teacher_is_told(word, syllables):
    brief = make_brief("en", [word, "cat"])
    assert ENGLISH.length(word) == syllables
    assert brief.notices == [f"Not in the dictionary, so check the spelling and the sound: {word}."]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("elefant", "elephant"), ("aplpe", "apple"), ("Bananna", "banana"), ("freind", "friend")],
)
def test_a_likely_misspelling_is_refused_unless_the_teacher_insists(typed, meant):
    for options in {"words": [typed]}, {"lyrics": [f"I see my {typed}"]}:
        with pytest.raises(SpellingError, match=f"“{typed}” may be a misspelling of “{meant}”"):
            make_brief("en", **options)
        make_brief("en", trust_spelling=True, **options)


@given(st.text("abcdefghijklmnopqrstuvwxyz'-", min_size=1, max_size=12))
def test_any_letters_are_refused_or_give_syllables_that_the_voice_can_sing(letters):
    try:
        words = [choices[0] for choices in ENGLISH.read(letters)]
    except WordsError:
        return
    assert all(ENGLISH.phones(sound).nucleus for word in words for sound in word.sounds)


def test_a_level_holds_its_words_forms_but_not_words_that_only_look_like_them():
    a1 = make_brief("en", ["cat"], level="A1").vocabulary
    assert {"went", "children", "bigger", "isn't", "I", "Monday", "thirteen"} <= set(a1)
    assert {"siren", "penal", "dogged", "informations", "penis", "kill"}.isdisjoint(a1)
    assert ENGLISH.in_level("mother's", "A1")


def test_known_words_stand_alone_or_beside_a_level():
    known, line = ["to swim", "mouse", "volcanoes"], "The mice swam to a volcano today"
    alone = make_brief("en", ["cat"], known_words=known)
    assert (alone.level, check(line, alone).above_level) == ("", ("today",))
    assert alone.vocabulary["volcano"] == 3
    assert alone.vocabulary is make_brief("en", ["dog"], known_words=known[::-1]).vocabulary
    assert check(line, make_brief("en", ["cat"], known_words=known, level="A1")).above_level == ()


def test_known_words_work_in_mandarin():
    brief = make_brief("zh", ["猫"], known_words=parse_known_words("喜歡 鱼"))
    assert check("我的猫喜欢吃鱼", brief).above_level == ("吃",)
    assert "喜欢" in brief.vocabulary


def test_unreadable_known_words_are_named_and_never_sung():
    known = parse_known_words("Pets: cat, dog\npig (n), cow, elefant, 7, colo(u)r")
    brief = make_brief("en", ["sun"], known_words=known)
    assert brief.known_words == ("cat", "cow", "dog", "pets", "pig")
    assert brief.notices[0].endswith("elefant, 7, colo(u)r.")


@pytest.mark.parametrize(
    ("known", "cause"), [([], "is empty"), (["cat"] * 5001, "limit is 5,000"), (["猫"], "Most of")]
)
def test_a_useless_list_of_known_words_is_refused(known, cause):
    with pytest.raises(WordsError, match=cause):
        make_brief("en", ["sun"], known_words=known)


def test_briefs_are_stored_and_older_ones_still_load():
    brief = make_brief("en", ["bat (n: an animal)"], known_words=["sky"], inflect=False)
    assert Brief.from_json(json.loads(json.dumps(brief.to_json()))) == brief
    older = {"language": "en", "targets": ["cat"], "level": "A2", "title": "", "line_count": None}
    older |= {"seed": 0, "voice": "high", "lyrics": []}
    assert Brief.from_json(older) == make_brief("en", ["cat"])

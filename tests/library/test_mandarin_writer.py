"""The Mandarin writer, on tiny models that take the real training and loading paths."""

import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import SentencePieceUnigramTokenizer
from transformers import (
    BertConfig,
    BertForMaskedLM,
    BertTokenizer,
    MBartConfig,
    MBartForConditionalGeneration,
    PreTrainedTokenizerFast,
)

from generation.brief import make_brief
from generation.errors import ModelError, WordsongError
from generation.language import get_language
from generation.language.contour import violations
from generation.language.mandarin import simplified
from generation.lyrics.check import check_line
from generation.lyrics.compose import candidates
from generation.lyrics.corpus import corpus_of, read_corpus
from generation.lyrics.placing import place_targets
from generation.lyrics.scansion.asks import CUES, Ask
from generation.lyrics.scansion.bert import Alphabet, WriterAdapter
from generation.lyrics.scansion.generator import Mix
from generation.lyrics.scansion.model import WEIGHTS, load_model, load_translator
from generation.lyrics.scansion.prosody import Prosody
from generation.lyrics.scansion.readers import Proposer
from generation.lyrics.scansion.seams import blurs_target
from generation.lyrics.scansion.symbols import l_scansion
from generation.lyrics.scansion.topic import Topic
from generation.lyrics.scansion.writer import MandarinWriter, in_their_script
from generation.lyrics.search import Unit
from generation.lyrics.tree import Tree
from generation.lyrics.writer import LineRequest
from generation.music.tune import Note, Phrase, Strength
from generation.training.graded import JudgedLine
from generation.training.scansion import mbart
from generation.training.scansion.adapters import train_adapters
from generation.training.scansion.bert import Pupil
from generation.training.scansion.examples import lessons_from, plain_sentences, pseudo_melody
from tests.helpers import phrase

MANDARIN = get_language("zh")
SONGS = read_corpus(corpus_of("zh"))
KNOWN = "猫 狗 花 书 看 吃 喜欢 朋友 学校 高兴 包 桌子 天 家 大 水".split()


def tiny_bert(tokenizer, seed=0):
    torch.manual_seed(seed)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 2}
    config = BertConfig(
        vocab_size=len(tokenizer), num_hidden_layers=2, initializer_range=0.1, **sizes
    )
    return BertForMaskedLM(config).eval().requires_grad_(False)


@pytest.fixture(scope="module")
def tokenizer():
    signs = sorted(set("：".join(line.text for song in SONGS[::8] for line in song.lines)))
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    return BertTokenizer({sign: at for at, sign in enumerate(specials + signs)})


@pytest.fixture(scope="module")
def trained(tokenizer, tmp_path_factory):
    """The folders of a BERT, of its adapters and of an mBART."""
    folder, weights, translator = map(tmp_path_factory.mktemp, ("bert", "weights", "mbart"))
    tiny_bert(tokenizer).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    judged = [JudgedLine("我喜欢猫。", 2), JudgedLine("猫欢我的的的喜。", 0)] * 6000
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORDSONG_MANDARIN_MODEL", str(folder))
        train_adapters(SONGS[:4], SONGS[4:12], [judged], weights)
    mbart.train_mbart(SONGS[:12], "", translator)
    return folder, weights, translator


@pytest.fixture(scope="module")
def writer(trained):
    return MandarinWriter(load_model(*trained))


def test_the_corpus_is_large_and_its_lines_are_sentences_of_a_singable_length():
    lines = [line.text for song in SONGS for line in song.lines]
    assert len(set(lines)) > 40_000
    assert {song.level for song in SONGS} == {"HSK1", "HSK2", "HSK3", "HSK4"}
    assert all(x[-1] in "。？！" and 4 <= len(x[:-1].replace("，", "")) <= 12 for x in lines)


def test_public_sentences_with_names_latin_letters_or_drink_are_left_out(tmp_path):
    rows = ["汤姆喜欢猫。", "Tom喜欢猫。", "我喜欢啤酒。", "我們喜歡貓。", "好。", "你好。我很好。"]
    for name, text in (
        ("zh-tatoeba/cmn_sentences_clean.tsv", "".join(f"1\tcmn\t{row}\n" for row in rows)),
        ("zh-storybooks/stories.jsonl", '{"pages": ["他的床太短了。他很高！"]}'),
    ):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text, encoding="utf-8")
    texts = [song.lines[0].text for song in plain_sentences(tmp_path)]
    assert texts == ["我们喜欢猫。", "他的床太短了。", "他很高！"]


def test_a_pseudo_melody_follows_its_tones_all_but_always():
    rng, wrong, steps = random.Random(0), 0, 0
    for line in (line for song in SONGS[:50] for line in song.lines):
        sounds = [sound for (word,) in MANDARIN.read(line.text) for sound in word.sounds]
        wrong += violations(l_scansion(sounds, 5), pseudo_melody(sounds, rng))
        steps += len(sounds)
    assert 0.02 < wrong / steps < 0.05


def test_cues_count_syllables_and_follow_the_keyword_and_the_scansion():
    ask = Ask("点儿", 4, 5, (4, 1, 5, 0), "an")
    assert ask.cues("") == ("<left 4>", "<owed>", "<rhyme an>", "<none>", "<0 5:4>", "<1 5:1>")
    assert ask.cues("快点儿，") == (
        "<left 2>",
        "<none>",
        "<rhyme an>",
        "<-1 5:1>",
        "<0 5:5>",
        "<1 5:0>",
    )
    for lesson in lessons_from(SONGS[::100], random.Random(0)):
        for ask, line in lesson.lines:
            assert ask.keyword in line
            assert {cue for at in range(len(line)) for cue in ask.cues(line[:at])} <= set(CUES)


@torch.no_grad()
def test_bert_writes_with_the_likelihoods_that_it_was_trained_on(tokenizer):
    """So training hides each character's future, and the compiled form is the same model."""
    model, alphabet = tiny_bert(tokenizer), Alphabet(tokenizer)
    adapter = WriterAdapter(model, alphabet).requires_grad_(False)
    for weight in adapter.parameters():
        torch.nn.init.normal_(weight, std=0.1)
    (lesson,) = lessons_from(SONGS[:1], random.Random(0))
    tree, song, nats = Tree(Proposer(model, alphabet, adapter)), alphabet.framed(lesson.title), []
    for ask, line in lesson.lines:
        for at, token in enumerate(alphabet.encode(line)):
            text = (*song, *alphabet.line(ask.keyword, line[:at]), alphabet.mask(ask, line[:at]))
            nats.append(-tree.next_tokens([text])[0, token])
        song += alphabet.line(ask.keyword, line)
    loss = Pupil(model, alphabet, adapter).loss([lesson])
    assert np.mean(nats) == pytest.approx(float(loss), abs=0.005)


def test_the_judge_learns_its_grades_and_reads_each_line_alone(writer):
    lines = ["我喜欢猫。", "猫欢我的的的喜。"]
    good, bad = writer.model.judge.verdicts(lines)
    assert good[0] > 0.6 > 0.4 > bad[0]
    assert writer.model.judge.verdicts(lines[1:])[0] == pytest.approx(bad, abs=0.01)


@given(
    st.sampled_from(["猫", "图书馆", "一点儿", "犇"]),
    st.lists(st.integers(55, 70), min_size=5, max_size=11),
    st.sampled_from([Mix(), Mix(heights=3, mbart=1), Mix(heights=0, mbart=0)]),
)
@settings(max_examples=12, deadline=None)
def test_even_witless_models_keep_to_notes_target_words_and_contour(writer, target, pitches, mix):
    brief, notes = make_brief("zh", [target], known_words=KNOWN), phrase(len(pitches), pitches)
    first = check_line("大家", phrase(2), brief).to_line("")
    request = LineRequest(brief, notes, target, 1, {0: first})
    found = [one.check for one in candidates(request, replace(writer, mix=mix))]
    assert (found[0].fits, found[0].targets_sung) == (True, (target,))
    assert set(found[0].text) <= set("".join([*KNOWN, *MANDARIN.grammar_words, target, "，。？！"]))
    assert found[0].clashes <= 1 + len(target) // 2


def test_a_search_that_must_rhyme_offers_only_rhymes(writer):
    brief = make_brief("zh", ["猫"], known_words=KNOWN)
    first = check_line("大家", phrase(2), brief).to_line("")
    proposals = writer.propose(LineRequest(brief, phrase(6), "猫", 1, {0: first}, must_rhyme=True))
    assert proposals
    assert {proposal.text[-2] for proposal in proposals} <= set("花家大他她它那下吗吧啊")


@pytest.mark.parametrize(("words", "title"), [(["貓", "臺灣"], ""), (["朋友"], "我們的學校")])
def test_traditional_words_or_a_traditional_title_give_traditional_lines(writer, words, title):
    brief = make_brief("zh", words, title=title, known_words=KNOWN)
    texts = [p.text for p in writer.propose(LineRequest(brief, phrase(9), words[-1], 0, {}))]
    assert all(words[-1] in text for text in texts)
    assert set("".join(texts)).isdisjoint("猫书欢学兴们这个没会")
    assert any(simplified(text) != text for text in texts)


@pytest.mark.parametrize(
    ("targets", "title", "line", "written"),
    [
        (["隻"], "", "我 只 有 一 个 朋友", "我只有一個朋友"),
        (["髮", "麵"], "", "我 发现 前面 有 花", "我發現前面有花"),
        (["朋友", "台灣"], "", "我们 去 台湾", "我們去台灣"),
        (["学习"], "我們的學校", "我们 学习 汉语", "我们学习汉语"),
        (["朋友"], "我們的學校", "我们 是 朋友", "我們是朋友"),
    ],
)
def test_a_line_keeps_to_one_script_and_only_its_keyword_is_respelt(targets, title, line, written):
    brief = make_brief("zh", ["貓", *targets] if title == "" else targets, title=title)
    request = LineRequest(
        brief, phrase(6), brief.targets[-1] if len(targets[-1]) > 1 else "", 0, {}
    )
    assert in_their_script(line.split(), request) == written


def test_damaged_weights_are_named(trained, tmp_path):
    for name in "writer", "model":
        (tmp_path / f"{name}.safetensors").write_text("damaged")
    with pytest.raises(ModelError, match=r"Mandarin weights in .* are damaged"):
        load_model(trained[0], tmp_path, trained[2])
    with pytest.raises(ModelError, match=r"mBART weights in .* are damaged"):
        load_model(*trained[:2], tmp_path)


def notes(*spans, strong=()):
    return Phrase(
        tuple(
            (Note(60, start, end, strength=Strength.DOWNBEAT if at in strong else Strength.BEAT),)
            for at, (start, end) in enumerate(spans)
        )
    )


def cost_of(line, melody, readings=None):
    units, prosody = (
        [Unit(word, (), len(word)) for word in line.split()],
        Prosody(melody, 10, readings or {}),
    )
    return sum(prosody.cost(units[:at], unit) for at, unit in enumerate(units))


@pytest.mark.parametrize(
    ("melody", "better", "worse"),
    [
        (notes((0, 0.3), (0.3, 0.6), (1, 1.3)), "大家 好", "看 大家"),
        (notes((0, 1), (1, 1.3), (1.3, 1.6)), "看 大家", "大家 好"),
        (notes((0, 0.3), (0.3, 0.6), (0.6, 2)), "看 大家", "看 妈妈"),
        (notes((0, 0.3), (0.3, 0.6), (0.6, 0.9), strong=[1]), "看 妈妈", "妈妈 看"),
        (notes((0, 0.3), (0.3, 0.6), (0.6, 2)), "我 看 花", "我 看 书"),
    ],
    ids=["rest", "long note", "neutral on a long note", "neutral on the downbeat", "open vowel"],
)
def test_words_suit_the_rhythm(melody, better, worse):
    assert cost_of(better, melody) < cost_of(worse, melody)


@pytest.mark.parametrize(
    ("line", "pitches", "wrong"),
    [
        ("你 好", [64, 60], 0),
        ("你 好", [60, 64], 1),
        ("看 我 跑", [64, 62, 60], 0),
        ("不 去", [64, 60], 1),
        ("银行", [64, 60], 0),
        ("朋友", [60, 64], 1),
    ],
)
def test_the_contour_is_that_of_the_spoken_tones(line, pitches, wrong):
    assert cost_of(line, phrase(len(pitches), pitches)) == pytest.approx(10 * wrong)


def test_the_search_follows_a_teachers_reading():
    rising, brief = phrase(2, [60, 64]), make_brief("zh", ["长 (zhǎng)"])
    assert (cost_of("没 长", rising), cost_of("没 长", rising, brief.readings)) == (0, 10)


@pytest.mark.parametrize(
    ("line", "target", "is_blurred"),
    [
        ("再见 面", "再见", True),
        ("小狗 狗", "小狗", True),
        ("周 末", "周", True),
        ("火车 上", "火车", False),
        ("有 猫", "猫", False),
    ],
)
def test_a_neighbour_that_takes_half_of_the_target_is_noticed(line, target, is_blurred):
    assert blurs_target(*line.split(), target) == is_blurred


def test_words_belong_to_a_theme_or_stray_from_it():
    topic = Topic("下雨天", ("雨伞", "湿"))
    assert topic.belonging("雨衣") > 1 > topic.belonging("熊猫") + topic.belonging("我们")
    assert topic.strays("熊猫") > topic.strays("雨衣") == topic.strays("我们") == 0


def test_a_target_goes_to_a_line_that_its_tones_can_follow():
    rising, falling = phrase(6, list(range(60, 66))), phrase(6, list(range(66, 60, -1)))
    brief = make_brief("zh", ["朋友", "老师"])
    assert place_targets(brief, [rising, falling], brief.targets, [0, 1]) == ["老师", "朋友"]
    assert place_targets(brief, [phrase(6)] * 2, brief.targets, [0, 1]) == ["朋友", "老师"]


def test_a_bert_without_adapters_still_writes(trained, tokenizer, tmp_path):
    tiny_bert(tokenizer, seed=1).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    with pytest.raises(ModelError, match="trained for another model"):
        load_model(tmp_path, *trained[1:])
    writer = MandarinWriter(load_model(tmp_path, WEIGHTS.shipped, trained[2]))
    request = LineRequest(make_brief("zh", ["猫"]), phrase(5), "猫", 0, {})
    assert candidates(request, writer)[0].check.targets_sung == ("猫",)


def test_any_mbart_checkpoint_can_be_fine_tuned_and_then_writes(writer, tmp_path, monkeypatch):
    """Like mbart-large-cc25, this one has subwords, scaled embeddings and none of the cues."""
    pieces, checkpoint, out = SentencePieceUnigramTokenizer(), tmp_path / "small", tmp_path / "out"
    specials = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    texts = (line.text for song in SONGS[-9:] for line in song.lines)
    pieces.train_from_iterator(texts, 500, False, list(specials.values()), unk_token="<unk>")
    subwords = PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, **specials)
    subwords.save_pretrained(checkpoint)
    sizes = {"encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32}
    config = MBartConfig(vocab_size=len(subwords), d_model=32, scale_embedding=True, **sizes)
    MBartForConditionalGeneration(config).save_pretrained(checkpoint)
    with pytest.raises(ModelError, match="has not learned scansion"):
        load_translator(checkpoint)
    with pytest.raises(WordsongError, match="Set WORDSONG_MANDARIN_MBART"):
        mbart.train([tmp_path, checkpoint])

    monkeypatch.setattr(mbart, "_FINE_TUNING_RATE", 5e-3)
    mbart.train_mbart(SONGS[:2] * 40, str(checkpoint), out)
    translator = load_translator(out)
    seen, unseen = (mbart.pairs_from(songs, random.Random(1)) for songs in (SONGS[:2], SONGS[-2:]))
    assert mbart.loss(translator, seen) < mbart.loss(translator, unseen) - 0.5
    tuned = MandarinWriter(replace(writer.model, translator=translator), Mix(mbart=1))
    request = LineRequest(make_brief("zh", ["猫"]), phrase(5), "猫", 0, {})
    assert candidates(request, tuned)[0].check.fits

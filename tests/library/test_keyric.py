"""The English writer, on a tiny model that takes the real training and loading paths."""

import random
import re

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from tokenizers import ByteLevelBPETokenizer
from transformers import (
    GPT2Config,
    GPT2LMHeadModel,
    LlamaConfig,
    LlamaForCausalLM,
    PreTrainedTokenizerFast,
)

from generation.brief import make_brief
from generation.errors import ModelError, WordsongError
from generation.language import get_language
from generation.lyrics.check import check_line
from generation.lyrics.compose import candidates
from generation.lyrics.corpus import CorpusLine, read_corpus
from generation.lyrics.graph import Graph
from generation.lyrics.keyric.generator import CORPUS
from generation.lyrics.keyric.guider import Guider
from generation.lyrics.keyric.model import WEIGHTS, load_model
from generation.lyrics.keyric.outline import outline
from generation.lyrics.keyric.prompts import Prompter, with_count
from generation.lyrics.keyric.readers import AnyModel, Llama, readers_for
from generation.lyrics.keyric.roles import GENERATOR, GUIDER, Adapter, Role
from generation.lyrics.keyric.writer import EnglishWriter
from generation.lyrics.low_rank import merge
from generation.lyrics.tree import Tree
from generation.lyrics.writer import LineRequest
from generation.music.library import built_in_tunes
from generation.music.tune import Strength
from generation.pipeline import plan_song
from generation.training.graded import JudgedLine
from generation.training.keyric.adapters import train, train_adapters
from generation.training.keyric.examples import generator_examples
from generation.training.loop import fit, training_in
from tests.helpers import phrase

SONGS = read_corpus(CORPUS)


def tiny_llama(vocabulary=20, seed=0):
    torch.manual_seed(seed)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 4}
    sizes["num_key_value_heads"] = 2
    config = LlamaConfig(vocab_size=vocabulary, num_hidden_layers=5, initializer_range=0.2, **sizes)
    return LlamaForCausalLM(config).eval()


def stirred(model, design):
    adapter = Adapter(model, design)
    for weight in adapter.parameters():
        torch.nn.init.normal_(weight, std=0.1)
    return adapter


@pytest.fixture(scope="module")
def tokenizer():
    pairs = ByteLevelBPETokenizer()
    texts = (f" {line.text}" for song in SONGS[::10] for line in song.lines)
    pairs.train_from_iterator(texts, 1500, show_progress=False, special_tokens=["<|end|>"])
    return PreTrainedTokenizerFast(tokenizer_object=pairs._tokenizer, eos_token="<|end|>")


@pytest.fixture(scope="module")
def trained(tokenizer, tmp_path_factory):
    """The folders of a model and of its weights."""
    folder, weights = tmp_path_factory.mktemp("model"), tmp_path_factory.mktemp("weights")
    tiny_llama(len(tokenizer)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    judged = [JudgedLine("I like the sun.", 2), JudgedLine("I sun the like.", 0)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORDSONG_ENGLISH_MODEL", str(folder))
        train_adapters(SONGS[:6], SONGS[6:18], {}, [judged], weights)
    return folder, weights


@pytest.fixture(scope="module")
def writers(trained):
    """With its own adapters, and as a model for which none were trained."""
    folder, weights = trained
    return [EnglishWriter(load_model(folder, each)) for each in (weights, WEIGHTS.shipped)]


def test_the_corpus_is_large_plain_and_fit_for_children():
    lines = [line.text for song in SONGS for line in song.lines]
    assert len(set(lines)) > 25_000
    assert {song.level for song in SONGS} == {"A1", "A2", "B1"}
    assert all(line.isascii() and line[-1] in ".?!" for line in lines)
    assert 0.02 < sum(song.is_held_out for song in SONGS) / len(SONGS) < 0.06


def test_a_corpus_line_keeps_its_note_apart_and_a_stray_line_is_named(tmp_path):
    (tmp_path / "a.txt").write_text("# Bats | A1\nA bat flies. {bat: an animal}\n\n")
    assert read_corpus(tmp_path)[0].lines == (CorpusLine("A bat flies.", "bat", "an animal"),)
    (tmp_path / "a.txt").write_text("A bat flies.\n")
    with pytest.raises(WordsongError, match="Line 1"):
        read_corpus(tmp_path)


def test_each_token_carries_the_syllables_that_are_left(tokenizer):
    prompter = Prompter(tokenizer)
    pieces = prompter.line("We see the elephant, too.")
    left = {prompter.decode([t for t, _ in pieces[: i + 1]]): n for i, (_, n) in enumerate(pieces)}
    assert (left[" We"], left[" We see the elephant"], left[" We see the elephant, too"]) == (
        6,
        1,
        0,
    )


def test_a_title_cannot_spell_a_control_token(tokenizer):
    assert tokenizer.eos_token_id not in Prompter(tokenizer).encode("My <|end|> song")


def test_the_generator_learns_lines_and_endings_but_not_its_prompts(tokenizer):
    prompter = Prompter(tokenizer)
    (example,) = generator_examples(SONGS[:1], {}, prompter, random.Random(0))
    pairs = zip(example.pieces, example.learned, strict=True)
    learned = prompter.decode([token for (token, _), is_learned in pairs if is_learned])
    assert all(line.text in learned for line in SONGS[0].lines)
    assert "Song" not in learned
    assert "\n" not in learned


@given(
    st.lists(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=5), min_size=1), max_size=3)
)
@settings(max_examples=20)
@torch.inference_mode()
def test_a_tree_reads_each_text_as_if_it_were_alone(calls):
    model = tiny_llama()
    tree = Tree(AnyModel(Role(model)))
    for texts in calls:
        rows = tree.next_tokens([with_count(text) for text in texts])
        for text, row in zip(texts, rows, strict=True):
            alone = model(torch.tensor([text])).logits[0, -1].log_softmax(-1)
            assert np.allclose(row, alone.numpy(), atol=1e-3)


@torch.inference_mode()
def test_an_adapter_changes_its_own_role_alone_and_the_same_once_merged():
    model, pieces = tiny_llama(), torch.tensor([[(3, 2), (5, 1), (7, 0)]])
    plain, adapter = Role(model)(pieces), stirred(model, GENERATOR)
    adapted = Role(model, adapter)(pieces)
    assert not torch.allclose(adapted, plain, atol=0.01)
    assert torch.equal(Role(model)(pieces), plain)
    merge(model, adapter.low_ranks)
    assert torch.allclose(Role(model, adapter)(pieces), adapted, atol=1e-3)


@torch.inference_mode()
def test_the_guiders_gains_add_up_to_the_chance_that_the_line_is_on_topic(tokenizer):
    model, prompter = tiny_llama(len(tokenizer)), Prompter(tokenizer)
    role, line = (
        AnyModel(Role(model, stirred(model, GUIDER))),
        prompter.encode(" The cow eats grass"),
    )
    guider = Guider(role, prompter, "Farm")
    gained = 0
    for at, token in enumerate(line):
        guider.read([line[:at]])
        gained += guider.gains(line[:at], np.array([token]))[0]
    texts = [(prompter.topic("Farm", is_true), with_count(line)) for is_true in (True, False)]
    true, false = Tree(role).log_likelihoods(texts)
    assert np.exp(gained) / 2 == pytest.approx(expit((true - false) / len(line)), abs=1e-3)


@pytest.mark.parametrize(("design", "overflows"), [(GENERATOR, False), (GUIDER, True)])
def test_a_compiled_role_agrees_with_the_one_that_was_trained(monkeypatch, design, overflows):
    if overflows:
        monkeypatch.setattr("generation.lyrics.graph.signed_products_overflow", lambda: True)
    model = tiny_llama()
    role = Role(model, stirred(model, design))
    (compiled,) = readers_for([role])
    assert isinstance(compiled, Llama)
    trees, text = [Tree(compiled), Tree(AnyModel(role))], ((3, 2), (5, 1), (7, 0), (4, 21))
    for texts in [text[:2], ((9, 4),)], [text, (*text[:2], (8, 3))]:
        fast, exact = (tree.hidden(texts) for tree in trees)
        assert np.linalg.norm(fast - exact) < 0.1 * np.linalg.norm(exact)
        fast, exact = (tree.next_tokens(texts) for tree in trees)
        assert np.abs(np.exp(fast) - np.exp(exact)).sum(1).max() < 0.1


def test_a_model_that_is_no_llama_reads_as_it_does_by_itself():
    model = GPT2LMHeadModel(GPT2Config(vocab_size=20, n_embd=16, n_layer=2, n_head=2)).eval()
    tree = Tree(readers_for([Role(model)])[0])
    tree.next_tokens([with_count((3, 5)), with_count((4,))])
    alone = model(torch.tensor([[3, 5, 7]])).logits[0, -1].log_softmax(-1).detach().numpy()
    assert np.allclose(tree.next_tokens([with_count((3, 5, 7))])[0], alone, atol=1e-4)


def test_an_outlier_does_not_drown_the_rest_of_an_eight_bit_product():
    torch.manual_seed(0)
    weight, rows, graph = torch.randn(64, 256), torch.randn(1, 5, 256), Graph()
    rows[..., 7], weight[:, 7] = 100, 0
    (found,) = graph.finish([graph.product(graph.input(), weight)])(rows.numpy())
    assert (torch.from_numpy(found) - rows @ weight.T).norm() < 0.08 * (rows @ weight.T).norm()


@pytest.mark.parametrize(
    ("which", "target", "size"),
    [(0, "garden", 6), (0, "look after", 3), (0, "quokka", 9), (1, "giraffe", 5)],
)
def test_even_a_witless_model_keeps_to_notes_beats_target_and_known_words(
    writers, which, target, size
):
    known = "cat hat sun run big little happy yellow see".split()
    brief = make_brief("en", [target], known_words=known, trust_spelling=True)
    notes = phrase(size, strengths=[Strength.BEAT, Strength.DOWNBEAT] * size)
    first = check_line("The cat", phrase(2), brief).to_line("cat")
    request = LineRequest(brief, notes, target, 1, {0: first})
    checks = [check_line(p.text, notes, brief) for p in writers[which].propose(request)]
    assert {(c.fits, c.targets_sung, c.above_level, c.clashes) for c in checks} == {
        (True, (target,), (), 0)
    }
    assert not re.search(r"\b(a [aeio]|an [b-df-gj-z])", " ".join(c.text.lower() for c in checks))
    assert size < 5 or {"hat", "that"} & {check.words[-1].text for check in checks}


def test_a_target_that_must_clash_is_sung_all_the_same(writers):
    notes = phrase(2, strengths=[Strength.BEAT, Strength.DOWNBEAT])
    request = LineRequest(make_brief("en", ["garden"]), notes, "garden", 0, {})
    assert candidates(request, writers[0])[0].check.clashes == 1


def test_adapters_serve_only_the_model_that_they_were_trained_for(
    trained, writers, tokenizer, tmp_path
):
    assert [writer.model.judge is None for writer in writers] == [False, True]
    tiny_llama(len(tokenizer), seed=1).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    with pytest.raises(ModelError, match="trained for another model"):
        load_model(tmp_path, trained[1])
    with pytest.raises(ModelError, match="holds no English weights"):
        load_model(tmp_path, tmp_path)


def test_training_another_model_leaves_the_shipped_weights_alone(monkeypatch, tmp_path):
    monkeypatch.setenv("WORDSONG_ENGLISH_MODEL", str(tmp_path))
    with pytest.raises(WordsongError, match="WORDSONG_ENGLISH_WEIGHTS"):
        train([tmp_path])


def test_stopped_training_goes_on_to_the_same_weights(monkeypatch, tmp_path):
    monkeypatch.setattr("generation.training.loop._SAVE_EVERY_S", 0)

    def run(name, batches, stop_at=None):
        torch.manual_seed(0)
        layer, seen = torch.nn.Linear(1, 1), []

        def loss_of(batch):
            if batch == stop_at:
                raise KeyboardInterrupt
            seen.append(batch)
            return (layer(torch.randn(1)) - batch).square().sum()

        fit(layer, batches, loss_of, 0.1, tmp_path / name)
        return layer.weight.item(), seen

    with pytest.raises(KeyboardInterrupt):
        run("stopped", range(9), stop_at=6)
    assert run("stopped", range(9)) == (run("whole", range(9))[0], [6, 7, 8])
    assert run("stopped", range(1, 10))[1] == list(range(1, 10)), "other data starts afresh"


def test_new_weights_replace_the_old_only_when_training_is_done(tmp_path):
    def run(is_stopped):
        with training_in(tmp_path) as folder:
            (folder / "stage.pt").touch()
            (folder / "weights.json").write_text("new")
            if is_stopped:
                raise KeyboardInterrupt

    (tmp_path / "weights.json").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        run(is_stopped=True)
    assert (tmp_path / "weights.json").read_text() == "old"
    assert list(tmp_path.rglob("stage.pt"))
    run(is_stopped=False)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]


@given(st.sampled_from(sorted(built_in_tunes())), st.integers(1, 5), st.booleans())
@settings(max_examples=15)
def test_the_storyline_keeps_every_target_as_often_as_it_is_wanted(name, count, chorus):
    brief = make_brief("en", "farm tractor potato feed muddy".split()[:count], chorus=chorus)
    plan = plan_song(brief, built_in_tunes()[name])
    new = sorted(set(plan.echoes))
    phrases, times = [plan.arrangement.phrases[i] for i in new], list(map(plan.echoes.count, new))
    keywords = outline(brief, phrases, [plan.keywords[i] for i in new], plan.echoes)
    sung = [keyword for keyword, often in zip(keywords, times, strict=True) for _ in range(often)]
    assert min(map(sung.count, brief.targets)) >= (3 if chorus else 1)
    for keyword, notes in zip(keywords, phrases, strict=True):
        assert keyword in ("", *brief.targets, *brief.vocabulary)
        assert get_language("en").length(keyword) <= len(notes.slots)

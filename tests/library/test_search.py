import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import LlamaConfig, LlamaForCausalLM

from generation.lyrics.keyric.decoder import Decoder
from generation.lyrics.loading import EightBitLinear
from generation.lyrics.scansion.writer import blurs_target
from generation.lyrics.search import Goal, Lexicon, Trie, Unit, search

WORDS = [
    Unit("the", (0,), 1, can_end=False),
    Unit("sun", (1,), 1),
    Unit("sunny", (1, 2), 2),
    Unit("banana", (3, 4, 4), 3),
    Unit("go", (5,), 1),
]
TARGET = Unit("rainbow", (6, 7), 2)


def lexicon(units):
    trie = Trie()
    for unit in units:
        trie.add(unit)
    return Lexicon(trie, trie)


@given(st.integers(0, 10**6), st.integers(2, 12), st.integers(3, 9), st.data())
def test_whatever_a_model_prefers_every_line_meets_the_goal(seed, syllables, width, data):
    at = data.draw(st.none() | st.integers(0, syllables - 2))

    def model(drafts):
        return np.array([-np.random.default_rng([seed, *d]).exponential(5, 9) for d in drafts])

    goal = Goal(syllables, lexicon(WORDS), lexicon([TARGET]), lambda *_: 0, at)
    drafts = search(model, goal, width)
    assert drafts
    for draft in drafts:
        assert sum(unit.syllables for unit in draft.units) == syllables
        assert draft.units.count(TARGET) == 1
        assert draft.units[-1].can_end
        assert draft.tokens == sum((unit.tokens for unit in draft.units), ())
        before = draft.units[: draft.units.index(TARGET)]
        assert at in (None, sum(unit.syllables for unit in before))


def test_search_follows_the_model_unless_a_cost_forbids():
    def model(drafts):
        return np.array(
            [[0 if token == (5, 1)[len(d) % 2] else -4 for token in range(9)] for d in drafts]
        )

    def best(cost):
        drafts = search(model, Goal(2, lexicon(WORDS), None, cost), 4)
        return [unit.text for unit in drafts[0].units]

    assert best(lambda *_: 0) == ["go", "sun"]
    assert "sun" not in best(lambda _, unit: np.inf if unit.text == "sun" else 0)


@torch.inference_mode()
def test_shared_cache_scores_each_draft_as_if_it_were_alone():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = LlamaConfig(vocab_size=20, num_hidden_layers=2, initializer_range=0.5, **sizes)
    model = LlamaForCausalLM(config).eval()
    decoder = Decoder(model)
    for examples, song in ([1, 2], [3, 4]), ([1, 2], [9]), ([8], [3, 4]):
        decoder.start(examples, song)
        for drafts in [()], [(5,), (6,)], [(6, 7), (5, 7), (5, 8)]:
            for draft, row in zip(drafts, decoder.next_tokens(drafts), strict=True):
                alone = model(torch.tensor([[*examples, *song, *draft]])).logits[0, -1]
                assert row == pytest.approx(alone.log_softmax(-1).numpy(), abs=1e-3)


@torch.inference_mode()
def test_eight_bit_layer_stays_close_to_the_original():
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(256, 64).bfloat16(), torch.randn(1, 5, 256).bfloat16()
    assert (EightBitLinear(layer)(inputs) - layer(inputs)).norm() < 0.02 * layer(inputs).norm()


@pytest.mark.parametrize(
    ("line", "target", "is_blurred"),
    [("很 高兴 再见 面", "再见", True), ("小狗 狗", "小狗", True), ("在 火车 上", "火车", False)],
)
def test_a_neighbour_that_takes_half_of_the_target_is_noticed(line, target, is_blurred):
    assert blurs_target(line.split(), target) == is_blurred

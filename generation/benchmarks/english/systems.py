"""The writers that are compared, each from a plan to its lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from generation.benchmarks.lyrics.plans import FULL, System, searching
from generation.benchmarks.stock import chat_model
from generation.lyrics.keyric.writer import EnglishWriter, load
from generation.pipeline import Plan
from generation.progress import silent

_PROMPTS_AT_ONCE = 20
_MOST_TOKENS = 140


def ablation(guider: bool, inverse: bool) -> System:
    """As in the paper, whose inverse prompt gives no verdict on a line."""

    def reduced() -> EnglishWriter:
        full = load(silent)
        model = replace(
            full.model,
            guider=full.model.guider if guider else None,
            judge=full.model.judge if inverse else None,
        )
        return replace(full, model=model, weights=replace(full.weights, sound=0, telling=0))

    return searching(reduced)


def prompted(plans: Sequence[Plan]) -> Iterator[list[str]]:
    """The stock chat model, told all that our writer knows but the beats."""
    model, tokenizer = chat_model()
    for start in range(0, len(plans), _PROMPTS_AT_ONCE):
        batch = plans[start : start + _PROMPTS_AT_ONCE]
        prompts = tokenizer.apply_chat_template(
            [[{"role": "user", "content": _request(plan)}] for plan in batch],
            add_generation_prompt=True,
            padding=True,
            tokenizer_kwargs={"padding_side": "left"},
            return_tensors="pt",
        )
        outputs = model.generate(**prompts, do_sample=False, max_new_tokens=_MOST_TOKENS)
        new = outputs[:, prompts["input_ids"].shape[1] :]
        answers = tokenizer.batch_decode(new, skip_special_tokens=True)
        for plan, answer in zip(batch, answers, strict=True):
            yield lyrics_in(answer)[: len(plan.echoes)]


def _request(plan: Plan) -> str:
    brief = plan.brief
    counts = ", ".join(str(len(phrase.slots)) for phrase in plan.arrangement.phrases)
    return (
        f'Write a rhyming song of {len(plan.echoes)} lines called "{brief.heading}" for children '
        f"who learn English at level {brief.level}. Use these words: "
        f"{', '.join(str(brief.sense(target)) for target in brief.targets)}. The lines must have "
        f"{counts} syllables. Answer with the lines alone."
    )


def lyrics_in(answer: str) -> list[str]:
    """Without the numbering, labels and titles that a chat model adds."""
    lines = (re.sub(r"^\W*\d+\W+", "", line).strip() for line in answer.splitlines())
    label = re.compile(r'[(\[].*|.*:|Title:.*|".*"|\W*((Verse|Chorus|Bridge)\b.{0,6})?')
    return [line for line in lines if not label.fullmatch(line)]


SYSTEMS: dict[str, System] = {
    FULL: searching(lambda: load(silent)),
    "Pre and IP": ablation(guider=True, inverse=True),
    "Pre": ablation(guider=True, inverse=False),
    "IP": ablation(guider=False, inverse=True),
    "Lite": ablation(guider=False, inverse=False),
    "prompted 1.7B": prompted,
}

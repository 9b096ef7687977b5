"""The project's singers: one for each language and voice."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from generation.assets import ASSETS
from generation.audio import SAMPLE_RATE

STYLES = ASSETS / "singers" / "styles.npz"


@dataclass(frozen=True)
class Singer:
    name: str
    blend_of: tuple[str, ...]  # Kokoro's own voices
    chant_period: int  # in samples, near the voice's speaking pitch
    lead_s: float  # how long before its symbol each of this voice's sounds comes

    @property
    def chant_hz(self) -> float:
        return SAMPLE_RATE / self.chant_period

    @cached_property
    def style(self) -> NDArray[np.float32]:
        with np.load(STYLES) as styles:
            return np.asarray(styles[self.name], dtype=np.float32)


SINGERS = {
    singer.name: singer
    for singer in (
        Singer("en-high", ("af_heart", "af_bella"), 110, 0.05),
        Singer("en-low", ("am_michael", "am_fenrir", "am_puck"), 160, 0.05),
        Singer("zh-high", ("zf_xiaobei", "zf_xiaoni", "zf_xiaoxiao", "zf_xiaoyi"), 110, 0.025),
        Singer("zh-low", ("zm_yunxi",), 180, 0.05),
    )
}


def singer_for(language: str, voice: str) -> Singer:
    return SINGERS[f"{language}-{voice}"]

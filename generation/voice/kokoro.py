"""Kokoro, cut into stages so that its timing and pitch can be set before it makes a sound."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generation.audio import Samples
from generation.pretrained import Pretrained
from generation.progress import Report

MODEL = Pretrained(
    "singing voice",
    "WORDSONG_VOICE_MODEL",
    "onnx-community/Kokoro-82M-v1.0-ONNX",
    ("tokenizer.json", "onnx/model.onnx"),
)
FRAME_S = 0.025

# Tensors inside the published graph. Pitch and energy have two values for each frame.
_DURATIONS = "/encoder/Clip_output_0"
_PITCH = "/encoder/F0_proj/Conv_output_0"
_ENERGY = "/encoder/N_proj/Conv_output_0"
_FEATURES = "/encoder/MatMul_1_output_0"
_VOICED_ABOVE_HZ = 50


@dataclass(frozen=True)
class Utterance:
    samples: Samples
    starts_s: NDArray[np.float64]  # of each symbol, and then the end of the last


class Kokoro:
    def __init__(self, folder: Path) -> None:
        import onnx
        import onnx.utils
        import onnxruntime

        with MODEL.loading():
            tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
            self._ids: dict[str, int] = tokenizer["model"]["vocab"]
            graph = onnx.utils.Extractor(onnx.load(folder / "onnx" / "model.onnx"))

            def stage(inputs: list[str], outputs: list[str]) -> Any:
                options = onnxruntime.SessionOptions()
                # Idle threads that spin would take the cores from the next stage.
                options.add_session_config_entry("session.intra_op.allow_spinning", "0")
                options.log_severity_level = 3
                model = graph.extract_model(inputs, outputs).SerializeToString()
                return onnxruntime.InferenceSession(model, options)

            self._timing = stage(["input_ids", "style", "speed"], [_DURATIONS])
            self._prosody = stage(["input_ids", "style", _DURATIONS], [_PITCH, _ENERGY, _FEATURES])
            self._decoder = stage(["style", _PITCH, _ENERGY, _FEATURES], ["waveform"])

    def speak(
        self,
        symbols: str,
        style: NDArray[np.float32],
        speed: float = 1.0,
        fewest_frames: NDArray[np.int64] | int = 1,
        level_hz: float | None = None,
    ) -> Utterance:
        """Speech, on one pitch if `level_hz` is given. `fewest_frames` is for each symbol."""
        ids = np.array([[0, *(self._ids[symbol] for symbol in symbols), 0]])
        text = {"input_ids": ids, "style": style[None]}
        (frames,) = self._timing.run(None, text | {"speed": np.array([speed], dtype=np.float32)})
        frames[0, 1:-1] = np.maximum(frames[0, 1:-1], fewest_frames)
        pitch, energy, features = self._prosody.run(None, text | {_DURATIONS: frames})
        if level_hz is not None:
            pitch = np.where(pitch > _VOICED_ABOVE_HZ, np.float32(level_hz), np.float32(0))
        (samples,) = self._decoder.run(
            None, {"style": style[None], _PITCH: pitch, _ENERGY: energy, _FEATURES: features}
        )
        return Utterance(samples[0], np.cumsum(frames[0], dtype=np.float64)[:-1] * FRAME_S)


_loaded = cache(Kokoro)


def load(report: Report) -> Kokoro:
    return _loaded(MODEL.folder(report))

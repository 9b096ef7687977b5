"""From a file or a built-in name to a Tune."""

from pathlib import Path

from generation.errors import TuneError
from generation.music.harmony import accompany
from generation.music.library import built_in_tunes
from generation.music.melody import split_melody
from generation.music.metre import with_strengths
from generation.music.midi import MAX_BYTES, read_midi
from generation.music.phrases import cut_phrases
from generation.music.tune import Tune

_FEWEST_NOTES = 4


def read_tune(content: bytes, file_name: str) -> Tune:
    parts, beats = read_midi(content, file_name)
    melody, backing = split_melody(parts)
    if len(melody) < _FEWEST_NOTES:
        raise TuneError(
            f"“{file_name}” has too few melody notes to sing: a tune needs {_FEWEST_NOTES} or more."
        )
    melody = with_strengths(melody, beats)
    pitched = sum(len(part.notes) for part in backing if not part.is_drum)
    if pitched < len(melody) / 8:
        backing = list(accompany(melody, beats))
    return Tune(Path(file_name).stem, cut_phrases(melody, beats), tuple(beats), tuple(backing))


def open_tune(file_or_name: str) -> Tune:
    path, built_in = Path(file_or_name), built_in_tunes()
    if not path.is_file():
        if file_or_name.lower() in built_in:
            return built_in[file_or_name.lower()]
        raise TuneError(
            f"“{file_or_name}” is neither a file nor a built-in tune ({', '.join(built_in)})."
        )
    with path.open("rb") as file:
        return read_tune(file.read(MAX_BYTES + 1), path.name)

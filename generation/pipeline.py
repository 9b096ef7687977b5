"""The way of one song, which the pages and the command line both follow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from generation.audio import Samples, at_loudness, headroom
from generation.brief import Brief
from generation.errors import WordsError
from generation.language import get_language
from generation.lyrics.check import set_to_notes
from generation.lyrics.compose import compose
from generation.lyrics.verses import lay_out_lines, too_few_lines
from generation.lyrics.writer import load_writer
from generation.music.arrange import Arrangement, arrange, arrange_lines
from generation.music.backing import render_backing
from generation.music.excerpt import NO_EDITS, Edits, take_excerpt
from generation.music.tune import Tune
from generation.progress import LineWritten, Report, Status
from generation.song import Line, Song

_VOCAL_RMS = 0.13
_BACKING_RMS = 0.065
_LONGEST_GIVEN_LINE = 40  # syllables


@dataclass(frozen=True)
class Plan:
    brief: Brief
    arrangement: Arrangement
    keywords: tuple[str, ...]
    echoes: tuple[int, ...] = ()  # for each line, the one whose words it sings: itself, or a chorus
    notice: str = ""


@dataclass(frozen=True)
class Stems:
    """Sample-aligned, and quiet enough to be added."""

    vocal: Samples
    backing: Samples


def plan_song(brief: Brief, tune: Tune, edits: Edits = NO_EDITS) -> Plan:
    """Loads no model, so a form can call it to learn at once that words and tune do not match."""
    language = get_language(brief.language)
    if brief.lyrics:
        readings = (language.read(line, brief.targets) for line in brief.lyrics)
        counts = [sum(len(choices[0]) for choices in line) for line in readings]
        for number, count in enumerate(counts, 1):
            if not 1 <= count <= _LONGEST_GIVEN_LINE:
                raise WordsError(
                    f"Line {number} of the lyrics has {count} syllables, and a line needs from 1 "
                    f"to {_LONGEST_GIVEN_LINE}."
                )
        sung = take_excerpt(tune, edits, sum(counts)).as_sung
        return Plan(brief, arrange_lines(sung, counts, brief.voice), ("",) * len(counts))
    excerpt = take_excerpt(tune, edits)
    echoes, keywords = lay_out_lines(excerpt, brief)
    arrangement = arrange(excerpt.as_sung, len(echoes), brief.voice)
    return Plan(brief, arrangement, keywords, echoes, too_few_lines(keywords, excerpt, brief))


def write_song(plan: Plan, report: Report) -> Song:
    brief, phrases = plan.brief, plan.arrangement.phrases
    coming: Iterator[Line]
    if brief.lyrics:
        coming = (
            set_to_notes(text, phrase, brief)
            for text, phrase in zip(brief.lyrics, phrases, strict=True)
        )
    else:
        if plan.notice:
            report(Status(plan.notice))
        report(Status("Getting the writer ready"))
        writer = load_writer(brief.language, report)
        report(Status("Writing the lines"))
        coming = compose(brief, phrases, plan.keywords, plan.echoes, writer)
    lines: list[Line] = []
    for index, line in enumerate(coming):
        lines.append(line)
        report(LineWritten(index, len(phrases), line))
    return song_of(brief, lines)


def song_of(brief: Brief, lines: Sequence[Line]) -> Song:
    return Song(
        brief.language,
        brief.heading,
        brief.targets,
        brief.level,
        brief.voice,
        brief.seed,
        tuple(lines),
    )


def perform_song(song: Song, arrangement: Arrangement, report: Report) -> Stems:
    report(Status("Recording the band"))
    return sing_over(song, render_backing(arrangement.backing, arrangement.duration_s), report)


def sing_over(song: Song, backing: Samples, report: Report) -> Stems:
    # Imported here because the web process plans songs but never performs them.
    from generation.voice.sing import sing

    vocal = at_loudness(sing(song, len(backing), report), _VOCAL_RMS)
    backing = at_loudness(backing, _BACKING_RMS)
    gain = headroom(vocal, backing)
    return Stems(vocal * gain, backing * gain)

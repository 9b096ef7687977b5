from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from generation.errors import WordsError
from generation.lyrics.rewrite import alternatives, with_line, with_reading
from generation.lyrics.writer import load_writer
from generation.management.base import PlainCommand
from generation.pipeline import sing_over
from generation.progress import Status
from generation.song_folder import open_backing, open_song, save_song


class Command(PlainCommand):
    help = "Offers other words for one line of a saved song, or sings it with new words or pinyin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="a folder that `song` wrote")
        parser.add_argument("--line", required=True, type=int, help="counted from 1")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--text", help="the line's new words")
        choice.add_argument("--pinyin", help="the whole line's, or some words', as in 长=zhǎng")
        choice.add_argument("--seed", type=int, help="gives other alternatives")

    def handle(self, *args: Any, **options: Any) -> None:
        folder, index = options["folder"], options["line"] - 1
        song, brief = open_song(folder)
        if not 0 <= index < len(song.lines):
            raise WordsError(f"This song has lines 1 to {len(song.lines)}, not {index + 1}.")
        if options["text"] is None and options["pinyin"] is None:
            brief = brief if options["seed"] is None else replace(brief, seed=options["seed"])
            found = alternatives(song, brief, index, load_writer(brief.language, self.report))
            if not found:
                raise WordsError("No other line was found: try another --seed, or give --text.")
            self.stdout.write("\n".join(found))
            return
        if options["pinyin"] is None:
            song = with_line(song, brief, index, options["text"])
        else:
            song = with_reading(song, index, options["pinyin"])
            self.report(Status(" ".join(s.hint for s in song.lines[index].syllables)))
        backing = open_backing(folder)
        stems = None if backing is None else sing_over(song, backing, self.report)
        if brief.lyrics:
            brief = replace(brief, lyrics=tuple(line.text for line in song.lines))
        save_song(folder, song, brief, stems)
        self.report(Status(f"Saved in {folder}"))

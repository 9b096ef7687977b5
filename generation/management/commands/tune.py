import json
from argparse import ArgumentParser
from itertools import accumulate
from typing import Any

from generation.management.base import PlainCommand
from generation.music.reader import open_tune


class Command(PlainCommand):
    help = "Shows the melody and phrases that Wordsong finds in a tune."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a MIDI file or a built-in tune's name")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        tune = open_tune(options["file"])
        if options["json"]:
            notes = [{"pitch": n.pitch, "start": n.start_s, "end": n.end_s} for n in tune.notes]
            firsts = accumulate((len(phrase.notes) for phrase in tune.phrases[:-1]), initial=0)
            self.stdout.write(json.dumps({"notes": notes, "phrases": list(firsts)}))
            return
        for number, phrase in enumerate(tune.phrases, 1):
            self.stdout.write(
                f"Phrase {number}: {phrase.start_s:.1f} to {phrase.end_s:.1f} s, "
                f"{len(phrase.slots)} syllables"
            )

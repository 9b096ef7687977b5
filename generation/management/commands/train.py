from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from typing import Any

from generation.errors import WordsongError
from generation.management.base import PlainCommand

_TRAINERS = {
    "singers": "singers",
    "instruments": "instruments",
    "listening": "listening",
    "spelling": "spelling",
    "skeleton": "keyric.skeleton",
    "keyric": "keyric.adapters",
    "m-scansion": "scansion.melody",
    "scansion": "scansion.adapters",
    "mbart": "scansion.mbart",
}


class Command(PlainCommand):
    help = "Rebuilds one of the shipped assets. Its card says what the sources are."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=_TRAINERS)
        parser.add_argument("sources", nargs="*", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["sources"] and options["name"] != "spelling":
            raise WordsongError(f"Name the sources to train “{options['name']}” from.")
        saved = import_module(f"generation.training.{_TRAINERS[options['name']]}").train(
            options["sources"]
        )
        self.stdout.write(f"Saved {saved}")

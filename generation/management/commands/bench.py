from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from typing import Any

from generation.errors import WordsongError
from generation.management.base import PlainCommand


class Command(PlainCommand):
    help = "Measures one part. docs/benchmarks.md says what each figure means."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=("songs", "server"))
        parser.add_argument("folders", nargs="*", type=Path, help="folders of MIDI files")

    def handle(self, *args: Any, **options: Any) -> None:
        pools = [sorted(folder.rglob("*.mid*")) for folder in options["folders"]]
        if not pools or not all(pools):
            raise WordsongError("Name one or more folders that hold MIDI files.")
        for line in import_module(f"generation.benchmarks.{options['name']}").measure(pools):
            self.stdout.write(line)
            self.stdout.flush()

from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from typing import Any

from generation.management.base import PlainCommand


class Command(PlainCommand):
    help = "Measures one part. docs/benchmarks.md says what each figure means."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=("english", "mandarin", "songs", "server", "tunes"))
        parser.add_argument("folders", nargs="*", type=Path, help="see docs/benchmarks.md")

    def handle(self, *args: Any, **options: Any) -> None:
        benchmark = import_module(f"generation.benchmarks.{options['name']}")
        for line in benchmark.measure(options["folders"]):
            self.stdout.write(line)
            self.stdout.flush()

import os
import sys
import threading
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, call_command


class Command(BaseCommand):
    help = "Makes the songs that teachers order. `serve` starts one for you."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--until-input-ends", action="store_true", help="stop with a parent")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["until_input_ends"]:
            threading.Thread(target=_stop_when_input_ends, daemon=True).start()
        call_command("run_huey")


def _stop_when_input_ends() -> None:
    """A pipe closes however its owner dies. A song in hand comes back when its lease runs out."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)

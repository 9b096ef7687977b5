import contextlib
import os
import socket
import subprocess
import sys
import threading
import time
from argparse import ArgumentParser
from typing import Any

import psutil
import uvicorn
from django.conf import settings
from django.core.management import call_command
from django.urls import reverse

from generation.errors import WordsongError
from generation.management.base import PlainCommand
from learning.classes.models import Invitation

_RESTART_PAUSE_S = 3


class Command(PlainCommand):
    help = "Migrates the database, then runs the web server and a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves your network")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, **options: Any) -> None:
        listener = _listen(options["host"], options["port"])
        hosts = _reachable_at(options["host"])
        settings.ALLOWED_HOSTS += hosts
        addresses = [f"http://{host}:{listener.getsockname()[1]}" for host in hosts]
        call_command("migrate", verbosity=0)

        self.stdout.write(f"Wordsong is running at {' and '.join(addresses)} (Ctrl+C stops it)")
        if token := Invitation.for_first_admin():
            link = addresses[0] + reverse("accept-invitation", args=[token])
            self.stdout.write(f"Create the admin account with this one-time link: {link}")
        self.stdout.flush()

        threading.Thread(target=_keep_worker_running, daemon=True).start()
        config = uvicorn.Config(
            "wordsong.asgi:application",
            lifespan="off",
            log_level="error",
            ws_max_size=1024,
            timeout_graceful_shutdown=3,
        )
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise WordsongError(
            f"Wordsong cannot listen on {host} port {port}, which may be in use: "
            "choose another with --port or --host."
        ) from error


def _reachable_at(host: str) -> list[str]:
    if host != "0.0.0.0":
        return [f"[{host}]" if ":" in host else host]
    cards = psutil.net_if_addrs().values()
    return [entry.address for card in cards for entry in card if entry.family == socket.AF_INET]


def _keep_worker_running() -> None:
    """The system may kill a worker that runs out of memory; the next one takes up its song."""
    command = [sys.executable, "-m", "wordsong", "worker", "--until-input-ends"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    while True:
        with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as worker:
            worker.wait()
        time.sleep(_RESTART_PAUSE_S)

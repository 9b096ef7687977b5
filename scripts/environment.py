"""Builds `.venv` when it is missing or stale. Standard library only."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_OLDEST_PYTHON = (3, 11)


def install(*requirement_files: str) -> None:
    if sys.version_info < _OLDEST_PYTHON:
        sys.exit(f"Wordsong needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    # The first file's stamp is written last, so without it the folder may be half made.
    if not (PYTHON.exists() and _stamp(requirement_files[0]).exists()):
        print("Building .venv; the first time takes a few minutes.", flush=True)
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    for name in requirement_files:
        digest = hashlib.sha256((ROOT / name).read_bytes()).hexdigest()
        if not _stamp(name).exists() or _stamp(name).read_text() != digest:
            if subprocess.call([PYTHON, "-m", "pip", "install", "-r", name], cwd=ROOT):
                sys.exit("The packages could not be installed: pip's message above says why.")
            _stamp(name).write_text(digest)


def _stamp(requirement_file: str) -> Path:
    return VENV / f"{requirement_file}.installed"


def run(*arguments: str) -> None:
    """Becomes the environment's Python, so that signals and the exit status are its own."""
    os.chdir(ROOT)
    if os.name == "nt":  # where exec starts a second process and returns at once
        sys.exit(subprocess.call([PYTHON, *arguments]))
    os.execv(PYTHON, [str(PYTHON), *arguments])

#!/usr/bin/env python3
"""Wordsong's commands, run from a checkout."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    if find_spec("channels") is None:
        sys.exit("Run this with the Python in .venv, which `python3 scripts/start.py` builds.")
    root = Path(__file__).resolve().parent
    sys.path.insert(0, str(root / "platform"))
    os.environ.setdefault("WORDSONG_DATA", str(root / "data"))

    from wordsong.__main__ import main

    main()

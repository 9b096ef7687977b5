"""Sets Wordsong up if need be, and serves it. Arguments go to `manage.py serve`."""

import sys

from environment import install, run

if __name__ == "__main__":
    install("requirements.txt")
    run("manage.py", "serve", *sys.argv[1:])

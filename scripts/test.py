"""Sets Wordsong up if need be, and tests it. Arguments go to pytest."""

import sys

from environment import install, run

if __name__ == "__main__":
    install("requirements.txt", "requirements-dev.txt")
    run("-m", "pytest", *sys.argv[1:])

import atexit
import os
import shutil
import tempfile

# Set before the real settings load, so that no test can touch a developer's own data.
os.environ["WORDSONG_DATA"] = tempfile.mkdtemp(prefix="wordsong-test-")
atexit.register(shutil.rmtree, os.environ["WORDSONG_DATA"], ignore_errors=True)

from wordsong.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

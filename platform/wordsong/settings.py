"""Every setting, with safe defaults. docs/admins.md lists the WORDSONG_* variables."""

import os
import secrets
import warnings
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds templates and static files inside the package; a checkout, at its top.
_PAGES = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1]

DATA_DIR = Path(os.environ.get("WORDSONG_DATA") or "~/.wordsong").expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)


def _secret_key() -> str:
    path = DATA_DIR / "secret-key"
    path.touch(mode=0o600)
    if not path.read_text():
        path.write_text(secrets.token_urlsafe(50))
    return path.read_text()


SECRET_KEY = _secret_key()
DEBUG = False
ALLOWED_HOSTS = [
    "127.0.0.1",
    "localhost",
    "[::1]",
    *os.environ.get("WORDSONG_HOSTS", "").replace(",", " ").split(),
]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "huey.contrib.djhuey",
    "generation",
    "learning.classes",
    "learning.songs",
    "learning.practice",
    "learning.live",
    "wordsong",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "learning.classes.access.never_store_private_pages",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "wordsong.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_PAGES / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "wordsong.sqlite3",
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
        # On disk, because the in-memory one locks whole tables against other threads.
        "TEST": {"NAME": DATA_DIR / "test.sqlite3"},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
HUEY = {
    "name": "songs",
    "huey_class": "huey.SqliteHuey",
    "filename": str(DATA_DIR / "queue.sqlite3"),
    "results": False,
    "consumer": {"max_delay": 0.5},
}

AUTH_USER_MODEL = "classes.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "home"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
TIME_ZONE = "UTC"

MEDIA_ROOT = DATA_DIR / "audio"
STATIC_URL = "/static/"
STATICFILES_DIRS = [_PAGES / "static"]
WHITENOISE_USE_FINDERS = True
# whitenoise streams its small files synchronously, and Django warns of that under ASGI.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "root": {"handlers": ["console"]},
    "loggers": {
        "huey": {"handlers": ["console"], "propagate": False},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # 400.html says what to do
    },
}

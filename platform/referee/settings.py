"""Django settings. Each one that an operator may change comes from the environment."""

import os
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from accounts.settings import *  # noqa: F403
from accounts.settings import SIGN_IN_APPS
from referee import environment
from runs.settings import *  # noqa: F403

# Compose and systemd pass on a setting that was left blank as an empty string.
for _name in [name for name, value in os.environ.items() if not value]:
    if _name.startswith("REFEREE_") or _name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[_name]

env = environ.Env()
PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = environment.data_folder(env.str("REFEREE_DATA_DIR", "referee-data"))
DEBUG = env.bool("REFEREE_DEBUG", False)
SECRET_KEY = os.environ.get("REFEREE_SECRET_KEY") or environment.generated_secret(DATA_DIR)

# The application

INSTALLED_APPS = [
    "referee",
    "catalogue",
    "terminal",
    "review",
    "grading",
    "analysis",
    "runs",
    "competitions",
    "courses",
    "accounts",
    "common",
    "allauth",
    "allauth.account",
    *SIGN_IN_APPS,
    "django_htmx",
    "ninja",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "referee.web.middleware.health",
    "referee.web.middleware.behind_proxy",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "referee.web.middleware.Compression",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "referee.rest.errors.as_json",
    "django.middleware.common.CommonMiddleware",
    "referee.web.uploads.BodyLimit",  # before the CSRF check, which reads the body
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "referee.web.middleware.DatabaseOutage",
    "common.middleware.PageMiddleware",
]

ROOT_URLCONF = "referee.urls"
# A wheel holds the templates inside the package, a checkout at its root.
_templates = PACKAGE_DIR / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates if _templates.is_dir() else PACKAGE_DIR.parents[1] / "templates"],
        "APP_DIRS": True,  # with no loaders named, Django caches compiled templates
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "common.templatetags.pages",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "common.forms.Renderer"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
FORMAT_MODULE_PATH = "referee.formats"
TIME_ZONE = "UTC"

# The address, and what follows from it

REFEREE_URL = environment.origin(env.str("REFEREE_URL", environment.last_address(DATA_DIR)))
_host = split_domain_port(REFEREE_URL.partition("://")[2])[0]
ALLOWED_HOSTS = [_host, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [REFEREE_URL]

BEHIND_PROXY = REFEREE_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = BEHIND_PROXY
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = REFEREE_URL.removeprefix("https://")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
# These two ask for HSTS on subdomains and in browsers' preload lists: the domain owner's choice.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

# The database

_database: dict[str, Any]
if "DATABASE_URL" in os.environ:
    _database = env.db_url("DATABASE_URL")
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "referee.sqlite3")}
if "sqlite" in _database["ENGINE"]:
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    _database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DATABASES = {"default": _database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Files

MAX_PREDICTION_BYTES: int = env.int("REFEREE_MAX_PREDICTION_MB", 200) * 2**20
MAX_DATA_BYTES: int = env.int("REFEREE_MAX_DATA_MB", 10_240) * 2**20
MEDIA_ROOT = DATA_DIR / "files"
FILE_UPLOAD_TEMP_DIR = DATA_DIR / "tmp"  # on the store's disk, so that saving is a rename
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "referee.web.uploads.DiskUploadHandler",
]
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # a ticked box for each student of a large course
DATA_UPLOAD_MAX_NUMBER_FILES = 250  # a pushed folder: data files, and baselines of two files each
NINJA_MAX_PER_PAGE_SIZE = 1000

STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "referee.storage.folder.FolderStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedStaticFilesStorage"},
}
if "REFEREE_S3_BUCKET" in os.environ:
    if "REFEREE_SECRET_KEY" not in os.environ:
        raise ImproperlyConfigured(
            "Machines that share a bucket must share a key too. Set REFEREE_SECRET_KEY on each, "
            f"for example to the contents of {DATA_DIR / environment.SECRET_KEY_FILE}."
        )
    STORAGES["default"] = {
        "BACKEND": "referee.storage.bucket.BucketStorage",
        "OPTIONS": {
            "bucket": env.str("REFEREE_S3_BUCKET"),
            "endpoint": env.str("REFEREE_S3_ENDPOINT", None),
            "region": env.str("REFEREE_S3_REGION", "us-east-1"),
            "access_key": env.str("REFEREE_S3_ACCESS_KEY"),
            "secret_key": env.str("REFEREE_S3_SECRET_KEY"),
        },
    }

# The web process collects them on its first start. Their prefix changes with their contents.
_fingerprint = environment.static_fingerprint(INSTALLED_APPS)
STATIC_URL = f"/static/{_fingerprint}/"
STATIC_ROOT: Path | None = DATA_DIR / "static" / _fingerprint
WHITENOISE_IMMUTABLE_FILE_TEST = None if DEBUG else "."

# The queue. Rows in the database are the truth, so messages are acknowledged early.

if "REDIS_URL" in os.environ:
    CELERY_BROKER_URL = env.str("REDIS_URL")
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_timeout": 1,
        "socket_connect_timeout": 1,
        "socket_keepalive": True,
        "max_retries": 0,
        # Else an acknowledgement that finds Redis down leaves the worker taking no more messages.
        "ack_emulation": False,
        "global_keyprefix": env.str("REFEREE_REDIS_PREFIX", "referee:"),
    }
    CELERY_WORKER_DISABLE_PREFETCH = True
else:
    CELERY_BROKER_TRANSPORT = "referee.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"path": str(DATA_DIR / "queue.sqlite3")}
# Celery's pauses between tries grow to 30 s. A worker that gives up early is restarted at once.
CELERY_BROKER_CONNECTION_MAX_RETRIES = 2
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

WEB_PROCESSES = env.int("REFEREE_WEB_PROCESSES", 2)
WORKER_PROCESSES = {
    "scoring": env.int("REFEREE_SCORING_WORKERS", 1),
    "background": env.int("REFEREE_BACKGROUND_WORKERS", 1),
    "code": env.int("REFEREE_CODE_WORKERS", 1),
}

# Mail

MAIL_ENABLED = "REFEREE_MAIL_URL" in os.environ
if MAIL_ENABLED:
    globals().update(env.email_url("REFEREE_MAIL_URL"))
else:
    EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
DEFAULT_FROM_EMAIL = env.str("REFEREE_MAIL_FROM", f"Referee <referee@{_host}>")
EMAIL_TIMEOUT = 10

# Logs

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "()": "referee.logs.DiscreetFormatter",
            "details": env.bool("REFEREE_LOG_DETAILS", DEBUG),
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},  # a refused request is no news
    },
}

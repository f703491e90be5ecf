"""Django's settings. All that a desk may change comes from the environment: see docs/configuration.md."""

import os
import secrets
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
from filelock import FileLock

from chainapp.core.environment import broker_url, database_url, log_level, option, positive, public_url, time_zone
from chainapp.core.home import home

HOME = home()
PACKAGES = Path(__file__).resolve().parent.parent


def _stored_secret_key() -> str:
    path = HOME / "secret-key"
    with FileLock(HOME / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def _database(url: str) -> dict:
    if not url:
        options = {
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=FAST",
        }
        return {"ENGINE": "chainapp.db.sqlite3", "NAME": HOME / "chainapp.sqlite3", "OPTIONS": options}
    database: dict = dict(dj_database_url.parse(url, engine="chainapp.db.postgresql"))
    # A host that vanishes sends no reset, and the system's own time-outs run to hours.
    patience = {"connect_timeout": 10, "keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
    return database | {"OPTIONS": patience | database.get("OPTIONS", {})}


DEBUG = False
SECRET_KEY = option("SECRET_KEY", "") or _stored_secret_key()
DATABASES = {"default": _database(database_url()) | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
BROKER_URL = broker_url()

# Read here, so that a wrong one stops `serve` and not, again and again, a process that it starts.
WEB_PROCESSES = positive("WEB_PROCESSES", 2)
WORKER_PROCESSES = positive("WORKER_PROCESSES", min(os.cpu_count() or 1, 4))
API_REQUESTS_A_MINUTE = positive("API_REQUESTS_A_MINUTE", 1200)

# The address that people type, when a proxy stands in front.
PUBLIC_URL = public_url()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [urlsplit(PUBLIC_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https://")

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "chainapp",
    "workers",
    "analyst_ui",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "analyst_ui.security.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
DATA_UPLOAD_MAX_MEMORY_SIZE = 20_000_000  # of a request, less its files
DATA_UPLOAD_MAX_NUMBER_FILES = 500
ROOT_URLCONF = "analyst_ui.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A checkout keeps them at the top; a wheel carries them inside analyst_ui.
        "DIRS": [PACKAGES / "templates"] if (PACKAGES / "manage.py").exists() else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
# Swagger UI comes with django-ninja. Installing that as an app would have every command import pydantic.
STATICFILES_DIRS = [Path(str(getattr(find_spec("ninja"), "origin", ""))).with_name("static")]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "chainapp.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "/"

USE_I18N = False
TIME_ZONE = time_zone()

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"format": "%(asctime)s %(levelname)s %(message)s"},
        "json": {"class": "chainapp.core.logs.JsonFormatter"},
    },
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "json" if option("LOG_JSON", False) else "text"}
    },
    # Its traceback advises editing a setting that a desk does not have. The page itself says what to do.
    "loggers": {"django.security.DisallowedHost": {"level": "CRITICAL"}},
    "root": {"handlers": ["stderr"], "level": log_level()},
}

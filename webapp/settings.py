"""Settings for every way of running. docs/server.md lists the environment variables."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import environ

from ml.options import Engine
from webapp.core import data_folder

env = environ.Env()

# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
ASSETS_DIR = _package if (_package / "templates").is_dir() else _package.parent

DATA_DIR = data_folder.create(data_folder.locate())
SCRATCH_DIR = data_folder.create(DATA_DIR / "hearken-scratch")
SECRET_KEY = env.str("HEARKEN_SECRET_KEY", "") or data_folder.secret_key(DATA_DIR)
DEBUG = env.bool("HEARKEN_DEBUG", False)

# The address that people type, where that is not this machine's loopback.
HEARKEN_URL = env.str("HEARKEN_URL", "").rstrip("/")
HEARKEN_MODELS = env.str("HEARKEN_MODELS", "")
HEARKEN_ENGINE = Engine(env.str("HEARKEN_ENGINE", Engine.WHISPER))
HEARKEN_VOSK_MODEL = env.str("HEARKEN_VOSK_MODEL", "")
HEARKEN_PRELOAD_MODELS = env.bool("HEARKEN_PRELOAD_MODELS", True)
BROKER_URL = env.str("HEARKEN_BROKER_URL", f"sqla+sqlite:///{DATA_DIR / 'broker.sqlite3'}")

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if HEARKEN_URL:
    ALLOWED_HOSTS.append(urlsplit(HEARKEN_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [HEARKEN_URL]
BEHIND_TLS = HEARKEN_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_TLS
SESSION_COOKIE_NAME = "hearken_session"
CSRF_COOKIE_NAME = "hearken_csrf"
# A working day: a clinic's computer is often shared.
SESSION_COOKIE_AGE = 12 * 60 * 60

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "webapp.core",
    "webapp.accounts",
    "webapp.patients",
    "webapp.recordings",
    "webapp.analysis",
    "webapp.review",
    "webapp.history",
    "webapp.reports",
    "webapp.imports",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "webapp.core.middleware.private_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "webapp.accounts.middleware.clinic_time_zone",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "webapp.urls"
WSGI_APPLICATION = "webapp.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static", "webapp.core.formatting"],
        },
    }
]
FORM_RENDERER = "webapp.core.forms.Renderer"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

DATABASES = {
    "default": env.db("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "hearken.sqlite3"}
}
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    # Without WAL, IMMEDIATE and a timeout, the web server and the worker meet "database is
    # locked". Without secure_delete, a purged row would stay readable in the file.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
_validators = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_validators}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_validators}.CommonPasswordValidator"},
    {"NAME": f"{_validators}.NumericPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"

# Tries are counted by account, since a whole clinic may share one network address.
AXES_LOCKOUT_PARAMETERS = ["username"]
SILENCED_SYSTEM_CHECKS = ["axes.W006"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_USERNAME_CALLABLE = "webapp.accounts.lockout.account_tried"
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"

STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_DIR / "files"
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.TemporaryFileUploadHandler"]
FILE_UPLOAD_TEMP_DIR = SCRATCH_DIR
FILE_UPLOAD_PERMISSIONS = data_folder.OWNER_ONLY_FILE
FILE_UPLOAD_DIRECTORY_PERMISSIONS = data_folder.OWNER_ONLY_FOLDER
# A recording and its transcript.
DATA_UPLOAD_MAX_NUMBER_FILES = 2
# Room for a pasted three-hour CHAT transcript with all its tiers.
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "class": "webapp.core.logs.DiscreetFormatter",
            "format": "%(asctime)s %(message)s",
            "datefmt": "%Y-%m-%d %H:%M:%S",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "workers": {"level": "INFO"},
    },
}

"""The apps, their templates and the data folder."""

from pathlib import Path

import environ

from ml.options import EngineName
from webapp.core import data_folder

env = environ.Env()

# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_package = Path(__file__).resolve().parents[1]
ASSETS_DIR = _package if (_package / "templates").is_dir() else _package.parent

DATA_DIR = data_folder.create(data_folder.locate())
SCRATCH_DIR = data_folder.create(DATA_DIR / "hearken-scratch")
DEBUG = env.bool("HEARKEN_DEBUG", False)

# The address that people type, where that is not this machine's loopback.
HEARKEN_URL = env.str("HEARKEN_URL", "").rstrip("/")
HEARKEN_MODELS = env.str("HEARKEN_MODELS", "")
HEARKEN_ENGINE = EngineName(env.str("HEARKEN_ENGINE", EngineName.WHISPER))
HEARKEN_VOSK_MODEL = env.str("HEARKEN_VOSK_MODEL", "")
HEARKEN_PRELOAD_MODELS = env.bool("HEARKEN_PRELOAD_MODELS", True)

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "django_otp.plugins.otp_static",
    "ninja",
    "webapp.core",
    "webapp.accounts",
    "webapp.audit",
    "webapp.portal",
    "webapp.team",
    "webapp.jobs",
    "webapp.patients",
    "webapp.recordings",
    "webapp.video",
    "webapp.analysis",
    "webapp.review",
    "webapp.history",
    "webapp.privacy",
    "webapp.records",
    "webapp.live",
    "webapp.therapy",
    "webapp.charts",
    "webapp.assessment",
    "webapp.reports",
    "webapp.imports",
    "webapp.triage",
    "webapp.learners",
    "webapp.training",
    "webapp.calibration",
    "webapp.inbox",
    "webapp.caseload",
    "webapp.service",
    "webapp.api",
    "webapp.operations",
]
ROOT_URLCONF = "webapp.urls"
WSGI_APPLICATION = "webapp.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "OPTIONS": {
            "loaders": [
                (
                    "webapp.core.terms.Loader",
                    [
                        "django.template.loaders.filesystem.Loader",
                        "django.template.loaders.app_directories.Loader",
                    ],
                )
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.static",
                "webapp.core.formatting",
                "webapp.core.submissions.tags",
                "webapp.core.terms",
            ],
        },
    }
]
FORM_RENDERER = "webapp.core.forms.Renderer"
MESSAGE_STORAGE = "webapp.audit.messages.NotedMessages"

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"

STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True

"""Who may connect and sign in, and what the logs may hold."""

from datetime import timedelta
from urllib.parse import urlsplit

from webapp.core import data_folder
from webapp.settings.base import DATA_DIR, HEARKEN_URL, env

SECRET_KEY = env.str("HEARKEN_SECRET_KEY", "") or data_folder.secret_key(DATA_DIR)

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if HEARKEN_URL:
    ALLOWED_HOSTS.append(urlsplit(HEARKEN_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [HEARKEN_URL]
BEHIND_TLS = HEARKEN_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_TLS
if BEHIND_TLS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    # A monitor asks these of the web server itself, behind the proxy.
    SECURE_REDIRECT_EXEMPT = [r"^health", r"^metrics"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SESSION_COOKIE_NAME = "hearken_session"
CSRF_COOKIE_NAME = "hearken_csrf"
# A working day: a clinic's computer is often shared.
SESSION_COOKIE_AGE = 12 * 60 * 60

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "webapp.core.middleware.private_pages",
    "webapp.core.submissions.middleware.ActOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "webapp.accounts.middleware.SignInRules",
    "webapp.accounts.middleware.clinic_conventions",
    "webapp.inbox.middleware.recount_after_forms",
    "axes.middleware.AxesMiddleware",
    "webapp.core.submissions.middleware.RepeatPage",
    "webapp.audit.middleware.AuditTrail",
]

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
OTP_TOTP_ISSUER = "Hearken"

# Tries are counted by account, since a whole clinic may share one network address.
AXES_LOCKOUT_PARAMETERS = ["username"]
SILENCED_SYSTEM_CHECKS = ["axes.W006"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_USERNAME_CALLABLE = "webapp.accounts.lockout.account_tried"
AXES_LOCKOUT_TEMPLATE = "team/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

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

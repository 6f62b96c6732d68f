"""On PYTHONPATH, this puts Django's clock ahead by the days in the file that DAYS_AHEAD names."""

import os
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

real_now, days_ahead = timezone.now, Path(os.environ["DAYS_AHEAD"])
timezone.now = lambda: real_now() + timedelta(days=int(days_ahead.read_text("utf-8") or 0))

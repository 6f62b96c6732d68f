from tests.web.access_rules import ANYONE

ALLOWED = {"health": ANYONE, "metrics": ANYONE}
# No sign-in opens the metrics. tests/operations/test_monitoring.py tries their token.
STATUSES = {"metrics": (404,)}

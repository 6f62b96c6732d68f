from tests.web.access_rules import ADMINS, OUTSIDER

# And leads, whom tests/web/test_service.py tries.
ALLOWED = dict.fromkeys(["service", "outcomes", "caseloads_csv", "outcomes_csv"], ADMINS | OUTSIDER)

from tests.web.access_rules import ADMINS, OUTSIDER

ALLOWED = dict.fromkeys(["audit_trail", "audit_trail_csv"], ADMINS | OUTSIDER)

from tests.web.access_rules import MEMBERS, OUTSIDER

ALLOWED = {"import_patients": MEMBERS | OUTSIDER}

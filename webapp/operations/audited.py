from webapp.audit.rules import UNRECORDED

URLS = {"health": UNRECORDED, "metrics": UNRECORDED}

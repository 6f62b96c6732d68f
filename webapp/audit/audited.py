from webapp.audit.rules import download, page

URLS = {"audit_trail": page("the audit trail"), "audit_trail_csv": download("the audit trail")}

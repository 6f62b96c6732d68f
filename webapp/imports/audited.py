from webapp.audit.rules import page

URLS = {"import_patients": page("an import of patients")}

from webapp.audit.rules import page

URLS = {"import_patients": page("a list to import", "the list of patients, by an import")}

from webapp.audit.rules import page

URLS = {
    "compare": page("a comparison of two sessions"),
}

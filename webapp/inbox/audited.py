from webapp.audit.rules import page

URLS = {
    "to_do": page("their to-do list"),
}

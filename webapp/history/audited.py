from webapp.audit.rules import page

URLS = {
    "add_severity_rating": page("the form for a rating", "a record, by adding a rating"),
    "add_chart_note": page("the form for a chart note", "a record, by adding a chart note"),
    "tap_counter_today": page("the tap counter", "a session, by adding a tap count"),
    "tap_counter": page("the tap counter", "a session, by adding a tap count"),
}

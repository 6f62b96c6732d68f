from webapp.audit.rules import page

URLS = {
    "tap_counter_today": page("the tap counter", "a session, by adding a tap count"),
    "tap_counter": page("the tap counter", "a session, by adding a tap count"),
}

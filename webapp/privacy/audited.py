from webapp.audit.rules import Action, Rule, change, download, page

URLS = {
    "export_person": download("all that is held on a person"),
    "withdraw_consent": page("a person's consent", "a person's consent, by withdrawing it"),
    "allow_recording": change("a person's consent to being recorded, by renewing it"),
    "remove_recordings": Rule("the recordings in a patient's record", Action.VIEWED, Action.ERASED),
    "erase_person": Rule("a person's whole record", Action.VIEWED, Action.ERASED),
    "retention_rules": change("the clinic's retention rules"),
}

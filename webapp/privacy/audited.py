from webapp.audit.rules import Action, Rule, change, download

URLS = {
    "export_person": download("all that is held on a person"),
    "withdraw_consent": change("a person's consent, by withdrawing it"),
    "allow_recording": change("a patient's consent to being recorded, by renewing it"),
    "remove_recordings": Rule("a patient's recordings", None, Action.ERASED),
    "erase_person": Rule("a person's whole record", Action.VIEWED, Action.ERASED),
    "retention_rules": change("the clinic's retention rules"),
}

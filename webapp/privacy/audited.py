from webapp.audit.rules import Action, Rule, change, download, page


def _erasure(what: str) -> Rule:
    return Rule(f"the page for erasing {what}", Action.VIEWED, Action.ERASED, what)


URLS = {
    "export_person": download("all that is held on a person"),
    "withdraw_consent": page("a person's consent", "a person's consent, by withdrawing it"),
    "allow_recording": change("a person's consent to being recorded, by renewing it"),
    "remove_recordings": _erasure("the recordings in a patient's record"),
    "erase_person": _erasure("a person's whole record"),
    "retention_rules": change("the clinic's retention rules"),
}

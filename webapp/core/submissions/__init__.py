"""Every form acts once, and overwrites nothing unseen.

`{% csrf_token %}` gives each form a key (`tags`). The first post with that key and content runs its
view, and a repeat gets the first one's answer (`middleware`, `ledger`). A form that edits a record
is an `EditForm`, and its view is `@editing` (`edits`).
"""

KEY_FIELD = "form_key"

"""Who may open each URL, in one module an app.

A module has `ALLOWED`, from a URL's name to its visitors. It may also have:
- `values(team, sample)`, which makes records and returns the URL arguments that name them.
  It may give `{url_name: {argument: value}}` too, for one URL that needs a record of its own.
- `STATUSES`, from a URL's name to the answers that an allowed visitor may get besides 200 and 302.
"""

ADMINS = {"admin"}
CLINICIANS = ADMINS | {"clinician"}
MEMBERS = CLINICIANS | {"coordinator"}
# The outsider is another clinic's admin, who may open the pages that name no record.
OUTSIDER = {"outsider"}
ANYONE = MEMBERS | OUTSIDER | {"anonymous", "removed"}

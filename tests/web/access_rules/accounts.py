from tests.web.access_rules import ADMINS, ANYONE, MEMBERS, OUTSIDER

ALLOWED = {
    "home": ANYONE,
    "sign_in": ANYONE,
    "sign_out": MEMBERS | OUTSIDER,
    "change_password": MEMBERS | OUTSIDER,
    "set_up": ANYONE,
    "join": ANYONE,
    "reset_password": ANYONE,
    "clinic_settings": ADMINS | OUTSIDER,
    "team": ADMINS | OUTSIDER,
    "membership": ADMINS,
    "issue_reset_link": ADMINS,
    "revoke_invitation": ADMINS,
}

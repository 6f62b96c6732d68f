from tests.training import keep_models
from tests.web.access_rules import ADMINS, OUTSIDER

ALLOWED = {
    "training": ADMINS | OUTSIDER,
    "start_training": ADMINS | OUTSIDER,
    "use_packaged_models": ADMINS | OUTSIDER,
    "training_status": ADMINS,
    "cancel_training": ADMINS,
    "use_own_models": ADMINS,
}


def values(team, sample):
    return {"training_id": keep_models(team.clinic, []).pk}

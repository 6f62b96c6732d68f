from webapp.audit.rules import UNRECORDED, change

URLS = {
    "training": UNRECORDED,
    "start_training": change("the clinic’s own models, by starting to train them"),
    "training_status": UNRECORDED,
    "cancel_training": change("the clinic’s own models, by cancelling their training"),
    "use_own_models": change("the models in use, to the clinic’s own"),
    "use_packaged_models": change("the models in use, to the packaged ones"),
}

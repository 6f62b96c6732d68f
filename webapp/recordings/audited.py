from webapp.audit.rules import UNRECORDED, page
from webapp.recordings.models import Sample

RECORDS = {"sample_id": Sample}
URLS = {
    "add_sample": page("a new sample"),
    "load_demo": UNRECORDED,
    "passages": UNRECORDED,
    "passage": UNRECORDED,
}

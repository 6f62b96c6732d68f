from webapp.audit.rules import UNRECORDED
from webapp.recordings.models import Sample

RECORDS = {"sample_id": Sample}
URLS = {
    "passages": UNRECORDED,
    "passage": UNRECORDED,
}

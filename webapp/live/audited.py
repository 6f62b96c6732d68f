from webapp.audit.rules import change, page
from webapp.live.models import LiveRecording

RECORDS = {"recording_id": LiveRecording}
URLS = {
    "record_patient": change("a record, by beginning a recording"),
    "record_in_session": change("a record, by beginning a recording"),
    "live_recording": page("the recorder"),
    "deliver_sound": change("a session, by adding a recording"),
    "finish_recording": change("a session, by adding an interrupted recording"),
    "discard_recording": change("a record, by discarding an interrupted recording"),
    "count_only_taps": change("a review, by counting only the taps"),
}

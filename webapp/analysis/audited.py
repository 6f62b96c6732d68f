from webapp.audit.rules import UNRECORDED, change, media, page

URLS = {
    "sample_status": UNRECORDED,
    "retry_sample": change("a sample's analysis, by starting it again"),
    "cancel_sample": change("a sample's analysis, by cancelling it"),
    "sample_audio": media("a recording"),
    "sample_peaks": page("a recording's waveform"),
    "sample_video": media("a video"),
    "sample_video_state": UNRECORDED,
    "copy_video": change("a video, by asking for a copy that plays"),
    "add_sample": page("a new sample"),
    "preview_transcript": UNRECORDED,
    "add_people": change("a new patient and their sample"),
    "preview_for_new_patient": UNRECORDED,
    "load_demo": UNRECORDED,
}

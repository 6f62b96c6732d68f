from tests.web.access_rules import CLINICIANS

ALLOWED = {
    "sample": CLINICIANS,
    "sample_status": CLINICIANS,
    "retry_sample": CLINICIANS,
    "cancel_sample": CLINICIANS,
    "sample_audio": CLINICIANS,
    "sample_peaks": CLINICIANS,
    "sample_video": CLINICIANS,
    "sample_video_state": CLINICIANS,
    "copy_video": CLINICIANS,
}


def values(team, sample):
    sample.drafts.update(video_type="video/mp4")
    return {}

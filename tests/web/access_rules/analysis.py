from tests.web.access_rules import CLINICIANS

ALLOWED = {
    "sample": CLINICIANS,
    "sample_status": CLINICIANS,
    "retry_sample": CLINICIANS,
    "sample_audio": CLINICIANS,
    "sample_peaks": CLINICIANS,
}

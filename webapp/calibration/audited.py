from webapp.audit.rules import UNRECORDED, change, page
from webapp.calibration.models import CalibrationSample

RECORDS = {"calibration_id": CalibrationSample}
URLS = {
    # It names no patient.
    "calibration": UNRECORDED,
    "member_calibration": page("a member's calibration"),
    "add_to_calibration": change("the calibration set, by adding a sample"),
    "remove_from_calibration": change("the calibration set, by taking a sample out"),
    "rate_for_calibration": change("their calibration, by beginning a rating"),
}

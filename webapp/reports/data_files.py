"""A sample's result as a data file, for the pages and the API alike."""

from django.http import Http404, HttpResponse

from ml.formats.exports import FORMATS, Export
from webapp.core.downloads import download
from webapp.recordings.models import Sample
from webapp.review.result import SampleResult


def download_of(sample: Sample, found: SampleResult, format_name: str) -> HttpResponse:
    """Raises InputError for a sample that the format cannot hold."""
    if format_name not in FORMATS:
        raise Http404
    status = f"signed, version {found.sign_off.version}" if found.sign_off else "draft"
    status += ", synthetic demo" if sample.session.patient.is_demo else ""
    label = f"signed-{found.sign_off.version}" if found.sign_off else "draft"
    stem = f"hearken-{sample.task}-{sample.session.date}-{sample.pk.hex[:6]}-{label}"
    chosen = FORMATS[format_name]
    export = Export(found.analysis, stem, status, found.measures, found.counted.breakdown)
    content = chosen.write(export)
    return download(content, chosen.media_type, stem + chosen.suffix)

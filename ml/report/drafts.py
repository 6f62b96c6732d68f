"""The report on a file that was analysed with no clinic, so with no patient and no signature."""

from datetime import date
from filecmp import cmp
from pathlib import Path

from ml.counting.breakdown import break_down
from ml.counting.voices import needs_confirming, patient_only
from ml.demo import DEMO_RECORDING
from ml.formats.transcript import is_transcript
from ml.measures import measure
from ml.report.content import SUMMARY, TITLE, Figures, Report, Section, Speech
from ml.severity import assess, seems_other_language
from ml.types import Analysis


def draft_report(analysis: Analysis, source: Path, printed: date, with_transcript: bool) -> Report:
    measures = measure(analysis)
    severity = assess(
        measures,
        age_months=None,
        languages=None,
        voices_confirmed=not needs_confirming(analysis),
        other_language=seems_other_language(analysis),
    )
    is_recording = not is_transcript(source)
    speech = Speech("Sample", patient_only(analysis), break_down(analysis), is_recording)
    return Report(
        title=TITLE,
        subject=source.name,
        printed=printed,
        samples=(speech,),
        sections=(Section(SUMMARY, (Figures("Sample", measures, severity),)),),
        is_synthetic=cmp(source, DEMO_RECORDING, shallow=False),
        with_transcript=with_transcript,
    )

"""The report on a file that was analysed with no clinic, so with no patient and no signature."""

from datetime import date
from filecmp import cmp
from pathlib import Path

from ml.counting.breakdown import break_down
from ml.counting.voices import needs_confirming, patient_only
from ml.demo import DEMO_RECORDING
from ml.formats.transcript import is_transcript
from ml.measures import measure
from ml.report import transcript, wording
from ml.report.content import SUMMARY, TITLE, Figures, Report, Section, Speech
from ml.report.document import Document
from ml.report.readers import Reader, document_for
from ml.severity import NOT_VERBATIM, assess, seems_other_language
from ml.types import Analysis


def draft_document(
    analysis: Analysis, source: Path, printed: date, with_transcript: bool
) -> Document:
    said = [transcript.marked("Sample", patient_only(analysis), break_down(analysis))]
    report = draft_report(analysis, source)
    return document_for(Reader.COLLEAGUE, report, printed, transcripts=said * with_transcript)


def draft_report(analysis: Analysis, source: Path) -> Report:
    measures = measure(analysis)
    severity = assess(
        measures,
        age_months=None,
        languages=None,
        voices_confirmed=not needs_confirming(analysis),
        other_language=seems_other_language(analysis),
        not_verbatim=NOT_VERBATIM in analysis.warnings,
    )
    speech = Speech("Sample", not is_transcript(source), wording.unquoted(analysis.warnings))
    return Report(
        title=TITLE,
        subject=source.name,
        samples=(speech,),
        sections=(Section(SUMMARY, (Figures("Sample", measures, severity),)),),
        is_synthetic=cmp(source, DEMO_RECORDING, shallow=False),
    )

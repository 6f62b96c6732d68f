from itertools import islice
from typing import Any

from django.contrib import messages
from django.core.signing import BadSignature
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from ml.formats.xlsx_rows import Sheet
from ml.terms import worded
from webapp.accounts.access import member
from webapp.audit.rules import about, unchanged
from webapp.core.forms import submitted
from webapp.core.terms import worded_lazy
from webapp.imports import files, forms, services
from webapp.imports.meanings import OF_CARE, OF_CONTACT, OF_SCORE, having
from webapp.imports.preview import Preview, preview
from webapp.imports.table import Table

# Of each kind of row. The page says how many more there are.
MOST_SHOWN = 200
CHANGED = worded_lazy(
    "Nothing was added. Your answers, or the clinic’s patients, had changed since that preview. "
    "Check this one."
)
HAS_PROBLEMS = "Nothing was added. Put the rows below right, or tick the box to leave them out."


def import_patients(request: HttpRequest) -> HttpResponse:
    if packed := request.POST.get("list"):
        try:
            return _preview_or_import(request, files.unpack(packed), packed)
        except BadSignature:
            messages.error(request, "That preview can no longer be used. Upload the list again.")
            return redirect("import_patients")
    upload = forms.ListUploadForm(submitted(request), request.FILES or None)
    if upload.is_valid():
        listed = upload.cleaned_data["file"]
        return _preview_or_import(request, listed, listed.packed())
    return render(request, "imports/upload.html", {"form": upload})


def _preview_or_import(request: HttpRequest, listed: files.ListFile, packed: str) -> HttpResponse:
    form, refusal = forms.PreviewForm(listed, request.POST, member(request)), ""
    if "confirm" not in request.POST:
        found = _preview(request, form)
    else:
        with transaction.atomic():
            services.wait_for_other_imports(member(request))
            found = _preview(request, form)
            if found is None or request.POST.get("seen") != form.digest + found.digest:
                refusal = CHANGED
            elif found.problems and "skip_problems" not in request.POST:
                refusal = HAS_PROBLEMS
            else:
                return _import(request, found)
    context = {"form": form, "listed": listed, "packed": packed, "refusal": refusal}
    if found and form.table:
        context |= _outcome(request, found, form.table, form.sheet)
    return render(request, "imports/preview.html", context)


def _outcome(request: HttpRequest, found: Preview, table: Table, sheet: Sheet) -> dict[str, Any]:
    # A tick stays only while its row looks like the same people.
    is_as_seen = request.POST.get("seen", "").endswith(found.digest)
    groups = {"care": OF_CARE, "contacts": OF_CONTACT, "scores": OF_SCORE}
    return {
        "preview": found,
        "problems": islice(found.problems.items(), MOST_SHOWN),
        "notes": islice(table.notes.items(), MOST_SHOWN),
        "has": {name: having(table.columns, *own) for name, own in groups.items()},
        "ticked": request.POST.getlist("duplicate") if is_as_seen else [],
        "hidden_rows": len(table.rows.keys() & sheet.hidden_rows),
        "most_shown": MOST_SHOWN,
        "shown": f":{MOST_SHOWN}",
    }


def _preview(request: HttpRequest, form: forms.PreviewForm) -> Preview | None:
    if form.table is None or form.reader is None:
        return None
    return preview(form.table, form.reader, member(request))


def _import(request: HttpRequest, found: Preview) -> HttpResponse:
    ticked = set(request.POST.getlist("duplicate"))
    wanted = [each.row for each in found.duplicates if str(each.row.line) in ticked]
    rows = [*found.new, *wanted]
    # A row that is added as someone else says nothing of the patient whom it looks like.
    others = {each.sure_id for each in found.duplicates if str(each.row.line) in ticked}
    offered = found.additions if "complete" in request.POST else []
    completed = [each for each in offered if each.patient.pk not in others]
    services.add(rows, member(request))
    services.complete(completed, member(request))
    about(request, *(each.patient for each in completed))
    if not (rows or completed):
        unchanged(request)
    said = [worded(f"{len(rows):,} patient{pluralize(len(rows))} added.")]
    if completed:
        said.append(f"{len(completed):,} record{pluralize(len(completed))} filled in.")
    if left_out := len(found.duplicates) - len(wanted):
        said.append(f"{left_out:,} duplicate{pluralize(left_out)} left out.")
    if skipped := len(found.problems):
        said.append(f"{skipped:,} row{pluralize(skipped)} with a problem left out.")
    messages.success(request, " ".join(said))
    return redirect("patients")

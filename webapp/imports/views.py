from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from ml.types import InputError
from webapp.accounts.access import member
from webapp.core.forms import submitted
from webapp.imports import forms, services
from webapp.imports.preview import preview
from webapp.imports.table import read_table
from webapp.patients import access


def import_patients(request: HttpRequest) -> HttpResponse:
    if "text" in request.POST:
        return _preview_or_import(request, forms.ListForm(request.POST))
    upload = forms.ListUploadForm(submitted(request), request.FILES or None)
    if upload.is_valid():
        return _preview_or_import(request, forms.ListForm({"text": upload.cleaned_data["file"]}))
    return render(request, "imports/upload.html", {"form": upload})


def _preview_or_import(request: HttpRequest, form: forms.ListForm) -> HttpResponse:
    if not form.is_valid():
        return redirect("import_patients")
    try:
        table, order = read_table(form.cleaned_data["text"]), form.cleaned_data["order"]
    except InputError:  # the upload was checked, so this text is not what the preview carried
        return redirect("import_patients")
    if "confirm" in request.POST:
        wanted = set(request.POST.getlist("duplicate"))
        added = services.import_patients(member(request), table, order, wanted)
        if added is not None:
            left_out = len(table.rows) - added
            rest = f" {left_out:,} duplicate{pluralize(left_out)} left out." if left_out else ""
            messages.success(request, f"{added:,} patient{pluralize(added)} added.{rest}")
            return redirect("patients")
    found = preview(table, access.patients(request).filter(is_demo=False), order)
    if found.question:
        form.ask(found.question)
    return render(request, "imports/preview.html", {"form": form, "preview": found, "order": order})

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ml.types import InputError
from webapp.accounts.access import clinician
from webapp.core.forms import submitted
from webapp.review import access, countersigning, forms


def send_back(request: HttpRequest, countersign_request_id: UUID) -> HttpResponse:
    asked = access.request_to_answer(request, countersign_request_id)
    form = forms.SendBackForm(submitted(request))
    if form.is_valid():
        try:
            countersigning.send_back(asked, by=clinician(request), **form.cleaned_data)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"It was sent back to {asked.student_name}.")
            return redirect(asked.subject)
    elif not (form.is_bound or asked.is_waiting):
        return redirect(asked.subject)
    context = {"asked": asked, "form": form, "patient": asked.patient}
    return render(request, "review/send_back.html", context)

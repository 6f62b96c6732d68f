"""The server's side of `static/js/portal/send.js`."""

import logging

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse

from ml.types import InputError
from webapp.portal import uploads
from webapp.portal.models import Link

logger = logging.getLogger(__name__)


class _Query(forms.Form):
    key = forms.RegexField(r"\A[\w.-]+\Z", max_length=100)
    size = forms.IntegerField(min_value=1, max_value=2**50)
    offset = forms.IntegerField(min_value=0, required=False)
    abandon = forms.BooleanField(required=False)


def receive(
    request: HttpRequest, link: Link, *, accept: uploads.Accept, then: str, closed: str = ""
) -> HttpResponse:
    """Takes one part, and says how much has arrived. After the last, sends the browser to `then`.

    `closed` is the reason why no further file is wanted, if there is one. It does not hide from
    the sender that a file was accepted earlier.
    """
    if request.method != "POST":
        return HttpResponseNotAllowed(["POST"])
    query = _Query(request.GET)
    if not query.is_valid():
        return JsonResponse({"problem": "This is not a recording that can be sent."}, status=422)
    key, size, offset = (query.cleaned_data[name] for name in ("key", "size", "offset"))
    if link.uploads.filter(key=key, size=size, is_accepted=True).exists():
        return JsonResponse({"url": then})
    if query.cleaned_data["abandon"]:
        uploads.discard(link.uploads.filter(key=key, is_accepted=False, joining_until=None))
        return JsonResponse({})
    try:
        if closed:
            raise InputError(closed)
        upload = uploads.begin(link, key, size)
        if offset is not None and offset < size:
            uploads.add_part(link, upload, offset, request.read(uploads.PART_BYTES + 1))
        if upload.received == size and uploads.finish(upload, accept):
            return JsonResponse({"url": then})
    except InputError as refusal:
        later = isinstance(refusal, uploads.NotNow)
        return JsonResponse({"problem": str(refusal)}, status=429 if later else 422)
    except OSError:
        logger.exception("An upload could not be stored.")
        return JsonResponse({}, status=507)
    return JsonResponse({"received": upload.received, "part": uploads.PART_BYTES})

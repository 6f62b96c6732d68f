"""The server's side of `static/js/portal/send.js`."""

import logging
from collections.abc import Callable

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse

from ml.types import InputError
from webapp.portal import uploads
from webapp.portal.models import Link, Upload

logger = logging.getLogger(__name__)


class _Query(forms.Form):
    key = forms.RegexField(r"\A[\w.-]+\Z", max_length=100)
    size = forms.IntegerField(min_value=1, max_value=2**50)
    offset = forms.IntegerField(min_value=0, required=False)
    abandon = forms.BooleanField(required=False)


def has_arrived(request: HttpRequest, link: Link) -> bool:
    """Whether this request is for a file that was accepted earlier."""
    query = _Query(request.GET)
    return query.is_valid() and _accepted(link, query).exists()


def receive(
    request: HttpRequest,
    link: Link,
    *,
    slot: str,
    accept: uploads.Accept,
    is_kept: Callable[[Upload], bool],
    then: str,
    closed: str = "",
) -> HttpResponse:
    """Takes one part, and says how much has arrived. After the last, sends the browser to `then`.

    `is_kept` says whether the clinic still has a file that it accepted. If not, it is taken anew.
    `closed` is the reason why no further file is wanted, if there is one. It does not hide from
    the sender that a file was accepted earlier.
    """
    if request.method != "POST":
        return HttpResponseNotAllowed(["POST"])
    query = _Query(request.GET)
    if not query.is_valid():
        return JsonResponse({"problem": "This is not a recording that can be sent."}, status=422)
    key, size, offset = (query.cleaned_data[name] for name in ("key", "size", "offset"))
    if earlier := _accepted(link, query).first():
        if is_kept(earlier):
            return JsonResponse({"url": then})
        uploads.discard(link.uploads.filter(pk=earlier.pk))
    if query.cleaned_data["abandon"]:
        uploads.discard(link.uploads.filter(key=key, is_accepted=False, joining_until=None))
        return JsonResponse({})
    if closed:
        # Nothing is wrong with the file, so the browser keeps it.
        return JsonResponse({"problem": closed}, status=409)
    try:
        upload = uploads.begin(link, slot, key, size)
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


def _accepted(link: Link, query: _Query) -> QuerySet[Upload]:
    file = query.cleaned_data
    return link.uploads.filter(key=file["key"], size=file["size"], is_accepted=True)

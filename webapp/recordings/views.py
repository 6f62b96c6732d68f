from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from ml.reading.passages import PASSAGES
from webapp.recordings.forms import PASSAGES_BY_SLUG


def passages(request: HttpRequest) -> HttpResponse:
    return render(request, "recordings/passages.html", {"passages": PASSAGES})


def passage(request: HttpRequest, slug: str) -> HttpResponse:
    if slug not in PASSAGES_BY_SLUG:
        raise Http404
    return render(request, "recordings/passage.html", {"passage": PASSAGES_BY_SLUG[slug]})

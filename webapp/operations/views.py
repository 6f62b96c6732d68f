from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from webapp.operations import readiness
from webapp.operations.metrics import REGISTRY

STORAGE_IS_WELL = "storage-is-well"
# Anyone can ask, and a bucket charges for each write.
STORAGE_TRUSTED_SECONDS = 2


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Whether this web server can keep what it is sent. It can without a worker or a broker."""
    try:
        readiness.try_writing_to_database()
        if not cache.get(STORAGE_IS_WELL):
            readiness.try_writing_to_storage()
            cache.set(STORAGE_IS_WELL, True, STORAGE_TRUSTED_SECONDS)
    except Exception:  # each database and each store has errors of its own
        return JsonResponse({"status": "unavailable"}, status=503)
    return JsonResponse({"status": "ok"})


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.HEARKEN_METRICS_TOKEN
    given = request.headers.get("Authorization", "")
    if not token or not constant_time_compare(given, f"Bearer {token}"):
        raise Http404
    return HttpResponse(generate_latest(REGISTRY), content_type=CONTENT_TYPE_LATEST)

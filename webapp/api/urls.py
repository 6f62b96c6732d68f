from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, include, path

from webapp.api import routes, service, views

# A token is the only way in, and a browser's sign-in opens none of these.
calls = [
    path(str(each.pattern), login_not_required(each.callback), name=each.name)
    for each in routes.api.urls[0]
    if isinstance(each, URLPattern) and each.name != "api-root"
]

urlpatterns = [
    path("api/", views.reference_page, name="api_reference"),
    path("api/openapi.json", views.openapi, name="api_openapi"),
    path("api-tokens/", views.token_list, name="api_tokens"),
    path("api-tokens/<uuid:api_token_id>/revoke/", views.revoke_token, name="revoke_api_token"),
    path(service.PREFIX, include(calls)),
]

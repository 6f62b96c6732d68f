"""A clinic's trail is for its admins."""

from django.db.models import QuerySet
from django.http import HttpRequest

from webapp.accounts.access import admin
from webapp.audit.models import AuditEntry


def entries(request: HttpRequest) -> QuerySet[AuditEntry]:
    return AuditEntry.objects.filter(clinic=admin(request).clinic)

"""The whole service's figures are for its leads and admins."""

from django.db.models import QuerySet
from django.http import HttpRequest

from webapp.accounts.access import lead
from webapp.patients import access as patients
from webapp.patients.models import Patient


def real_patients(request: HttpRequest) -> QuerySet[Patient]:
    lead(request)
    return patients.patients(request).filter(is_demo=False)

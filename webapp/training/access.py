"""Training is for a clinic's admins."""

from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from webapp.accounts.access import admin
from webapp.training.models import TrainingJob


def training(request: HttpRequest, training_id: UUID) -> TrainingJob:
    return get_object_or_404(admin(request).clinic.trainings, pk=training_id)

import re
from collections.abc import Iterable

from django.db import transaction

from webapp.patients.models import Contact, Patient, PatientSession, searchable

BATCH_SIZE = 500


def save_patient(patient: Patient) -> Patient:
    _index_patient(patient).save()
    return patient


def save_contact(contact: Contact) -> Contact:
    _index_contact(contact).save()
    return contact


def add_many(patients: Iterable[Patient], contacts: Iterable[Contact]) -> None:
    Patient.objects.bulk_create(map(_index_patient, patients), batch_size=BATCH_SIZE)
    Contact.objects.bulk_create(map(_index_contact, contacts), batch_size=BATCH_SIZE)


def _index_patient(patient: Patient) -> Patient:
    patient.search_text = searchable(
        " ".join([patient.name, patient.record_number, *patient.aliases])
    )
    return patient


def _index_contact(contact: Contact) -> Contact:
    # The number is there as digits too, since people space it in many ways.
    parts = [contact.name, contact.email, contact.phone, re.sub(r"\D", "", contact.phone)]
    contact.search_text = searchable(" ".join(parts))
    return contact


@transaction.atomic
def save_session(session: PatientSession) -> None:
    """What was noted at a visit follows a correction of its date."""
    session.save()
    for relation in PatientSession._meta.related_objects:
        if hasattr(model := relation.field.model, "DATED_BY_SESSION"):
            model._base_manager.filter(session=session).update(date=session.date)

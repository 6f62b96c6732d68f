import re

from django.db import transaction

from webapp.patients.models import Contact, Patient, PatientSession, searchable


def save_patient(patient: Patient) -> Patient:
    patient.search_text = searchable(
        " ".join([patient.name, patient.record_number, *patient.aliases])
    )
    patient.save()
    return patient


def save_contact(contact: Contact) -> Contact:
    # The number is there as digits too, since people space it in many ways.
    parts = [contact.name, contact.email, contact.phone, re.sub(r"\D", "", contact.phone)]
    contact.search_text = searchable(" ".join(parts))
    contact.save()
    return contact


@transaction.atomic
def save_session(session: PatientSession) -> None:
    """What was noted at a visit follows a correction of its date."""
    session.save()
    for relation in PatientSession._meta.related_objects:
        if hasattr(model := relation.field.model, "DATED_BY_SESSION"):
            model._base_manager.filter(session=session).update(date=session.date)

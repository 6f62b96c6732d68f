import re

from webapp.patients.models import Contact, Patient, searchable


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

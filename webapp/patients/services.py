from webapp.patients.models import Patient, searchable


def save_patient(patient: Patient) -> Patient:
    patient.search_text = searchable(
        " ".join([patient.name, patient.record_number, *patient.aliases])
    )
    patient.save()
    return patient

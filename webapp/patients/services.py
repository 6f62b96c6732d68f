from webapp.patients.models import Patient, searchable


def save_patient(patient: Patient) -> Patient:
    patient.search_text = searchable(f"{patient.name} {patient.record_number}")
    patient.save()
    return patient

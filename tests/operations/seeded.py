"""Run inside a test server's settings: fill it with many kinds of record, and list them."""

import hashlib
import json
from importlib import import_module
from pkgutil import iter_modules

from django.apps import apps
from django.core.management import call_command
from django.db.models import FileField

from tests.clinic import make_draft, make_patient, make_session, make_team, reject_event, speech
from tests.web import access_rules
from webapp.operations.backup.making import LEFT_OUT
from webapp.recordings.models import Sample


def fill():
    """Prints the samples' addresses. Each app's access rules make records of its own kinds."""
    call_command("migrate", verbosity=0)
    team = make_team("clinic.example")
    patient = make_patient(team, "Test Zoë 陈 \U0001f600", languages=["English", "中文"])
    session = make_session(team, patient, notes='Two\r\nlines, "quoted" \\ \u2028')
    sample = make_draft(session, speech(30, repeated=4, blocks=1), seconds=2)
    reject_event(sample)
    for module in iter_modules(access_rules.__path__):
        rules = import_module(f"{access_rules.__name__}.{module.name}")
        if hasattr(rules, "values"):
            rules.values(team, sample)
    drafted = Sample.objects.filter(session__patient=patient).exclude(job__draft=None)
    print(json.dumps([each.get_absolute_url() for each in drafted]))


def describe():
    """Prints every value of every row, as the app's own models read it, and each file's digest."""
    held = {}
    for model in apps.get_models(include_auto_created=True):
        if model._meta.label_lower not in LEFT_OUT:
            held[model._meta.label_lower] = {
                str(row.pk): {field.name: _value(row, field) for field in model._meta.fields}
                for row in model._base_manager.all()
            }
    print(json.dumps(held, default=str))


def _value(row, field):
    value = field.value_from_object(row)
    if isinstance(field, FileField) and value:
        with value.open("rb") as content:
            return [value.name, hashlib.sha256(content.read()).hexdigest()]
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else value

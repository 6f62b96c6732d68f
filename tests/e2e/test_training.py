"""The page on which a clinic trains and chooses its own models."""

import pytest
from playwright.sync_api import expect

from tests.e2e.steps import follow, inspect, press
from tests.server import Visitor

pytestmark = pytest.mark.e2e

TRAINED_ONCE = """
from tests.clinic import Team
from tests.training import enough_to_train, keep_models
from webapp.accounts.models import User
admin = User.objects.get()
enough_to_train(Team(admin.clinic, admin, admin, admin))
keep_models(admin.clinic, [])
"""


def test_an_admin_chooses_models_starts_a_training_cancels_it_and_goes_back(server, page):
    visitor = Visitor(server.start("--no-worker"))
    server.python(TRAINED_ONCE)
    cookies = [{"name": c.name, "value": c.value, "url": server.url} for c in visitor.http.cookies]
    page.context.add_cookies(cookies)
    page.goto(f"{server.url}/settings/")
    follow(page, "Train or choose models")
    inspect(page, "models-offered")

    press(page, "Use these models")
    expect(page.get_by_text("In use: the models trained on")).to_be_visible()
    press(page, "Start training")
    expect(page.get_by_text("Waiting for the analysis worker")).to_be_visible()
    inspect(page, "models-training")

    press(page, "Cancel the training")
    expect(page.get_by_text("The last training was cancelled")).to_be_visible()
    press(page, "Go back to the packaged models")
    expect(page.get_by_text("In use: the packaged models")).to_be_visible()

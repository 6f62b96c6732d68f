"""A server in this process, and a browser that is signed in to it."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.test import Client
from django.urls import reverse
from playwright.sync_api import Page, sync_playwright
from waitress.server import create_server

from webapp.accounts.models import User
from webapp.recordings.models import Sample


class Site:
    def __init__(self, user: User, chromium: str) -> None:
        client = Client()
        client.force_login(user)
        self._session, self._chromium = client.cookies[settings.SESSION_COOKIE_NAME], chromium
        listener = socket.create_server(("127.0.0.1", 0))
        server = create_server(get_wsgi_application(), sockets=[listener])
        threading.Thread(target=server.run, daemon=True).start()
        self._url = f"http://127.0.0.1:{listener.getsockname()[1]}"

    def desk_of(self, sample: Sample) -> str:
        return self._url + reverse("review", args=[sample.pk])

    @contextmanager
    def page(self) -> Iterator[Page]:
        """This thread cannot use the database until it is closed."""
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=self._chromium)
            context = browser.new_context(viewport={"width": 1360, "height": 900})
            name, value = self._session.key, self._session.value
            context.add_cookies([{"name": name, "value": value, "url": self._url}])
            yield context.new_page()

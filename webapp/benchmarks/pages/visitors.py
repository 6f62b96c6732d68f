"""Members who open pages over HTTP, and how long each waits."""

import random
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import requests
from django.conf import settings

from webapp.accounts.models import User
from webapp.benchmarks.pages.pages import signed_in

# A page's name, and each wait for it in milliseconds.
Waits = dict[str, list[float]]


def visit(members: list[User], urls: dict[str, str], rounds: int, pause_seconds: float) -> Waits:
    """All at once, each opens every page in a random order, with pauses of this mean length."""
    name = settings.SESSION_COOKIE_NAME
    cookies = [{name: signed_in(member).cookies[name].value} for member in members]

    def browse(number: int) -> list[tuple[str, float]]:
        chance, waits = random.Random(number), []
        with requests.Session() as http:
            http.trust_env = False
            for page in chance.sample(list(urls) * rounds, k=len(urls) * rounds):
                time.sleep(chance.uniform(0, 2 * pause_seconds))
                began = time.perf_counter()
                answer = http.get(urls[page], cookies=cookies[number], allow_redirects=False)
                if answer.status_code != 200:
                    raise RuntimeError(f"{urls[page]} was answered with {answer.status_code}.")
                waits.append((page, 1000 * (time.perf_counter() - began)))
        return waits

    by_page = defaultdict(list)
    with ThreadPoolExecutor(len(members)) as pool:
        for waits in pool.map(browse, range(len(members))):
            for page, milliseconds in waits:
                by_page[page].append(milliseconds)
    return by_page

"""Members who open pages over HTTP, and how long each waits."""

import random
import time
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, cycle

import requests

from webapp.benchmarks.pages.pages import Visitor

# A page's name, and each wait for it in milliseconds.
Waits = dict[str, list[float]]


def alone(site: str, visitor: Visitor, rounds: int) -> Waits:
    """Every page that often, in a random order."""
    pages = list(visitor.pages) * rounds
    random.Random(0).shuffle(pages)
    return _by_page(_browse(site, visitor, ((0, page) for page in pages)))


def together(site: str, visitors: list[Visitor], seconds: float, pause_seconds: float) -> Waits:
    """Each goes through their pages at random moments, which are that far apart on average."""

    def browse(number: int) -> list[tuple[str, float]]:
        chance, visitor = random.Random(number), visitors[number]
        moments = sorted(chance.uniform(0, seconds) for _ in range(int(seconds / pause_seconds)))
        pages = chance.sample(list(visitor.pages), k=len(visitor.pages))
        return _browse(site, visitor, zip(moments, cycle(pages)))

    with ThreadPoolExecutor(len(visitors)) as pool:
        return _by_page(chain.from_iterable(pool.map(browse, range(len(visitors)))))


def _browse(
    site: str, visitor: Visitor, plan: Iterable[tuple[float, str]]
) -> list[tuple[str, float]]:
    """`plan` has the second at which to open each page."""
    cookies = {name: cookie.value for name, cookie in visitor.client.cookies.items()}
    start, waits = time.perf_counter(), []
    with requests.Session() as http:
        http.trust_env = False
        http.headers.update(visitor.headers)
        for moment, page in plan:
            time.sleep(max(0, start + moment - time.perf_counter()))
            began = time.perf_counter()
            answer = http.get(site + visitor.pages[page], cookies=cookies, allow_redirects=False)
            if answer.status_code != 200:
                raise RuntimeError(f"The page '{page}' was answered with {answer.status_code}.")
            waits.append((page, 1000 * (time.perf_counter() - began)))
    return waits


def _by_page(waits: Iterable[tuple[str, float]]) -> Waits:
    by_page = defaultdict(list)
    for page, milliseconds in waits:
        by_page[page].append(milliseconds)
    return by_page

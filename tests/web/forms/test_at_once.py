"""Requests that reach a real server in the same moment."""

import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
import requests

from tests.server import Visitor

COPIES = 4
ROUNDS = 3


def at_once(send):
    start = Barrier(COPIES)

    def one(number):
        with requests.Session() as http:
            http.trust_env = False
            start.wait()
            return send(http, number)

    with ThreadPoolExecutor(COPIES) as pool:
        return list(pool.map(one, range(COPIES)))


def check_one_file_is_accepted_once(server, visitor, words):
    csrf = {"csrfmiddlewaretoken": visitor.http.cookies["hearken_csrf"]}
    wanted = {"name": "Test", "may_write": "write", "days": 7}
    page = visitor.http.post(f"{server.url}/api-tokens/", wanted | csrf).text
    token = re.search(r"hearken_[\w-]{20,}", page)[0]
    session = re.search(r"/sessions/([\w-]+)/", visitor.upload)[1]
    answers = at_once(
        lambda http, _: http.post(
            f"{server.url}/api/v1/sessions/{session}/samples",
            {"task": "conversation"},
            files={"file": ("talk.txt", words)},
            headers={"Authorization": f"Bearer {token}"},
        )
    )
    answers.sort(key=lambda answer: answer.status_code)
    assert [answer.status_code for answer in answers] == [202] + [409] * (COPIES - 1)
    assert {answer.json()["sample_id"] for answer in answers[1:]} == {answers[0].json()["id"]}


def post_at_once(visitor, url, fields_of):
    cookies = visitor.http.cookies.get_dict()
    csrf = {"csrfmiddlewaretoken": cookies["hearken_csrf"]}
    return at_once(
        lambda http, n: http.post(url, fields_of(n) | csrf, cookies=cookies, allow_redirects=False)
    )


def check_one_form_acts_once_and_one_edit_wins(server, visitor, key):
    fields = {"form_key": key, "name": "Test Child"}
    added = post_at_once(visitor, f"{server.url}/patients/new/", lambda _: fields)
    (patient,) = {answer.headers["Location"] for answer in added}
    edits = post_at_once(
        visitor,
        f"{server.url}{patient}edit/",
        lambda n: {"form_key": f"{key} {n}", "initial-name": "Test Child", "name": f"Test {n}"},
    )
    assert sorted(answer.status_code for answer in edits) == [200] * (COPIES - 1) + [302]


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_what_is_sent_several_times_at_once_acts_once(server, database, request):
    if database == "postgresql":
        server.variables["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    visitor = Visitor(server.start())
    for number in range(ROUNDS):
        check_one_form_acts_once_and_one_edit_wins(server, visitor, f"key {number}")
        check_one_file_is_accepted_once(server, visitor, b"I I want the ball. " * (number + 1))
    assert len(list(server.data.rglob("originals/*"))) == ROUNDS

"""deploy/nginx.conf.template, run by a real nginx with TLS."""

import re
import subprocess
from contextlib import suppress

import pytest
import requests

from tests.server import ADMIN, CHECKOUT, wait_until
from webapp.benchmarks.server import free_port

CERTIFY = (
    "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost"
    " -addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
)


@pytest.fixture
def site(server, tmp_path):
    port = free_port()
    subprocess.run(CERTIFY.split(), cwd=tmp_path, check=True, capture_output=True)
    example = (
        (CHECKOUT / "deploy" / "nginx.conf.template")
        .read_text()
        .replace("${HEARKEN_UPSTREAM}", f"127.0.0.1:{server.port}")
        .replace("listen 443", f"listen 127.0.0.1:{port}")
        .replace("/etc/hearken/tls", str(tmp_path))
    )
    modules = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{module}_temp_path {module};" for module in modules)
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ {temporary} {example} }}"
    )
    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        yield f"https://localhost:{port}"
        nginx.terminate()


def test_a_clinic_is_set_up_through_the_tls_proxy(server, site, tmp_path):
    server.start("--no-worker", HEARKEN_URL=site)
    http = requests.Session()
    http.trust_env, http.verify = False, str(tmp_path / "fullchain.pem")

    def is_up():
        with suppress(requests.ConnectionError):
            return http.get(f"{site}/health/").ok

    wait_until(is_up)
    (link,) = re.findall(r"https://\S+/set-up/\S+", server.log)
    assert "max-age" in http.get(link).headers["Strict-Transport-Security"]
    form = {
        **ADMIN,
        **{"clinic-name": "Test", "clinic-time_zone": "UTC", "clinic-model_set": "open"},
        "csrfmiddlewaretoken": http.cookies["hearken_csrf"],
    }
    # Larger than nginx takes unless it is told.
    answer = http.post(link, form, files={"padding": bytes(3 * 2**20)}, headers={"Origin": site})
    assert answer.history
    assert answer.url.startswith(site)
    assert "Sign out" in answer.text
    assert [cookie.secure for cookie in http.cookies] == [True, True]

"""Mail goes through a real SMTP server that wants TLS and a password."""

import ssl
from contextlib import ExitStack
from email import message_from_bytes, policy
from urllib.parse import quote

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from webapp.benchmarks.server import free_port

HOST, USER, PASSWORD = "127.0.0.1", "hearken@clinic.example", "made up: p@ss/w#rd+1"
SEND = """
from webapp.core import mail
print(mail.send("parent@home.example", "A link from Clínica Zoë", "Olá.\\n.\\nA link."))
"""


class MailServer:
    def __init__(self):
        self.letters, self.passwords_seen = [], []

    def authenticate(self, server, session, envelope, mechanism, given):
        self.passwords_seen.append(given.password.decode())
        is_right = (given.login.decode(), given.password.decode()) == (USER, PASSWORD)
        return AuthResult(success=is_right, handled=False)

    async def handle_DATA(self, server, session, envelope):
        if not (session.authenticated and server.transport.get_extra_info("ssl_object")):
            return "530 Sign in over TLS first"
        self.letters.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def mail_server(server, tmp_path):
    """Starts one, and points Hearken at it as the manual says to."""

    def start(scheme, *, password=PASSWORD, certified=HOST, is_trusted=True):
        authority, port, mailbox = trustme.CA(), free_port(), MailServer()
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(certified).configure_cert(context)
        trusted = tmp_path / "trusted.pem"
        (authority if is_trusted else trustme.CA()).cert_pem.write_to_path(trusted)
        tls = {
            "smtp+tls": {"tls_context": context, "require_starttls": True},
            # aiosmtpd knows of TLS only if it began it.
            "smtp+ssl": {"ssl_context": context, "auth_require_tls": False},
        }[scheme]
        controller = Controller(mailbox, HOST, port, authenticator=mailbox.authenticate, **tls)
        controller.start()
        stack.callback(controller.stop)
        login = f"{quote(USER, safe='')}:{quote(password, safe='')}"
        server.variables |= {
            "HEARKEN_EMAIL_URL": f"{scheme}://{login}@{HOST}:{port}",
            "HEARKEN_EMAIL_FROM": "referrals@clinic.example",
            "SSL_CERT_FILE": str(trusted),
        }
        return mailbox

    with ExitStack() as stack:
        yield start


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_a_letter_arrives_whole(server, mail_server, scheme):
    mailbox = mail_server(scheme)
    assert server.python(SEND).split() == ["True"]
    (letter,) = mailbox.letters
    assert (letter["From"], letter["To"]) == ("referrals@clinic.example", "parent@home.example")
    assert letter["Subject"] == "A link from Clínica Zoë"
    assert letter.get_content().splitlines() == ["Olá.", ".", "A link."]


def test_with_a_wrong_password_it_is_not_said_to_be_sent(server, mail_server):
    mailbox = mail_server("smtp+tls", password="wrong")
    assert server.python(SEND).split() == ["False"]
    assert set(mailbox.passwords_seen) == {"wrong"}
    assert not mailbox.letters


@pytest.mark.parametrize("doubt", [{"is_trusted": False}, {"certified": "other.example"}])
def test_a_server_with_a_doubtful_certificate_gets_no_password(server, mail_server, doubt):
    mailbox = mail_server("smtp+tls", **doubt)
    assert server.python(SEND).split() == ["False"]
    assert not mailbox.passwords_seen

"""`hearken serve` and its sister commands, as real processes."""

import re
import socket
import stat

import psutil

from tests.server import ADMIN, Visitor


def test_a_new_server_is_private_and_its_commands_print_working_links(server):
    visitor = Visitor(server.start())
    visitor.page_once_ended(visitor.add_transcript("Secretword and so on"))

    listening = [c for c in server.process.net_connections() if c.status == psutil.CONN_LISTEN]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
    for path in [server.data, *server.data.rglob("*")]:
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), path
    assert not re.search("Secretword|Test Patient", server.log)
    assert "no queue is called short" in server.run("worker", "--queue", "short").stderr

    for command in (["add-clinic"], ["reset-password", ADMIN["email"].upper()]):
        (link,) = re.findall(r"http://\S+", server.run(*command).stdout)
        assert visitor.http.get(link).status_code == 200
    assert "no active account" in server.run("reset-password", "nobody@clinic.example").stderr
    assert "already using" in server.run("serve").stderr


def test_a_port_in_use_is_named(server):
    with socket.create_server(("127.0.0.1", server.port)):
        ran = server.run("serve")
    assert ran.returncode == 1
    assert "Try another --port" in ran.stderr


def test_a_command_given_the_wrong_folder_says_so(server):
    assert "holds no server's data" in server.run("add-clinic").stderr

"""The server answers this computer's page, and nothing else."""

import base64
import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import gdviz

from pages import unpacked
from playing import serving

FINISH = {"kind": "finish", "tab": "a", "id": 1, "address": "", "isHeld": False}
FINISH |= {"size": [960, 540], "isDark": False}


@pytest.fixture(scope="module")
def server():
    with serving(gdviz.play(frames=4, size="320x180").server()) as running:
        yield running


def send(address, body=None, path=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc, timeout=60)
    content = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", path or parts.path, content, headers)
    with connection.getresponse() as response:
        return response.status, response.read()


def test_it_listens_on_the_loopback_address_with_a_new_long_secret(server):
    assert server.socket.getsockname()[0] == "127.0.0.1" and len(server.secret_path) > 30
    with gdviz.play().server() as other:
        assert other.secret_path != server.secret_path
    own = f"localhost:{server.server_port}"
    assert send(server.address, FINISH, Host=own, Origin=f"http://{own}")[0] == 200
    assert b"<canvas" in send(server.address)[1]


@pytest.mark.parametrize("body", [None, FINISH])
def test_a_wrong_secret_host_or_origin_is_refused(server, body):
    secret, port = server.secret_path, server.server_port
    for path in ("/", secret[:-2] + "/", f"{secret}../pyproject.toml", f"{secret}page.html"):
        assert send(server.address, body, path)[0] == 403
    for host in ("example.invalid", f"example.invalid:{port}", f"127.0.0.1:{port + 1}", ""):
        assert send(server.address, body, Host=host)[0] == 403
    for origin in ("http://example.invalid", "null", f"http://127.0.0.1:{port + 1}"):
        status, content = send(server.address, body, Origin=origin)
        assert status == 403 and secret.encode() not in content


def test_an_oversized_or_damaged_request_is_refused_and_it_goes_on(server, capfd):
    for length, status in (("200001", 413), ("9" * 5000, 413), ("-1", 411), ("²", 411)):
        assert send(server.address, b"", **{"Content-Length": length})[0] == status
    for body in (b"{", b"[]", b"[" * 99_999, {}, FINISH | {"address": 1}):
        status, content = send(server.address, body)
        assert status == 400 or "error" in json.loads(content)
    assert json.loads(send(server.address, FINISH | {"size": "x"})[1])["refusal"]
    assert send(server.address, FINISH)[0] == 200 and not capfd.readouterr().err


def test_a_cancelled_request_is_dropped_for_that_tab_alone(server):
    def answer(**changes):
        return json.loads(send(server.address, FINISH | {"tab": "b"} | changes)[1])

    answer()
    answer(kind="cancel", id=2)
    assert answer(id=2, address="lr=0.001") == {"isStale": True}
    assert "frame" in answer(id=2, tab="c") and "frame" in answer(id=3)


def test_the_gif_is_the_commands_and_no_file_is_touched_for_it(server, cli, monkeypatch):
    cli("animate --frames 4 --size 320x180 --lr 0.02 --theme dark -o a.gif")
    send(server.address, FINISH | {"address": "lr=0.02", "isDark": True})
    with monkeypatch.context() as patched:
        for name in ("builtins.open", "io.open", "os.open", "os.mkdir"):
            patched.setattr(name, None)
        download = FINISH | {"kind": "download", "name": "playground.gif"}
        answer = json.loads(send(server.address, download)[1])
        assert send(server.address, download | {"name": "a.gif"})[1] == b'{"isStale":true}'
    assert base64.b64decode(answer["content"]) == Path("a.gif").read_bytes()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGINT to send")
def test_the_command_prints_its_address_and_ends_cleanly_on_ctrl_c():
    command = [sys.executable, "-m", "gdviz", "play", "--no-browser", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        address = process.stdout.readline().strip()
        status, _ = send(address)
        parts = urlsplit(address)
        with closing(HTTPConnection(parts.netloc)) as busy:
            endless = FINISH | {"address": "lr=1e-9&iterations=2000000"}
            busy.request("POST", parts.path, json.dumps(endless))
            send(address, {"kind": "ping", "tab": "b", "id": 0})
            process.send_signal(signal.SIGINT)
            printed, told = process.communicate(timeout=60)
    assert (status, process.returncode, printed, told.count("\n")) == (200, 0, "", 1)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--port 99999", "0 to 65535"),
        ("--port {port}", "Try another --port"),
        ("--runtime ../pyodide", "add -o"),
        ("-o a.html --port 80", "not both"),
        ("-o a.gif", "ends in .html"),
        ("-o a.html --runtime javascript:alert(1)", "--runtime takes"),
        ("--storyboard 3", "a playground moves"),
        ("--at 1,2", "only one"),
        ("--panels parabola:nothing", "no parameter"),
        ("--iterations 3 --epochs 3", "not both"),
        ("data.html -o data.html", "data.html"),
    ],
)
def test_what_cannot_be_played_is_refused_before_anything_starts(cli, server, line, words):
    Path("data.html").write_text("x,y\n1,2\n2,3\n4,4\n")
    assert words in cli(f"play --no-browser {line.format(port=server.server_port)}", 2).stderr
    assert [each.read_text()[:3] for each in Path().iterdir()] == ["x,y"]


def test_a_static_page_holds_only_the_columns_in_use_and_no_path(cli):
    Path("secret-folder").mkdir()
    rows = [f"secret{n},{n},{n * n + 0.25},98765{n}\n" for n in range(1, 9)]
    for name, own in (("secret-data.csv", rows[:5]), ("secret-more.csv", rows[5:])):
        Path("secret-folder", name).write_text("".join(["name,area,rent,secret pay\n", *own]))
    Path("secret-folder/course.toml").write_text('notation = "wb"')
    line = (
        "play secret-folder/secret-data.csv --x area --y rent --iterations 2 --frames 2 --style "
        "secret-folder/course.toml --validation secret-folder/secret-more.csv -o a.html"
    )
    first = cli(line) and Path("a.html").read_bytes()
    *parts, python = unpacked("a.html")
    start = json.loads(python)["start"]
    for text in (first.decode(), *parts, start):
        assert "secret-" not in text and "secret pay" not in text and "987651" not in text
    assert "25.25" in start and str(Path.cwd()) not in python
    assert cli(line) and Path("a.html").read_bytes() == first


def test_too_much_data_for_a_static_page_is_refused():
    with pytest.raises(gdviz.GdvizError, match="limit of 500,000"):
        gdviz.play(range(250_001), range(250_001)).save("a.html")

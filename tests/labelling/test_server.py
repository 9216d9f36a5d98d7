import json
import signal
import socket
import urllib.request
from urllib.parse import urlsplit

import pytest

from cellsift.errors import UsageError
from cellsift.labelling.page.app import create_app
from cellsift.labelling.page.server import serving

LABEL = {"wrong": ["city"], "corrections": {}}
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def call(address, body=None):
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(address, data, {"Content-Type": "application/json"})
    with DIRECT.open(request, timeout=60) as response:
        return json.load(response)


@pytest.fixture
def client(session):
    return create_app(session, "token").test_client()


def test_strangers_are_refused(client, session):
    for path in ("/", "/api/next", "/wrong/", "/tokens/", "/é/", "/static/main.js"):
        refusal = client.get(path)
        assert (refusal.status_code, "token" in refusal.text) == (403, False)
    for headers in (
        {"Host": "evil.example"},
        {"Host": "localhost.evil.example", "Origin": "http://localhost.evil.example"},
        {"Origin": "http://evil.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
    ):
        assert client.get("/token/api/next", headers=headers).status_code == 403
        assert (
            client.post("/token/api/rows/0/label", json=LABEL, headers=headers).status_code == 403
        )
    assert not session.labels_path.exists()
    own = {"Origin": "http://localhost"}
    assert client.post("/token/api/rows/0/label", json=LABEL, headers=own).status_code == 200


def test_the_policy_allows_only_the_pages_own_files(client):
    policy = client.get("/token/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


def test_bad_requests_get_a_message_and_save_nothing(client, session):
    for path, body in [
        ("rows/0/label", []),
        ("rows/0/label", {"wrong": "city", "corrections": {}}),
        ("rows/0/label", {"wrong": [], "corrections": {"city": 1}}),
        ("rows/0/label", {"wrong": [], "corrections": {"city": "\ud800"}}),
        ("rows/9999/label", LABEL),
        ("rows/0/cell", {"column": "town", "wrong": True}),
        ("choices", {"name": "town", "active": True}),
        ("undo", {}),
        ("problems/none/decide", {"approved": True}),
        ("problems/none/decide", {"stamp": "", "approved": True, "cellsLeftOut": ["x"]}),
        ("findings", {"seen": ["city"]}),
    ]:
        answer = client.post(f"/token/api/{path}", json=body)
        assert (answer.status_code, list(answer.json)) == (400, ["error"])
    assert not session.labels_path.exists()


def test_each_run_has_its_own_token_and_a_taken_port_is_explained(session):
    with serving(session) as one, serving(session) as two:
        assert urlsplit(one).hostname == "127.0.0.1"
        assert urlsplit(one).path != urlsplit(two).path
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(UsageError, match=f"port {port}"), serving(session, port):
            pass


def test_work_resumes_after_a_kill_and_ctrl_c_says_what_to_run(start_label, orders):
    process, wait_for = start_label(orders, "--seed", "3")
    address = wait_for("http://127.0.0.1:")
    row = call(f"{address}api/next")["row"]["row"]
    asked_next = call(f"{address}api/rows/{row}/label", LABEL)["row"]["row"]
    process.kill()

    process, wait_for = start_label(orders, "--seed", "3")
    resumed = call(f"{wait_for('http://127.0.0.1:')}api/next")
    assert (resumed["status"]["labelled"], resumed["row"]["row"]) == (1, asked_next)
    process.send_signal(signal.SIGINT)
    assert wait_for("cellsift fix").endswith("orders.fixed.csv --seed=3")
    assert process.wait(60) == 0

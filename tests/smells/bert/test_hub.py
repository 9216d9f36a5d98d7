import logging
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cellsift.errors import UnavailableError
from cellsift.support.hub import loading_model

pytestmark = pytest.mark.neural

PROGRESS = re.compile(r"\[\d+ s\] ")


class EmptyHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404)
        self.send_header("X-Error-Code", "RepoNotFound")
        self.end_headers()

    do_HEAD = do_GET


@pytest.fixture
def empty_hub():
    with HTTPServer(("127.0.0.1", 0), EmptyHub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("offline", ["0", "1"])
def test_a_model_that_cannot_be_had_is_one_line(dataset, tmp_path, empty_hub, offline):
    # The hub's client reads these settings once, on import.
    settings = {"HF_ENDPOINT": empty_hub, "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": offline}
    arguments = ["train", dataset, "-o", tmp_path / "model", "--base-model", "nobody/nothing"]
    program = "import sys; from cellsift.cli import main; sys.exit(main())"
    done = subprocess.run(
        [sys.executable, "-c", program, "smells", *arguments],
        env=os.environ | settings | {"NO_PROXY": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    (message,) = (line for line in done.stderr.splitlines() if not PROGRESS.match(line))
    assert "Cannot get the model 'nobody/nothing'" in message
    assert not (tmp_path / "model").exists()


def test_a_failed_load_restores_the_logging(tmp_path, caplog):
    import transformers.utils.logging  # noqa: F401  # The first import sets the levels.

    caplog.set_level(logging.INFO, "huggingface_hub")
    with pytest.raises(UnavailableError, match=r"\(no weights\)"), loading_model(tmp_path):
        raise OSError("no weights.\nA second line of advice")
    assert logging.getLogger("huggingface_hub").level == logging.INFO

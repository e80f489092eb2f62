import gc
import os
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import tokenscope
from servers import Dashboard, Server
from tokenscope import problems
from tokenscope.hooks.coverage import coverage
from tokenscope.recorder import recorder

# The clients are to reach nothing but the tests' own servers.
os.environ |= {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "AWS_EC2_METADATA_DISABLED": "true", "no_proxy": "127.0.0.1"}


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
async def one_loop(anyio_backend):
    """Keeps one event loop for all tests, since a client that is collected closes itself on whichever is running."""
    # What the libraries loaded need not be searched at each collection.
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture(autouse=True)
def share_the_loop(request):
    if request.node.get_closest_marker("anyio"):
        request.getfixturevalue("one_loop")


@pytest.fixture
def provider():
    with Server() as server:
        yield server


@pytest.fixture
def dead_url():
    """A port that is held, and where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def dashboard(monkeypatch):
    """Where `instrument` will send rows. Afterwards the package is as if it had never been called."""
    with Dashboard() as server:
        monkeypatch.setenv("TOKENSCOPE_URL", server.url)
        monkeypatch.setenv("TOKENSCOPE_API_KEY", "ingest-key")
        yield server
        if outbox := recorder.outbox():
            outbox.last_try(0)
        recorder.__init__()
        coverage.__init__()
        problems._reported_at.clear()


@pytest.fixture
def rows(dashboard):
    """Gives the rows so far, once they have been delivered. No fault of the package's own may have occurred."""

    def delivered():
        assert tokenscope.flush(30).pending == 0
        assert "internal" not in problems._reported_at
        return dashboard.stored

    return delivered


@pytest.fixture
def run_program(dashboard, provider):
    """Runs Python source in a process of its own, with the provider's address in PROVIDER."""

    def run(source, **env):
        env = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1] / "src"), "PROVIDER": provider.url, **env}
        command = [sys.executable, "-c", textwrap.dedent(source)]
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120, check=False)
        assert done.returncode == 0, done.stderr
        return done

    return run

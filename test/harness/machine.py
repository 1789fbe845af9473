"""Ports, directories and processes, for root and for other users alike."""

import atexit
import os
import pwd
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[2]
HOST = "127.0.0.1"
Found = TypeVar("Found")

_ports_given: list[int] = []


def as_server_user() -> dict[str, Any]:
    """Arguments for subprocess. Servers refuse to run as root."""
    if os.geteuid() != 0:
        return {}
    account = pwd.getpwnam("postgres")
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": [], "cwd": "/"}


def give_to_server_user(path: Path) -> Path:
    if os.geteuid() == 0:
        shutil.chown(path, "postgres", "postgres")
    return path


def run(*command: object, as_server: bool = False, **arguments: Any) -> str:
    """Returns what the command prints, and raises if it fails."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True,
                          **(as_server_user() if as_server else {}), **arguments)
    if done.returncode:
        raise RuntimeError(f"{command[0]} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return str(done.stdout).strip()


@cache
def _scratch_root() -> Path:
    root = Path(tempfile.mkdtemp(prefix="braid-"))
    root.chmod(0o755)
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    # Unwinding, unlike dying, stops the servers.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    return root


def scratch_directory(name: str) -> Path:
    """A new directory that servers may write to. It is removed when this process ends."""
    return give_to_server_user(Path(tempfile.mkdtemp(prefix=f"{name}-", dir=_scratch_root())))


def free_port() -> int:
    """A port from BRAID_TEST_PORTS. The default lies below the ports that the kernel gives to clients."""
    low, high = map(int, os.environ.get("BRAID_TEST_PORTS", "20000-29999").split("-"))
    unused = list(set(range(low, high + 1)) - set(_ports_given))
    random.SystemRandom().shuffle(unused)
    # A server that a test has stopped may want its port back, so the latest ones are reused last.
    for port in unused + _ports_given:
        with socket.socket() as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((HOST, port))
            except OSError:
                continue
        _ports_given[:] = [given for given in _ports_given if given != port] + [port]
        return port
    raise RuntimeError(f"no port from {low} to {high} is free")


def wait_until(holds: Callable[[], Found], what: str = "the condition", seconds: float = 60) -> Found:
    """Returns the first value that is true. A second look might no longer find it."""
    deadline = time.monotonic() + seconds
    while not (found := holds()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.02)
    return found


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0

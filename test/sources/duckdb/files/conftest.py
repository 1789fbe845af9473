from contextlib import closing
from itertools import count

import pytest

from harness.files import Lake
from harness.minio import PROGRAM, MinIO

_numbers = count()


@pytest.fixture
def folder():
    return Lake()


@pytest.fixture
def lake(hub, folder):
    """An empty folder, which `hub` knows as the server "lake"."""
    folder.serve(hub)
    return folder


@pytest.fixture(scope="session")
def minio():
    if not PROGRAM.exists():
        pytest.skip("MINIO_PREFIX names no MinIO")
    with closing(MinIO()) as server:
        yield server


@pytest.fixture
def bucket(minio):
    name = f"bucket-{next(_numbers)}"
    minio.request("PUT", name)
    return name

"""The faults that other tests inject must really happen."""

import os
import signal

import psycopg
import pytest

from harness import Database


def test_proxy_counts_round_trips_and_bytes(source, new_proxy):
    proxy = new_proxy(source.port, latency_ms=2, bandwidth_mbps=100)
    with Database.open(proxy.port, source.name) as db:
        proxy.reset_counters()
        db.execute("SELECT repeat('x', 300000)")
        db.execute("SELECT 1")
        assert proxy.round_trips == 2
        assert 300000 < proxy.bytes_to_client < 301000


def test_proxy_breaks_a_result_midway(source, new_proxy):
    proxy = new_proxy(source.port)
    with Database.open(proxy.port, source.name) as db:
        proxy.cut(after_bytes=1000)
        with pytest.raises(psycopg.OperationalError):
            db.execute("SELECT repeat('x', 300000)")


def test_frozen_proxy_accepts_and_stays_silent(source, new_proxy):
    proxy = new_proxy(source.port)
    proxy.freeze()
    with pytest.raises(psycopg.OperationalError, match="timeout"):
        Database.open(proxy.port, source.name, connect_timeout=2)
    proxy.thaw()
    Database.open(proxy.port, source.name).close()


def test_pgbouncer_shares_a_backend(source, new_pgbouncer):
    pooler = new_pgbouncer(source.port, default_pool_size=1)
    with pooler.connect(source.name) as first, pooler.connect(source.name) as second:
        assert first.value("SELECT pg_backend_pid()") == second.value("SELECT pg_backend_pid()")


def test_standby_is_in_recovery(new_postgres):
    with new_postgres(primary=new_postgres()).connect() as db:
        assert db.value("SELECT pg_is_in_recovery()")


def test_a_statement_that_the_server_has_not_begun_has_not_finished(source):
    pid = source.info.backend_pid
    os.kill(pid, signal.SIGSTOP)
    try:
        source.start("SELECT 1; SELECT 2")
        assert not source.has_finished()
    finally:
        os.kill(pid, signal.SIGCONT)
    assert source.finish().get_value(0, 0) == b"2"
    assert source.value("SELECT 3") == 3

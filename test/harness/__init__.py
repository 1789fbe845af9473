"""Throwaway real servers for the tests, the demo and the benchmark. Everything listens on 127.0.0.1 only."""

from .database import Database, options
from .machine import ROOT, free_port, run, scratch_directory, wait_until
from .pgbouncer import PgBouncer
from .plan import Plan
from .postgres import Postgres, verifying_hub
from .proxy import Proxy

__all__ = ["ROOT", "Database", "PgBouncer", "Plan", "Postgres", "Proxy", "free_port", "options", "run",
           "scratch_directory", "verifying_hub", "wait_until"]

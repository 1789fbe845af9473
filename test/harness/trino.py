"""A throwaway Trino. TRINO_PREFIX names the conda environment that has the package trino-server."""

import base64
import hashlib
import hmac
import json
import os
import subprocess
import time
import urllib.request
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from .database import Database, literal, options
from .machine import HOST, free_port, run, scratch_directory, wait_until

PREFIX = Path(os.environ.get("TRINO_PREFIX", "/opt/trino"))
PACKAGE = PREFIX / "opt/trino-server"
PLUGINS = ("memory", "postgresql", "tpch", "blackhole", "password-authenticators")
# These start a small server in the least time.
JAVA_FLAGS = ("-Xmx2G", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Djdk.attach.allowAttachSelf=true")
USER, PASSWORD, TOKEN_KEY = "alice", "s3cret: @x", b"0123456789abcdef" * 4


def is_installed() -> bool:
    return PACKAGE.exists()


class TrinoError(Exception):
    pass


class TrinoClient:
    """Talks to a running Trino, whose certificate and HTTPS port are noted in `home`."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.port, self.tls_port = map(int, (home / "ports").read_text().split())
        self.url, self.tls_url = f"http://{HOST}:{self.port}", f"https://{HOST}:{self.tls_port}"
        self.certificate = home / "certificate.pem"

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        headers = {"X-Trino-User": "tests", "X-Trino-Catalog": "memory", "X-Trino-Schema": "default",
                   "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME"}
        request = urllib.request.Request(f"{self.url}/v1/statement", sql.encode(), headers)
        rows: list[tuple[Any, ...]] = []
        while True:
            page = json.load(urllib.request.urlopen(request))
            rows += map(tuple, page.get("data", []))
            if "error" in page:
                raise TrinoError(page["error"]["message"])
            if "nextUri" not in page:
                return rows
            request = urllib.request.Request(page["nextUri"], headers=headers)

    def column(self, sql: str) -> list[Any]:
        return [value for (value,) in self.rows(sql)]

    def scratch_tables(self) -> list[str]:
        return [name for name in self.column("SHOW TABLES") if name.startswith("braid_scratch_")]

    def running(self, word: str) -> list[str]:
        """The unfinished queries of Braid's that have this word."""
        return self.column(f"""SELECT query_id FROM system.runtime.queries WHERE source LIKE 'braid %'
                               AND state NOT IN ('FINISHED', 'FAILED') AND strpos(query, {literal(word)}) > 0""")

    def only_running(self, word: str) -> str:
        """Trino may list a query as unfinished after its client has had the last page."""
        def only_one() -> list[str]:
            found = self.running(word)
            return found if len(found) == 1 else []
        return wait_until(only_one, f"one query with {word}")[0]

    def report(self, query_id: str) -> Any:
        request = urllib.request.Request(f"{self.url}/v1/query/{query_id}", headers={"X-Trino-User": "tests"})
        return json.load(urllib.request.urlopen(request))

    def nodes_that_joined(self, query_id: str) -> set[str]:
        """Those on which a join operator of a finished query received rows."""
        stages, nodes = [self.report(query_id)["outputStage"]], set()
        for stage in stages:
            stages += stage["subStages"]
            if any(one["operatorType"] == "LookupJoinOperator" for one in stage["stageStats"]["operatorSummaries"]):
                nodes |= {task["taskStatus"]["nodeId"] for task in stage["tasks"]
                          if task["stats"]["processedInputPositions"]}
        return nodes

    def add_catalog(self, name: str, source: Database) -> None:
        """Lets Trino read a PostgreSQL database."""
        url = literal(f"jdbc:postgresql://{HOST}:{source.port}/{source.name}")
        self.rows(f"""CREATE CATALOG {name} USING postgresql
                      WITH ("connection-url" = {url}, "connection-user" = 'postgres',
                            "postgresql.array-mapping" = 'AS_ARRAY')""")

    def add_server(self, hub: Database, name: str, mapping: dict[str, object] | None = None,
                   **settings: object) -> None:
        defaults: dict[str, object] = {"url": self.url, "catalog": "memory"}
        hub.execute(f"CREATE SERVER {name} FOREIGN DATA WRAPPER braid_trino {options(**defaults | settings)}")
        hub.execute(f"CREATE USER MAPPING FOR CURRENT_USER SERVER {name} {options(**mapping or {'user': USER})}")

    @staticmethod
    def token(user: str = USER) -> str:
        def encode(data: bytes) -> bytes:
            return base64.urlsafe_b64encode(data).rstrip(b"=")
        signed = encode(b'{"alg":"HS256"}') + b"." + encode(json.dumps({"sub": user}).encode())
        return (signed + b"." + encode(hmac.digest(TOKEN_KEY, signed, "sha256"))).decode()


class Trino(TrinoClient):
    """Lets anyone in over HTTP, and checks passwords and tokens over HTTPS."""

    def __init__(self, port: int = 0, java_flags: tuple[str, ...] = JAVA_FLAGS) -> None:
        self.java_flags = java_flags
        home = scratch_directory("trino")
        home.chmod(0o755)
        (home / "ports").write_text(f"{port or free_port()} {free_port()}")
        super().__init__(home)
        (home / "plugins").mkdir()
        for plugin in PLUGINS:
            (home / "plugins" / plugin).symlink_to(PACKAGE / "plugin" / plugin)
        self.nodes = [self._launch("coordinator", self._coordinator_settings())]

    def __enter__(self) -> "Trino":
        try:
            wait_until(self._is_ready, "Trino", 300)
            for connector in ("memory", "tpch", "blackhole"):
                self.rows(f"CREATE CATALOG {connector} USING {connector}")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for node in self.nodes:
            node.kill()
            node.wait()

    def add_workers(self, count: int) -> None:
        """They are named worker1, worker2 and so on, and follow the coordinator in `nodes`."""
        self.nodes += [self._launch(f"worker{number}", {"coordinator": "false", "http-server.http.port": free_port()})
                       for number in range(1, count + 1)]
        wait_until(self._is_ready, "Trino's workers", 300)
        wait_until(self._all_can_write, "the workers' catalogs", 120)

    def _all_can_write(self) -> bool:
        """A worker loads a catalog when a query first needs it, and that query may fail."""
        try:
            return bool(self.rows(f"CREATE TABLE warm_{time.time_ns()} AS SELECT orderkey FROM tpch.tiny.orders"))
        except TrinoError:
            return False

    def _is_ready(self) -> bool:
        time.sleep(0.5)  # each look is a query, which takes processor time from the start
        assert all(node.poll() is None for node in self.nodes), (self.home / "coordinator/log").read_text()[-4000:]
        try:
            return self.column("SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'") == [len(self.nodes)]
        except (OSError, TrinoError):
            return False

    def _coordinator_settings(self) -> dict[str, object]:
        key = self.home / "key.pem"
        run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=trino", "-days", 2,
            "-addext", f"subjectAltName=IP:{HOST}", "-keyout", key, "-out", self.certificate)
        key.write_text(key.read_text() + self.certificate.read_text())
        salt = os.urandom(16)
        hashed = hashlib.pbkdf2_hmac("sha1", PASSWORD.encode(), salt, 1000)
        (self.home / "passwords").write_text(f"{USER}:1000:{salt.hex()}:{hashed.hex()}\n")
        (self.home / "authenticator").write_text(
            f"password-authenticator.name=file\nfile.password-file={self.home}/passwords\n")
        (self.home / "token-key").write_bytes(base64.b64encode(TOKEN_KEY))
        return {"coordinator": "true", "http-server.http.port": self.port, "http-server.https.port": self.tls_port,
                "http-server.https.enabled": "true", "http-server.https.keystore.path": key,
                "http-server.authentication.type": "PASSWORD,JWT",
                "http-server.authentication.allow-insecure-over-http": "true",
                "http-server.authentication.jwt.key-file": self.home / "token-key",
                "password-authenticator.config-files": self.home / "authenticator",
                "catalog.store": "memory", "query.remote-task.max-error-duration": "3s"}

    def _launch(self, name: str, own: dict[str, object]) -> "subprocess.Popen[bytes]":
        directory = self.home / name
        directory.mkdir()
        settings = {"node.environment": "tests", "node.id": name, "node.bind-ip": HOST, "node.internal-address": HOST,
                    "discovery.uri": self.url, "plugin.dir": self.home / "plugins", "catalog.management": "dynamic",
                    "internal-communication.shared-secret": "tests", "http-server.log.enabled": "false"} | own
        (directory / "config").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        with (directory / "log").open("w") as log:
            return subprocess.Popen(["nice", f"{PREFIX}/bin/java", *self.java_flags, "-cp", f"{PACKAGE}/lib/*",
                                     "-Dconfig=config", "io.trino.server.TrinoServer"],
                                    cwd=directory, stdout=log, stderr=log)


def any_trino(java_flags: tuple[str, ...] = JAVA_FLAGS) -> AbstractContextManager[TrinoClient]:
    """A new one, unless BRAID_TEST_TRINO names the `home` of one that is running."""
    home = os.environ.get("BRAID_TEST_TRINO")
    if home:
        return nullcontext(TrinoClient(Path(home)))
    return Trino(java_flags=java_flags)

"""A demand for TLS is honoured or refused in every spelling, and no parameter of an address is passed over."""

import pytest

from harness.database import literal
from harness.machine import HOST
from odbc_tables import engines

DEMANDS = ["ssl-mode=REQUIRED", "sslMode=REQUIRED", "ssl_mode=required", "sslmode=require", "useSSL=true", "ssl=1",
           "requireSSL=true", "encrypt=true", "tls=skip-verify", "charset=utf8&ssl-mode=Required",
           "useSSL=false&sslMode=REQUIRED", "FORCETLS=true"]
VERIFYING = ["ssl-mode=VERIFY_IDENTITY", "sslMode=VERIFY_CA", "ssl=verify-full", "tls=true", "sslaccept=strict",
             "useSSL=true&verifyServerCertificate=true", "ssl_verify_cert=true", "SSLVERIFY=yes",
             "encrypt=true&trustServerCertificate=false"]


def url(odbc, parameters, scheme="mysql"):
    return (f"{scheme}://braid:{odbc.server.password}@{HOST}:{odbc.server.port}/{odbc.schema}"
            f"?{parameters}&driver={odbc.address['driver']}")


def attach(address):
    return f"SELECT braid.attach('s', {literal(address)})"


def is_encrypted(hub, server):
    hub.link("cipher", "name text, value text", server, query="SHOW SESSION STATUS LIKE 'Ssl_cipher'",
             query_wrap="false")
    cipher = hub.value("SELECT value FROM cipher")
    hub.execute(f"DROP SERVER {server} CASCADE")
    return cipher != ""


@engines("mysql", "myodbc")
def test_mysql_is_reached_over_tls(hub, odbc):
    for demand in DEMANDS:
        hub.execute(attach(url(odbc, demand)))
        assert is_encrypted(hub, "s"), demand
        odbc.add_to(hub, "raw", connection_string=demand.replace("charset=utf8&", "").replace("&", ";"))
        assert is_encrypted(hub, "raw"), demand
    hub.execute(attach(url(odbc, "ssl-mode=DISABLED")))
    assert not is_encrypted(hub, "s")
    for demand in [*VERIFYING, "ssl-ca=/etc/ssl/certs/ca-certificates.crt"]:
        hub.error(attach(url(odbc, demand)), "08001")


@engines("myodbc")
def test_a_certificate_is_verified_by_the_named_authority(hub, odbc):
    hub.execute(attach(url(odbc, f"ssl-mode=VERIFY_CA&ssl_ca={odbc.server.directory}/data/ca.pem")))
    assert is_encrypted(hub, "s")


@engines("mariadb")
def test_a_server_without_tls_is_refused(hub, odbc):
    addresses = [url(odbc, demand) for demand in DEMANDS + VERIFYING] + [url(odbc, "charset=utf8", "mysql+ssl")]
    for address in addresses:
        assert any(word in str(hub.error(attach(address), "08001")) for word in ("TLS", "SSL")), address
    hub.execute("ALTER SERVER source OPTIONS (ADD connection_string 'SSLCA=/etc/ssl/certs/ca-certificates.crt')")
    hub.error("SELECT * FROM t", "08001")


@engines("postgresql", "sqlite")
def test_other_drivers_honour_or_refuse(hub, odbc):
    for number, settings in enumerate([{"sslmode": "require"}, {"connection_string": "ssl-mode=REQUIRED"},
                                       {"connection_string": "Encrypt=yes"}, {"connection_string": "sslfactory=x"}]):
        odbc.add_to(hub, f"s{number}", **settings)
        hub.link(f"t{number}", "id int", f"s{number}", table_name="t")
        assert any(word in str(hub.error(f"TABLE t{number}", "08001")) for word in ("TLS", "SSL"))


def test_libpq_and_trino(hub, source):
    for demand in DEMANDS:
        address = f"postgresql://postgres@{HOST}:{source.port}/{source.name}?{demand}"
        assert "SSL" in str(hub.error(attach(address), "08001")), demand
        assert "https" in str(hub.error(attach(f"http://me@{HOST}:{source.port}/hive?{demand}"), "22023"))


@engines("mariadb")
@pytest.mark.parametrize("parameter, word", [
    ("colour=blue", "colour"), ("max-age=3", "max-age"), ("enabledTLSProtocols=TLSv1.3", "enabledtlsprotocols"),
    ("ssl-mode=REQUIERD", "sslmode"), ('ssl={"rejectUnauthorized":true}', "ssl"), ("ssl", "no value")])
def test_an_unknown_parameter_is_refused(hub, odbc, parameter, word):
    assert word in str(hub.error(attach(url(odbc, parameter))))
    assert word in str(hub.error(attach(url(odbc, parameter).partition("&driver")[0])))


@engines()
def test_an_unknown_keyword_of_a_server_gives_a_warning(hub, odbc):
    hub.execute("ALTER SERVER source OPTIONS (ADD connection_string 'Colour=blue'); SELECT * FROM t")
    assert hub.notices[-1] == 'driver of server "source" ignores Colour'

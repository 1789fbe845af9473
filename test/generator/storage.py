"""The ways in which an engine's table may hold a column that the hub declares with one type."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from harness.database import literal

Spelling = Callable[[str], str | None]


@dataclass(frozen=True)
class Storage:
    """Each spelling gives the literal for a value as PostgreSQL prints it in UTC, or None if it cannot."""
    type: str
    spellings: tuple[Spelling, ...]
    nulls: tuple[str, ...] = ("NULL",)

    def literals(self, value: str | None) -> list[str]:
        if value is None:
            return list(self.nulls)
        return [cell for spelling in self.spellings if (cell := spelling(value)) is not None]


def only(holds: Callable[[str], object]) -> tuple[Spelling, ...]:
    return (lambda value: literal(value.removesuffix("+00")) if holds(value) else None,)


def numbers(name: str, lowest: int, highest: int, scale: int = 0) -> Storage:
    return Storage(name, only(lambda value: lowest <= Decimal(value) <= highest
                              and Decimal(value) == round(Decimal(value), scale)))


def moment(value: str) -> datetime:
    return datetime.fromisoformat(value.removesuffix("+00"))


def is_recent(value: str) -> bool:
    return 2000 < moment(value).year < 2038


def as_bytes(value: str) -> str:
    return f"X'{value[2:]}'"


def unix_time(value: str) -> str | None:
    seconds = (moment(value) - datetime(1970, 1, 1)).total_seconds()
    return str(int(seconds)) if is_recent(value) and seconds.is_integer() else None


def julian_day(value: str) -> str | None:
    seconds = unix_time(value)
    return None if seconds is None else repr(int(seconds) / 86400 + 2440587.5)


def with_offset(value: str) -> str | None:
    return literal(f"{moment(value) + timedelta(hours=9, minutes=30)}+09:30") if is_recent(value) else None


ANY = only(lambda _: True)
ZERO = ("NULL", "'0000-00-00'")
PARTLY_ZERO = (*ZERO, "'2024-00-00'", "'2024-01-00'", "'2024-00-31'")
UUID_TEXTS = (literal, lambda value: literal(value.upper()), lambda value: literal(uuid.UUID(value).hex))
MYSQL = {
    "int": [numbers("tinyint", -128, 127), numbers("smallint unsigned", 0, 65535),
            numbers("mediumint", -2 ** 23, 2 ** 23 - 1)],
    "bigint": [numbers("int unsigned", 0, 2 ** 32 - 1), numbers("tinyint unsigned", 0, 255),
               numbers("bigint unsigned", 0, 2 ** 63)],
    "numeric(12,2)": [numbers("decimal(3,1)", -99, 99, 1), numbers("decimal(6,2) unsigned", 0, 9999, 2)],
    "numeric(9,4)": [numbers("decimal(5,2)", -999, 999, 2)],
    "varchar(9)": [Storage("varchar(9) COLLATE utf8mb4_bin", ANY),
                   Storage("varchar(9) COLLATE utf8mb4_unicode_ci", ANY),
                   Storage("varchar(9) COLLATE utf8mb4_czech_ci", ANY),
                   Storage("varchar(9) CHARACTER SET latin1", only(lambda value: max(value, default="") <= "ÿ")),
                   Storage("varchar(2)", only(lambda value: len(value) <= 2))],
    "date": [Storage("date", ANY, PARTLY_ZERO), Storage("date NOT NULL", ANY, PARTLY_ZERO[1:])],
    "timestamp": [Storage("datetime(6)", ANY, PARTLY_ZERO),
                  Storage("datetime NOT NULL", only(lambda value: "." not in value), PARTLY_ZERO[1:]),
                  Storage("datetime", only(lambda value: "." not in value))],
    "timestamptz": [Storage("timestamp NULL", only(lambda value: "." not in value), ZERO)],
    "float8": [Storage("float", only(lambda value: value in ("0", "-2.5")))],
    "bytea": [Storage("varbinary(3)", (as_bytes,)),
              *(Storage(name, (lambda value: as_bytes(value) if len(value) == 6 else None,))
                for name in ("binary(2)", "bit(16)"))],
    "uuid": [Storage("char(36)", UUID_TEXTS),
             Storage("varchar(40) COLLATE utf8mb4_bin", (*UUID_TEXTS, lambda value: literal(f"{{{value.upper()}}}")))],
}
TIMES = (*ANY, lambda value: literal(moment(value).isoformat()), lambda value: literal(f"{moment(value).isoformat()}Z"),
         unix_time, julian_day)
SQLITE = {
    "varchar(9)": [Storage("varchar(9) COLLATE NOCASE", ANY), Storage("text COLLATE RTRIM", ANY)],
    "date": [Storage("date", (literal, lambda value: literal(f"{value} 00:00:00"), unix_time, julian_day), ZERO)],
    "timestamp": [Storage("datetime", TIMES, ZERO)],
    "timestamptz": [Storage("timestamptz", (*TIMES, with_offset), ZERO)],
    "uuid": [Storage("text", UUID_TEXTS)],
}
# Besides the engine's own type of that name.
UNUSUAL: dict[str, dict[str, list[Storage]]] = {
    "mariadb": MYSQL | {"uuid": [*MYSQL["uuid"], Storage("uuid", (literal,))]},
    "mysql": MYSQL,
    "sqlite": SQLITE,
    "postgresql": {},
}

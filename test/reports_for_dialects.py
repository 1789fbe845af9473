"""An ordinary report table, and queries that every dialect written from a manual must send whole."""

from harness import Database

DIALECTS = ["sqlserver", "oracle", "vertica", "teradata", "spark"]
COLUMNS = ("id bigint, region varchar(20), quantity int, price numeric(18,2), rate numeric(5,4), day date, "
           "sold timestamp")
ROWS = """
    (1, 'north', 2, 9999999999999999.99, 0.0001, '2024-02-29', '2024-02-29 23:59:59.999999'),
    (2, 'North', -7, 0.01, 9.9999, '2024-12-30', '2024-12-30 00:00'),
    (3, 'north ', 2000000000, -1.50, 0.3333, '2021-01-03', '2021-01-03 12:30'),
    (4, 'nörth', NULL, NULL, NULL, NULL, NULL),
    (5, NULL, 0, 1234567.89, 0.1234, '1969-12-31', '1969-12-31 23:59:59.5'),
    (6, 'north', 5, 9999999999999999.99, 0.5000, '2024-02-29', '2024-02-29 01:02:03')"""
REPORTS = [
    "SELECT region, count(*), sum(price), min(day), max(price) FROM t GROUP BY region",
    "SELECT extract(year FROM day), extract(quarter FROM day), sum(price * quantity) FROM t GROUP BY 1, 2",
    "SELECT extract(month FROM sold), extract(day FROM sold), sum(price * (1 - rate)) FROM t GROUP BY 1, 2",
    "SELECT date_trunc('month', sold), count(DISTINCT quantity), sum(quantity) FROM t GROUP BY 1",
    "SELECT sum(rate) - sum(rate * rate), sum(price) + 1 FROM t",
    "SELECT sum(quantity / 2), sum(quantity % 3), max(quantity + 1), min(-quantity), sum(abs(price)) FROM t",
    "SELECT count(*) FROM t WHERE price * rate > 0.0999 AND sold >= '2021-01-01' AND extract(hour FROM sold) < 23",
    "SELECT sum(CASE WHEN quantity > 0 THEN price ELSE 0.00 END) FROM t WHERE day BETWEEN '2021-01-03' AND '2025-1-1'",
    "SELECT a.region, sum(b.price - a.price) FROM t a JOIN t b ON b.day = a.day GROUP BY 1 HAVING sum(a.rate) > 0.2",
]


def declare(hub: Database, dialect: str, columns: str = COLUMNS) -> None:
    """The table t, on a server that can be planned for but not reached."""
    hub.execute(f"""DROP SERVER IF EXISTS source CASCADE;
                    CREATE SERVER source FOREIGN DATA WRAPPER braid_odbc
                        OPTIONS (driver 'Not Installed', dialect '{dialect}');
                    CREATE USER MAPPING FOR CURRENT_USER SERVER source""")
    hub.link("t", columns, primary_key="id")

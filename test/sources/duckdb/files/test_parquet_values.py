"""Values that other programs write to Parquet, and DuckDB does not, lose no digit."""

import struct
from decimal import Decimal

INT64, INT96, FIXED_BYTES = 2, 3, 7
NANOSECONDS_IN_UTC = {1: True, 2: {3: {}}}
DAY = 86400 * 10 ** 9


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def thrift(value):
    """The type and the bytes of a value in the compact protocol. A tuple holds a 64-bit integer."""
    if isinstance(value, bool):
        return 2 - value, b""
    if isinstance(value, (int, tuple)):
        return (5, varint(2 * value)) if isinstance(value, int) else (6, varint(2 * value[0]))
    if isinstance(value, str):
        return 8, varint(len(value)) + value.encode()
    if isinstance(value, list):
        return 9, bytes([len(value) << 4 | thrift(value[0])[0]]) + b"".join(thrift(item)[1] for item in value)
    encoded, last = b"", 0
    for number, (kind, content) in sorted((number, thrift(field)) for number, field in value.items()):
        encoded, last = encoded + bytes([number - last << 4 | kind]) + content, number
    return 12, encoded + b"\0"


def parquet(element, values, as_list=False, within=()):
    """A file whose column v has these stored values, or one row with a list of them, within these structures."""
    count, rows = len(values), 1 if as_list else len(values)
    levels = [bytes([2, 0, 2 * (count - 1), 1]), bytes([2 * count, 1])] if as_list else []
    data = b"".join(struct.pack("<i", len(runs)) + runs for runs in levels) + b"".join(values)
    page = thrift({1: 0, 2: len(data), 3: len(data), 5: {1: count, 2: 0, 3: 3, 4: 3}})[1] + data
    above = [{3: 0, 4: "v", 5: 1, 6: 3}, {3: 2, 4: "list", 5: 1}] if as_list else []
    above = [{3: 0, 4: name, 5: 1} for name in within] + above
    chunk = {1: element[1], 2: [0], 3: ["v"], 4: 0, 5: (count,), 6: (len(page),), 7: (len(page),), 9: (4,)}
    footer = thrift({1: 1, 2: [{4: "row", 5: 1}, *above, {**element, 3: 0, 4: "v"}], 3: (rows,),
                     4: [{1: [{2: (4,), 3: chunk}], 2: (len(page),), 3: (rows,)}]})[1]
    return b"PAR1" + page + footer + struct.pack("<i", len(footer)) + b"PAR1"


def test_nanoseconds_are_never_cut(hub, folder):
    kinds = {"spark": ({1: INT96}, lambda n: struct.pack("<qi", n % DAY, 2440588 + n // DAY), "timestamp", ""),
             "pandas": ({1: INT64, 10: {8: NANOSECONDS_IN_UTC}}, lambda n: struct.pack("<q", n), "timestamptz", "+00")}
    for name, (element, stored, _, _) in kinds.items():
        for suffix, last in (("whole", 1000), ("fine", 1999)):
            values = [stored(-DAY // 2), stored(last)]
            folder.write(f"{name}_{suffix}/k=1/0.parquet", parquet(element, values))
            folder.write(f"{name}_{suffix}_list.parquet", parquet(element, values, as_list=True))
    folder.write("clock.parquet", parquet({1: INT64, 10: {7: NANOSECONDS_IN_UTC}}, [struct.pack("<q", 1999)]))
    hub.execute(f"SET TimeZone = 'UTC'; SELECT braid.attach('lake', '{folder.path}')")
    assert hub.value("TABLE lake.clock") == "00:00:00.000001999+00"
    for name, (_, _, declared, zone) in kinds.items():
        whole = [f"1969-12-31 12:00:00{zone}", f"1970-01-01 00:00:00.000001{zone}"]
        assert hub.column(f"SELECT v::text FROM lake.{name}_whole WHERE v < now() AND k = 1 ORDER BY 1") == whole
        assert hub.value(f"SELECT v[1:2]::text[] FROM lake.{name}_whole_list") == whole
        assert hub.column(f"SELECT v FROM lake.{name}_fine ORDER BY 1") == [
            whole[0], f"1970-01-01 00:00:00.000001999{zone}"]
        for table, brackets in ((f"{name}_fine", ""), (f"{name}_fine_list", "[]")):
            hub.execute(f"ALTER FOREIGN TABLE lake.{table} ALTER v TYPE {declared}{brackets}")
            assert "00.000001999" in str(hub.error(f"TABLE lake.{table}", "22P02"))


def test_nanoseconds_in_a_structure_are_kept(hub, lake):
    nanoseconds = struct.pack("<q", 1999)
    kinds = [({1: INT96}, nanoseconds + struct.pack("<i", 2440588), ""),
             ({1: INT64, 10: {8: NANOSECONDS_IN_UTC}}, nanoseconds, "+00"),
             ({1: INT64, 10: {8: {**NANOSECONDS_IN_UTC, 1: False}}}, nanoseconds, "")]
    hub.link("t", "s jsonb", "lake")
    for element, stored, zone in kinds:
        text = f"1970-01-01 00:00:00.000001999{zone}"
        for as_list in (False, True):
            lake.write("t.parquet", parquet(element, [stored] * (1 + as_list), as_list, ["s", 'a "b", (c']))
            assert hub.column("TABLE t")[0] == {'a "b", (c': {"v": [text] * 2 if as_list else text}}


def test_nanoseconds_in_a_map_are_kept(hub, lake):
    values = "MAP {'k': {'n': 1.5, 'at': TIMESTAMP_NS '2026-01-01 00:00:00.000001999'}, 'none': NULL}"
    path = lake.parquet("t", f"FROM (VALUES ({values}), (NULL)) v(m)")
    without_zone, in_utc = (thrift({8: {**NANOSECONDS_IN_UTC, 1: is_utc}})[1] for is_utc in (False, True))
    lake.write(path.name, path.read_bytes().replace(without_zone, in_utc))
    hub.link("t", "m jsonb", "lake")
    assert hub.column("TABLE t ORDER BY 1") == [
        {"k": {"n": 1.5, "at": "2026-01-01 00:00:00.000001999+00"}, "none": None}, None]


def test_one_file_with_whole_microseconds_says_nothing_of_another(hub, lake):
    for key, nanoseconds in enumerate([1000, 1999, 2000]):
        lake.write(f"t/k={key}/0.parquet",
                   parquet({1: INT64, 10: {8: NANOSECONDS_IN_UTC}}, [struct.pack("<q", nanoseconds)]))
    hub.link("t", "v timestamptz, k int", "lake")
    for _ in range(2):
        assert hub.column("SELECT extract(microseconds FROM v) FROM t WHERE k <> 1 ORDER BY v") == [1, 2]
        assert '"t/k=1/0.parquet"' in str(hub.error("SELECT max(v) FROM t", "22P02"))


def test_a_long_decimal_keeps_its_digits(hub, folder):
    units = [-10 ** 70 - 1, -256, 0, 5 * 10 ** 38]
    stored = [number.to_bytes(32, "big", signed=True) for number in units]
    folder.write("t.parquet", parquet({1: FIXED_BYTES, 2: 32, 6: 5, 7: 38, 8: 76}, stored))
    hub.execute(f"SELECT braid.attach('lake', '{folder.path}')")
    assert hub.column("TABLE lake.t ORDER BY 1") == [Decimal(f"{number}e-38") for number in units]

"""The values on which functions are tried. Each is spelled so that every version that can hold it reads it alike."""

NULL = "NULL"  # stands for the null value

# What is_ordinary in src/writer/postgres/survey.cpp accepts, up to its limits.
ORDINARY = {
    "int2": ["0", "1", "-1", "2", "7", "-1000", "1000"],
    "int4": ["0", "1", "-1", "2", "3", "12", "-5", "64", "233", "-1000", "1000"],
    "int8": ["0", "1", "-1", "2", "20", "-1000", "1000"],
    "float4": ["0", "1", "-1.5", "0.1", "2.5", "1e9"],
    "float8": ["0", "1", "-1", "0.5", "-2.5", "0.1", "90", "1e9", "-1e9"],
    "numeric": ["0", "1", "-1", "0.5", "2", "-2.50", "10", "0.000123", "12345.678901", "1000000000", "-1000000000"],
    "interval": ["PT0S", "P1D", "P-5M", "P1M", "P-1Y-3M", "P1M-30D", "PT-1.5S", "PT25H", "P7D", "P-10DT3H4M5.678S",
                 "PT15M", "P1000Y", "P-1000Y", "P100000D", "PT-100000H"],
}

SPECIAL = {
    "bool": ["t", "f"],
    "int2": ["32767", "-32768"],
    "int4": ["2020", "-2147483648", "2147483647"],
    "int8": ["2147483648", "9007199254740993", "-9223372036854775808", "9223372036854775807"],
    "float4": ["-0", "NaN", "Infinity", "-Infinity", "3.4e38", "1e-40", "2147483648"],
    "float8": ["-0", "NaN", "Infinity", "-Infinity", "1.7e308", "5e-324", "2147483647.5", "9223372036854775808"],
    "numeric": ["NaN", "Infinity", "-Infinity", "1e40", "1e-30", "9223372036854775807.5", "0.99999999999999999999",
                "123456789012345678901234567890.123456789"],
    "interval": ["infinity", "-infinity", "P178956970Y", "P-178956970Y", "P2147483647D", "P-2147483648D",
                 "PT2147483647H", "PT-2147483647H"],
    "text": ["", "a", "B", "a ", " Ab c", "é", "É", "ß", "İı", "ǆ", "日本", "e\u0301", "😀", "\U0001e4ec", "a,b,,é", "%",
             "_", "a%", "\\", "\\w", "[[:upper:]]", "(a)|(b)", "[^\\d]", "\\W+", "\\1", "g", "i", "1", "it's \"x\"",
             "%s %L", "%I", "a\nb", "user", "json", "system_user", "n", "hex", "base64", "escape", "NFC", "10 kB",
             "1 PB", "éa", "€", "%3s", "\\00e9", "é" * 40, "[\\W]", NULL],
    "bpchar": ["", "a", "a  ", "B", "é", "É ", "日本", "%", "€", "é" * 40],
    "varchar": ["", "a", "a  ", "B", "é", "日本", "abcdefgh", "é" * 40],
    "name": ["", "a", "B", "é", "É", "a b"],
    "char": ["", "a", "B", "\\351"],
    "bytea": ["\\x", "\\x00", "\\x61", "\\xc3a9", "\\xe9", "\\xff00275c", "\\x0102030405060708"],
    "date": ["2020-02-29", "2021-01-03", "2021-03-14", "1999-12-31", "0001-01-01", "0001-12-31 BC", "4714-11-24 BC",
             "1582-10-10", "294277-01-01", "5874897-12-31", "infinity", "-infinity"],
    "time": ["00:00", "12:34:56.789012", "23:59:59.999999", "24:00"],
    "timetz": ["00:00+00", "12:34:56.789-08", "24:00+15:59", "01:00+05:30"],
    "timestamp": ["2020-02-29 12:34:56.789012", "2021-03-14 02:30", "2021-11-07 01:30", "1999-12-31 23:59:59.5",
                  "2021-01-31", "0001-01-01", "0001-12-31 23:59:59 BC", "4714-11-24 BC", "294276-12-31 23:59:59",
                  "infinity", "-infinity"],
    "timestamptz": ["2020-02-29 12:34:56.789012+00", "2021-03-14 07:00+00", "2021-11-07 05:30+00",
                    "2021-11-07 06:30+00", "1999-12-31 23:59:59.5-05", "1800-01-01 00:00+00",
                    "0001-12-31 23:59:59+00 BC", "4714-11-25 00:00+00 BC", "294276-12-30 23:59:59+00", "infinity",
                    "-infinity"],
    "uuid": ["00000000-0000-0000-0000-000000000000", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
             "c232ab00-9414-11ec-b3c8-9f6bdeced846", "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"],
    "json": ["null", "1.50", '"a"', '"\\u00e9"', '"\\u65e5"', "[]", '[1, "a", null]', '{"a": 1, "a": {"n": null}}',
             '{"é": "É", "B": [true]}', '["\\u65e5"]', '{"a": "\\u65e5", "\\u65e5": 1}'],
    "jsonb": ["null", "true", "1", "1.50", "1e20", '"a"', '"B"', '"é"', '"2020-01-01"', "[]", "{}", '["a"]', '["B"]',
              '[1, "a", null, [2]]', '{"a": 1, "n": null}', '{"B": 1}', '{"a": {"a": "é"}, "é": [true, "É"]}',
              # Keys are ordered by their length in bytes.
              '{"é": 1, "aa": 2}', '{"a": {"é": 1, "aa": 2}}', '[{"é": 1, "aa": 2}]'],
    "jsonpath": ["$", "$.a", "strict $.a", "$[*]", "$[last]", "$.**", "$.size()", "$.double()", '$ ? (@ > "a")',
                 '$ > "a"', '$ like_regex "É" flag "i"', '$ like_regex "^\\\\w$"', "$ + 1", "$.keyvalue().key",
                 '$ ? (@ like_regex "É" flag "i")', '$ like_regex "[\\\\W]"',
                 "$.datetime()", "$.string()", "$.bigint()", "$.a == 1", "(1).type()", "$[2147483648]", '$."é"'],
    "bit": ["1", "0101", "11111111"],
    "varbit": ["", "1", "0101", "111111110"],
    "inet": ["0.0.0.0/0", "10.1.2.3", "10.1.2.3/8", "255.255.255.255", "::1", "::ffff:1.2.3.4/100"],
    "cidr": ["0.0.0.0/0", "10.0.0.0/8", "10.1.2.3/32", "2001:db8::/32"],
    "macaddr": ["00:00:00:00:00:00", "08:00:2b:01:02:ff"],
    "macaddr8": ["08:00:2b:ff:fe:01:02:03", "ff:ff:ff:ff:ff:ff:ff:ff"],
    "oid": ["0", "23", "4294967295"],
    "tid": ["(0,0)", "(1,2)", "(4294967295,65535)"],
    "pg_lsn": ["0/0", "1/A", "FFFFFFFF/FFFFFFFF"],
    "point": ["(0,0)", "(1,2)", "(-1.5,1e-7)", "(1e300,Infinity)", "(NaN,1)"],
    "lseg": ["[(0,0),(1,2)]", "[(1,1),(1,1)]", "[(-1,1),(3,1)]", "[(NaN,1),(Infinity,2)]"],
    "line": ["{1,-1,0}", "{0,1,2}", "{1,0,1e300}", "{NaN,1,1}"],
    "box": ["(1,2),(0,0)", "(1,1),(1,1)", "(3,3),(-1,-1)", "(Infinity,1),(0,NaN)"],
    "path": ["[(0,0),(1,2)]", "((0,0),(1,2),(3,0))", "((1,1))", "[(NaN,0),(1e300,2)]"],
    "polygon": ["((0,0),(1,2),(3,0))", "((1,1))", "((-1,-1),(-1,5),(5,5),(5,-1))", "((NaN,0),(1e300,2))"],
    "circle": ["<(0,0),0>", "<(1,2),3>", "<(1e300,0),NaN>"],
    "tsvector": ["", "a B", "a:1A b:2,3 é:4", "'a b':16383", "é €"],
    "tsquery": ["a", "!a", "a & B", "a <-> b", "a:*A | é", "!(a <2> b)", "!a:B"],
    "int4range": ["empty", "(,)", "[1,3)", "[3,7)", "[-2147483648,2147483647)"],
    "int8range": ["empty", "(,)", "[1,3)", "[3,9223372036854775807)"],
    "numrange": ["empty", "(,)", "[1.0,2.50]", "(2.5,NaN)", "[0,Infinity)"],
    "daterange": ["empty", "(,)", "[2020-01-01,2020-03-01)", "[2020-03-01,infinity]"],
    "tsrange": ["empty", "(,)", "[2020-01-01,2020-03-01)", "[2020-03-01,infinity]"],
    "tstzrange": ["empty", "(,)", "[2020-01-01 00:00+00,2020-03-01 00:00+00)", "[2020-03-01 00:00+00,infinity]"],
}

# Text that is cast to each type, beside that type's own values.
SPELLINGS = [
    "", " 1 ", "+1", "1_000", "0x1F", "0o17", "0b11", "1e3", "1e 3", ".5", "5.", "1,5", "inf", "-inf", "+infinity",
    "nan", "1e400", "1e-400", "1e2000", "\u00a01", "yes", "of", "é", "é É", "\\351", "\\x 61", "01/02/03",
    "20200102", "J2451187", "epoch", "2020-01-02T03:04:05Z", "2020-01-02 03:04 EST", "2020-01-02 03:04 IST",
    "1800-01-02 03:04 LMT", "now", "2020-01-02 03:04 WST", "2020-01-02 03:04 Europe/Paris", "2020-01-02 epoch",
    "y2020m01d02", "03:04 EST", "03:04 IST", "T03:04", "24:00:01", "23:59:60.5", "1.5 months", "1.99 years",
    "1 day ago ago", "1 day month", "-1 2:03:04", "P1.5Y", "3000000000 hours", "allballs",
    '"\\ud83d"', '"\\u0000"', '"\\u00e9"', "1.a", "$.a ? (@ == 0x1F)", "{1,}", "{{1},{2,3}}", "{{1},2}", "{{},{}}",
    "[2:1]={}", "[ 1:1]={1}", "{a b, NULL}", "[1,1_0)", "( 1, 2 )", "(,1)", "10.1",
]

UNITS = ["microseconds", "microsecond", "milliseconds", "millisecond", "second", "seconds", "minute", "minutes", "hour",
         "hours", "day", "days", "week", "weeks", "month", "months", "quarter", "year", "years", "decade", "century",
         "millennium", "dow", "isodow", "doy", "isoyear", "epoch", "julian", "timezone", "timezone_hour",
         "timezone_minute"]
DATE_PATTERNS = ["YYYY", "YYY", "YY", "Y", "IYYY", "MM", "Mon", "Month", "DD", "DDD", "D", "Dy", "Day", "ID", "IW",
                 "WW", "W", "Q", "J", "CC", "HH", "HH12", "HH24", "MI", "SS", "SSSS", "SSSSS", "MS", "US", "FF3",
                 "AM", "PM", "BC", "TZ", "TZH", "TZM", "OF", "FM", "TH", "TMMonth", "TMMon", "TMDay", "TMDy"]
NUMBER_PATTERNS = ["9", "0", "FM", "D", "G", "L", "MI", "PL", "SG", "PR", "RN", "V", "TH", "EEEE"]
FORMATTED = ["", "2020-02-29", "20200229", "12:34:56", "1", "-1", "13", "99999999999", "Feb", "Mär", "Monday", "PM",
             "EST", "+05", "XIV", "1,234.5", "1.234,5", "€1"]
MATCHED = ["é", "É", "aBc d", "", "a\nb", "日本1"]
PATTERNS = ["[[:upper:]]", "\\w", "é", "(a)|(b)", "\\W+", "", "[^\\d]", "%[[:alpha:]]%", "(.)\\1", "^", "(",
            "[\\W]"]
FLAGS = ["i", "", "#", "g", "n", "\\1"]
REGIONS = ["Europe/Paris", "america/new_york", "Asia/Kolkata", "Australia/Lord_Howe", "Etc/GMT+5"]
OTHER_ZONES = ["EST", "IST", "LMT", "MSK", "CET", "SAT", "WST", "+05:30", "UTC+3"]

TYPE_MODIFIERS = {
    "numeric": ["(5)", "(10,2)", "(38,20)"], "bpchar": ["(1)", "(3)"], "varchar": ["(1)", "(3)"], "bit": ["(1)", "(9)"],
    "varbit": ["(2)"], "time": ["(0)", "(3)"], "timetz": ["(0)"], "timestamp": ["(0)", "(3)"],
    "timestamptz": ["(0)", "(3)"], "interval": ["(0)", " year", " day to minute"],
}


def _array(*elements: str) -> str:
    return "{" + ",".join(map(quoted, elements)) + "}"


def quoted(value: str) -> str:
    """As an element of an array literal."""
    if value == NULL:
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def is_known(type_name: str) -> bool:
    return type_name.removeprefix("_") in SPECIAL


def values_of(type_name: str) -> list[str]:
    """The name of an array type begins with an underscore, as in the catalog."""
    if not type_name.startswith("_"):
        return ORDINARY.get(type_name, []) + SPECIAL[type_name]
    elements = values_of(type_name[1:])
    if type_name == "_box":  # whose elements are separated by semicolons
        return ["{}", _array(elements[0])]
    if type_name == "_text":
        elements = ["a", "B", "é", "0", "n", ""]
    elif type_name == "_jsonb":
        elements = ['"a"', '"B"', '"é"', "null", "[]", '{"é": 1, "aa": 2}']
    first, second, last = elements[0], elements[1], elements[-1]
    return ["{}", "{NULL}", _array(first), _array(second), _array(second, first), _array(*elements[:3]),
            _array(last, first, first), "[0:1]=" + _array(first, second),
            "{" + _array(first, second) + "," + _array(second, first) + "}"]

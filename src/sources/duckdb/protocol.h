// What a backend and the engine's process say to each other over their socket. Nothing here calls PostgreSQL.
//
// The engine greets with `ready` or `failure`. Each `request` is then answered by any number of `rows`, and by `done`
// or `failure`. While it runs, the backend may send `stop` and `cancel`; one that comes too late is ignored.
#pragma once

#include "sources/duckdb/files/messages.h"

namespace braid::duckdb::protocol {

// Below the hub's data directory, in which both sides run. Backups leave out every name that begins with pgsql_tmp.
inline constexpr const char* home_directory = "pgsql_tmp_braid";
inline constexpr const char* socket_path = "pgsql_tmp_braid/socket";
inline constexpr const char* lock_path = "pgsql_tmp_braid/lock";

// In braid.engine_directory.
inline constexpr const char* storage_name = "storage.duckdb";

// The engine inherits this descriptor, which reaches its end when the hub does.
inline constexpr int hub_descriptor = 3;

// Changes with the messages. The installed program may be newer than the library that a running hub has loaded.
inline constexpr uint32_t version = 2;

// How a value travels: as in PostgreSQL's binary COPY. Every other type travels as text, in UTF-8.
enum class Type : uint8_t {
    text,
    boolean,
    int2,
    int4,
    int8,
    float4,
    float8,
    numeric,
    bytea,
    date,
    time,
    timestamp,
    timestamptz,
    interval,
    uuid,
};

struct InputColumn {
    Type type;
    uint8_t digits = 0; // of a numeric
    uint8_t scale = 0;
    BRAID_FIELDS(type, digits, scale)
};

// Rows from the hub. A statement reads its first input as braid_input(0), whose columns are c1, c2 and so on.
struct Input {
    std::vector<InputColumn> columns;
    uint64_t row_count = 0;
    std::string fields; // row after row; see remote/rows/batch.h
    BRAID_FIELDS(columns, row_count, fields)
};

struct Statement {
    std::string sql; // exactly one
    std::vector<Input> inputs = {};
    std::vector<Type> result = {}; // further columns are ignored
    bool writes = false;           // its result is a count of rows
    // The next statement is the same with wider numbers. It runs only if this one cannot, or overflows.
    bool is_narrow = false;
    FileWork files = {};
    BRAID_FIELDS(sql, inputs, result, writes, is_narrow, files)
};

// Zero stands for the default.
struct Limits {
    int64_t memory_kb = 0;
    int64_t disk_kb = 0;
    int32_t threads = 0;
    bool operator==(const Limits&) const = default;
    BRAID_FIELDS(memory_kb, disk_kb, threads)
};

// Savepoints form a stack, and concern only the rows that were added to files. rollback_to also releases.
enum class Step : uint8_t { begin, commit, rollback, savepoint, release, rollback_to };

struct Request {
    Limits limits;
    std::vector<Step> steps;
    bool is_for_lake = false; // its connection never reads the engine's own tables
    std::vector<Statement> statements = {};
    BRAID_FIELDS(limits, steps, is_for_lake, statements)
};

struct Ready {
    uint32_t version;
    int64_t pid;
    BRAID_FIELDS(version, pid)
};

struct Done {
    std::vector<int64_t> row_counts; // one for each statement that writes
    BRAID_FIELDS(row_counts)
};

// The engine's code throws it too.
struct Failure {
    std::string sqlstate;
    std::string message;
    std::string detail = {};
    std::string hint = {};
    BRAID_FIELDS(sqlstate, message, detail, hint)
};

// A message is a Header and then `length` bytes. Those of `rows` are the bytes of a remote::Batch.
enum class Kind : uint32_t {
    request,
    stop,   // the rest of the rows are not wanted; leaves the transaction as it is
    cancel, // also interrupts the work, which costs the transaction
    ready,
    rows,
    done,
    failure,
};

struct Header {
    Kind kind;
    uint32_t row_count; // of `rows`
    uint64_t length;
};

template <typename Body> std::string message(Kind kind, const Body& body, uint32_t row_count = 0) {
    std::string bytes(sizeof(Header), '\0');
    Encoder(bytes).add(body);
    const Header header{kind, row_count, bytes.size() - sizeof(Header)};
    memcpy(bytes.data(), &header, sizeof header);
    return bytes;
}

} // namespace braid::duckdb::protocol

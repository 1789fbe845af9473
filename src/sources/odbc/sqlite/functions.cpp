#include "sources/odbc/sqlite/functions.h"

#include <atomic>
#include <dlfcn.h>
#include <memory>
#include <sqlite3ext.h>
#include <utility>

#include "sources/odbc/sqlite/values.h"
#include "sources/odbc/unreadable.h"

namespace braid::odbc::sqlite {
namespace {

// The header's macros call through this, so the functions use whichever library the ODBC driver has loaded.
std::atomic<const sqlite3_api_routines*> routines;
#define sqlite3_api routines.load(std::memory_order_relaxed) // NOLINT(readability-identifier-naming)

enum Argument { value_argument, type_argument, table_argument, column_argument, reading_arguments };

struct Refusal {
    std::string column, type, shown;
};

thread_local std::optional<Refusal> last_refusal;

// Each connection has a thread of its own. Null once it is closed.
thread_local sqlite3* own_connection = nullptr;

std::string_view text_of(sqlite3_value* value) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
    return text != nullptr ? std::string_view(text, sqlite3_value_bytes(value)) : "";
}

Value value_of(sqlite3_value* value) {
    switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
        return {.kind = Value::integer, .whole = sqlite3_value_int64(value)};
    case SQLITE_FLOAT:
        return {.kind = Value::real, .number = sqlite3_value_double(value)};
    case SQLITE_TEXT:
        return {.kind = Value::text, .bytes = text_of(value)};
    case SQLITE_BLOB: {
        const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
        return {.kind = Value::blob, .bytes = {bytes, static_cast<size_t>(sqlite3_value_bytes(value))}};
    }
    default:
        return {Value::null};
    }
}

void give(sqlite3_context* context, const Value& value) {
    if (value.kind == Value::integer)
        sqlite3_result_int64(context, value.whole);
    else if (value.kind == Value::real)
        sqlite3_result_double(context, value.number);
    else if (value.kind == Value::text)
        sqlite3_result_text(context, value.bytes.data(), static_cast<int>(value.bytes.size()), SQLITE_TRANSIENT);
}

void refuse(sqlite3_context* context, sqlite3_value* stored, sqlite3_value** arguments) {
    const Value value = value_of(stored);
    const auto name = [&](Argument argument) { return std::string(text_of(arguments[argument])); };
    last_refusal = {column_of_table(name(column_argument), name(table_argument)), name(type_argument),
                    value.kind == Value::blob ? quoted_value(value.bytes) + " (a blob)"
                                              : quoted_value(text_of(stored))};
    sqlite3_result_error(context, "unreadable value", -1);
}

// The type's name is parsed once for a statement. Null after an error.
const DeclaredType* type_of(sqlite3_context* context, sqlite3_value** arguments) {
    if (const void* kept = sqlite3_get_auxdata(context, type_argument))
        return static_cast<const DeclaredType*>(kept);
    if (const std::optional<DeclaredType> type = declared_type(text_of(arguments[type_argument])))
        sqlite3_set_auxdata(context, type_argument, new DeclaredType(*type),
                            [](void* kept) { delete static_cast<DeclaredType*>(kept); });
    const auto* type = static_cast<const DeclaredType*>(sqlite3_get_auxdata(context, type_argument));
    if (type == nullptr)
        sqlite3_result_error(context, "no reader for this type", -1);
    return type;
}

// Nothing after an error.
inline std::optional<Value> reading(sqlite3_context* context, const Value& stored, sqlite3_value** arguments,
                                    Spelling& room) {
    if (stored.kind == Value::null)
        return stored;
    const DeclaredType* type = type_of(context, arguments);
    if (type == nullptr)
        return std::nullopt;
    std::optional<Value> value = type->read(stored, *type, room);
    if (!value)
        refuse(context, arguments[value_argument], arguments);
    return value;
}

void read(sqlite3_context* context, sqlite3_value** arguments) {
    Spelling room;
    if (const std::optional<Value> value = reading(context, value_of(arguments[value_argument]), arguments, room))
        give(context, *value);
}

// A number that is stored as text would be compared as text.
void check(sqlite3_context* context, sqlite3_value** arguments) {
    Spelling room;
    const Value stored = value_of(arguments[value_argument]);
    const std::optional<Value> value = reading(context, stored, arguments, room);
    if (value && value->kind != stored.kind)
        refuse(context, arguments[value_argument], arguments);
    else if (value)
        sqlite3_result_int(context, 1);
}

void exact_double(sqlite3_context* context, sqlite3_value** arguments) {
    Spelling room;
    const DeclaredType type = declared_type("double precision").value_or(DeclaredType{});
    if (const std::optional<Value> value = type.read(value_of(arguments[0]), type, room))
        give(context, *value);
}

struct Finalize {
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};

using Statement = std::unique_ptr<sqlite3_stmt, Finalize>;

// Null if it is in error, which the statement that is being prepared for will then report.
Statement prepared(sqlite3_context* context, std::string_view sql) {
    sqlite3_stmt* statement = nullptr;
    sqlite3_prepare_v2(sqlite3_context_db_handle(context), sql.data(), static_cast<int>(sql.size()), &statement,
                       nullptr);
    return Statement(statement);
}

void declared_type_of(sqlite3_context* context, sqlite3_value** arguments) {
    const Statement statement = prepared(context, text_of(arguments[0]));
    if (statement == nullptr)
        return;
    const char* name = sqlite3_column_decltype(statement.get(), 0);
    const std::string answer = '.' + std::string(name != nullptr ? name : "");
    give(context, {.kind = Value::text, .bytes = answer});
}

// No exception may cross SQLite's frames.
template <auto Body> void guarded(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
    try {
        Body(context, arguments);
    } catch (const std::exception&) {
        sqlite3_result_error_nomem(context);
    }
}

struct Function {
    const char* name;
    int arguments;
    void (*call)(sqlite3_context*, int, sqlite3_value**);
};

constexpr Function functions[] = {
    {"braid_read", reading_arguments, guarded<read>},
    {"braid_check", reading_arguments, guarded<check>},
    {"braid_double", 1, guarded<exact_double>},
    {"braid_declared_type", 1, guarded<declared_type_of>},
};

} // namespace

// The file's own views and triggers cannot call the functions.
extern "C" [[gnu::visibility("default")]] int braid_sqlite_init(sqlite3* connection, char** /*message*/,
                                                                const sqlite3_api_routines* given) {
    constexpr int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_DIRECTONLY;
    const auto on_close = [](void*) { own_connection = nullptr; };
    routines = given;
    for (const Function& function : functions) {
        const int result = sqlite3_create_function_v2(connection, function.name, function.arguments, flags, nullptr,
                                                      function.call, nullptr, nullptr, on_close);
        if (result != SQLITE_OK)
            return result;
    }
    own_connection = connection;
    return SQLITE_OK;
}

std::string loading_statement() {
    Dl_info library{};
    dladdr(functions, &library);
    std::string path;
    for (const char character : std::string_view(library.dli_fname))
        path.append(character == '\'' ? 2 : 1, character);
    return "SELECT load_extension('" + path + "', 'braid_sqlite_init')";
}

bool has_outdated_snapshot() {
    return own_connection != nullptr && sqlite3_extended_errcode(own_connection) == SQLITE_BUSY_SNAPSHOT;
}

std::optional<pg::Error> take_error(const std::string& server) {
    const std::optional<Refusal> refusal = std::exchange(last_refusal, std::nullopt);
    if (!refusal)
        return std::nullopt;
    return unreadable_value({refusal->column, server, refusal->type}, refusal->shown);
}

} // namespace braid::odbc::sqlite

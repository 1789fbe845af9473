// ODBC has no way to ask a driver for its library's connection. But the library tells a registered function of every
// packet and its connection, on the thread that sends it.

#include "sources/odbc/mariadb_client.h"

#include <dlfcn.h>

namespace braid::odbc {
namespace {

thread_local void* latest_connection = nullptr;

void note_packet(int /*direction*/, void* connection, const unsigned char* /*bytes*/, size_t /*length*/) {
    latest_connection = connection;
}

// The functions of MariaDB Connector/C 3, which is loaded only if a driver has brought it. It then stays loaded.
class ClientLibrary {
    template <typename Function> Function* find(const char* name) {
        void* function = dlsym(library_, name);
        is_whole = is_whole && function != nullptr;
        return reinterpret_cast<Function*>(function);
    }

    void* library_;

public:
    explicit ClientLibrary(void* library) : library_(library) {
        if (is_whole)
            watch_packets(1, note_packet);
    }

    bool is_whole = true;
    int (*watch_packets)(char,
                         decltype(&note_packet)) = find<int(char, decltype(&note_packet))>("ma_pvio_register_callback");
    int (*query)(void*, const char*, unsigned long) = find<int(void*, const char*, unsigned long)>("mysql_real_query");
    unsigned (*field_count)(void*) = find<unsigned(void*)>("mysql_field_count");
    uint64_t (*affected_rows)(void*) = find<uint64_t(void*)>("mysql_affected_rows");
    void* (*use_result)(void*) = find<void*(void*)>("mysql_use_result");
    char** (*fetch_row)(void*) = find<char**(void*)>("mysql_fetch_row");
    unsigned long* (*fetch_lengths)(void*) = find<unsigned long*(void*)>("mysql_fetch_lengths");
    void (*free_result)(void*) = find<void(void*)>("mysql_free_result");
    char (*more_results)(void*) = find<char(void*)>("mysql_more_results");
    int (*next_result)(void*) = find<int(void*)>("mysql_next_result");
    unsigned (*error_number)(void*) = find<unsigned(void*)>("mysql_errno");
    const char* (*error_state)(void*) = find<const char*(void*)>("mysql_sqlstate");
    const char* (*error_message)(void*) = find<const char*(void*)>("mysql_error");
};

void* loaded_library() {
    return dlopen("libmariadb.so.3", RTLD_NOW | RTLD_NOLOAD);
}

const ClientLibrary& library() {
    static const ClientLibrary functions(loaded_library());
    return functions;
}

} // namespace

std::unique_ptr<MariaClient> MariaClient::behind(const std::function<void()>& exchange) {
    const bool is_usable = loaded_library() != nullptr && library().is_whole;
    latest_connection = nullptr;
    exchange();
    if (!is_usable || latest_connection == nullptr)
        return nullptr;
    return std::make_unique<MariaClient>(latest_connection);
}

void MariaClient::check() const {
    const int number = static_cast<int>(library().error_number(connection_));
    if (number != 0) // NOLINTNEXTLINE(misc-throw-by-value-catch-by-reference)
        throw Failure{library().error_state(connection_), number, library().error_message(connection_)};
}

bool MariaClient::open_result() {
    row_.resize(library().field_count(connection_));
    if (row_.empty())
        return false;
    result_ = library().use_result(connection_);
    if (result_ == nullptr)
        check();
    return result_ != nullptr;
}

bool MariaClient::next_result() {
    if (library().more_results(connection_) == 0)
        return false;
    const bool has_come = library().next_result(connection_) == 0;
    check();
    return has_come;
}

size_t MariaClient::send(const std::string& sql) {
    if (library().query(connection_, sql.data(), sql.size()) != 0)
        check();
    changed_rows_ = 0;
    while (!open_result()) {
        changed_rows_ = static_cast<int64>(library().affected_rows(connection_));
        if (!next_result())
            return 0;
    }
    return row_.size();
}

std::span<const MariaClient::Value> MariaClient::next_row() {
    char** values = library().fetch_row(result_);
    if (values == nullptr) {
        library().free_result(std::exchange(result_, nullptr));
        check();
        return {};
    }
    const unsigned long* lengths = library().fetch_lengths(result_);
    for (size_t index = 0; index < row_.size(); ++index)
        row_[index] = values[index] != nullptr ? Value({values[index], lengths[index]}) : std::nullopt;
    return row_;
}

void MariaClient::finish() {
    for (;; open_result()) {
        while (result_ != nullptr)
            next_row();
        if (!next_result())
            return;
    }
}

void MariaClient::abandon() {
    try {
        finish();
    } catch (const Failure& failure) {
        if (failure.is_link_lost())
            throw;
    }
}

} // namespace braid::odbc

// Runs statements on the client library beneath MariaDB's ODBC driver. Before version 3.1.17 that driver takes each
// result into memory whole, whatever it is told, though its library can hand over one row at a time.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "sources/odbc/handle.h"

namespace braid::odbc {

// Every function throws a Failure if the source does not do as asked.
class MariaClient {
public:
    using Value = std::optional<std::string_view>;

    // The connection on which `exchange` talks to its source. Null if the driver does not use the shared library.
    static std::unique_ptr<MariaClient> behind(const std::function<void()>& exchange);

    explicit MariaClient(void* connection) : connection_(connection) {}

    // Returns the number of columns of the first result that has any, or 0.
    size_t send(const std::string& sql);
    // Empty at the end. The values last until the next call.
    std::span<const Value> next_row();
    // Reads and drops all that is left, which must be done before the connection serves anything else.
    void finish();
    // Likewise, when the statement has been given up and its failure is of no interest.
    void abandon();
    int64 changed_rows() const { return changed_rows_; }

private:
    bool open_result();
    bool next_result();
    void check() const;

    void* connection_;
    void* result_ = nullptr;
    std::vector<Value> row_;
    int64 changed_rows_ = 0;
};

} // namespace braid::odbc

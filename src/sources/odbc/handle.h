// ODBC's handles and errors. Nothing here calls PostgreSQL, so any thread may use it.
#pragma once

#include <string>

#include "pg/guard.h"

// PostgreSQL's headers come first, as ODBC's define some of the same names only if they are free.
#include <sql.h>
#include <sqlext.h>

namespace braid::odbc {

// What a driver said of a call that failed.
struct Failure {
    std::string state;
    int native = 0;
    std::string message;

    bool is_link_lost() const;
    int sqlstate(bool is_postgres) const;
};

class Handle {
public:
    Handle(SQLSMALLINT type, const Handle* parent);
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() { SQLFreeHandle(type_, handle_); }

    SQLHANDLE get() const { return handle_; }
    // Throws a Failure unless the call succeeded. False if it found no data.
    bool check(SQLRETURN result) const;
    // Whether the latest call left a warning with this SQLSTATE.
    bool has_warning(std::string_view state) const;

private:
    SQLSMALLINT type_;
    SQLHANDLE handle_ = SQL_NULL_HANDLE;
};

inline SQLCHAR* as_sql(const std::string& string) {
    return reinterpret_cast<SQLCHAR*>(const_cast<char*>(string.c_str()));
}

inline SQLPOINTER as_attribute(SQLULEN number) {
    return reinterpret_cast<SQLPOINTER>(number); // NOLINT(performance-no-int-to-ptr): ODBC passes numbers so
}

} // namespace braid::odbc

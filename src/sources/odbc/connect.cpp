// How a link logs in, and what it makes sure of before it serves a statement.

#include <charconv>

#include "sources/odbc/fetch.h"
#include "sources/odbc/link.h"
#include "sources/odbc/sqlite/functions.h"

namespace braid::odbc {
namespace {

// With any other completion type, a commit begins the next transaction or ends the session. The source gives up on a
// client that takes no rows for net_write_timeout, as a paused cursor does.
constexpr Text mysql_family_setup = "SET completion_type = 'NO_CHAIN', autocommit = 1, net_write_timeout = 31536000";

Version version_in(std::string_view text) {
    constexpr std::string_view disguise = "5.5.5-"; // which MariaDB puts on for old clients
    if (text.starts_with(disguise))
        text.remove_prefix(disguise.size());
    Version version{};
    for (int& part : version) {
        const char* end = std::from_chars(text.begin(), text.end(), part).ptr;
        text.remove_prefix(std::min<size_t>(end - text.begin() + 1, text.size()));
    }
    return version;
}

} // namespace

void Link::open() {
    SQLSetConnectAttr(connection_.get(), SQL_ATTR_LOGIN_TIMEOUT, as_attribute(address_.timeout_s), 0);
    is_open_ = connection_.check(SQLDriverConnect(connection_.get(), nullptr, as_sql(address_.connection_string),
                                                  SQL_NTS, nullptr, 0, nullptr, SQL_DRIVER_NOPROMPT));
    has_ignored_keywords_ = connection_.has_warning("01S00");
    if (has_ignored_keywords_ && address_.has_unchecked_tls)
        throw remote::connect_error(address_.server_name,
                                    "The driver has ignored a keyword, which may be the one that concerns TLS.",
                                    "Remove the keywords that its manual does not list from \"connection_string\".");
}

// MariaDB's library goes on in the clear if the server offers no TLS, unless it is to verify a certificate.
void Link::require_encryption() {
    const Handle statement(SQL_HANDLE_STMT, &connection_);
    statement.check(SQLExecDirect(statement.get(), as_sql("SHOW SESSION STATUS LIKE 'Ssl_cipher'"), SQL_NTS));
    const std::vector<TextRow> rows = fetch_texts(statement, 2);
    if (rows.empty() || rows[0][1].empty())
        throw remote::connect_error(address_.server_name, "TLS is demanded, but the server does not offer it.",
                                    "Turn TLS on at the source, or take the demand out of the server's options.");
}

void Link::identify_source() {
    const auto info = [&](SQLUSMALLINT what) {
        char answer[256] = {};
        connection_.check(SQLGetInfo(connection_.get(), what, answer, sizeof answer - 1, nullptr));
        return std::string(answer);
    };
    const std::string version = info(SQL_DBMS_VER);
    const dialects::Dialect& detected = dialects::detected(info(SQL_DBMS_NAME).c_str(), version.c_str());
    dialect_ = address_.dialect != nullptr ? address_.dialect : &detected;
    version_ = version_in(version);
    if (dialect_ == &detected)
        require_version(detected.oldest_version, "Braid");
}

void Link::require_version(Text name, Text what) const {
    if (name == nullptr || version_ >= version_in(name))
        return;
    const std::string title = dialect_->title;
    const std::string found =
        std::to_string(version_[0]) + '.' + std::to_string(version_[1]) + '.' + std::to_string(version_[2]);
    throw pg::Error(ERRCODE_FEATURE_NOT_SUPPORTED,
                    "server \"" + address_.server_name + "\" is too old: " + what + " needs " + title + ' ' + name +
                        " or later",
                    "It runs " + title + ' ' + found + '.', "Upgrade the source.");
}

// A driver that knows the number of rows before it has given one has read them all.
void Link::ask_for_session_id() {
    const auto exchange = [&] {
        const Handle statement(SQL_HANDLE_STMT, &connection_);
        statement.check(SQLExecDirect(statement.get(), as_sql(dialect_->session_id), SQL_NTS));
        holds_whole_results_ = is_mysql_family(address_.library) && row_count(statement) == 1;
        remote_id_ = std::stoll(fetch_texts(statement, 1).at(0)[0]);
    };
    if (address_.library != Library::mariadb)
        return exchange();
    client_ = MariaClient::behind(exchange);
    if (!holds_whole_results_)
        client_.reset();
}

void Link::set_up_session() {
    if (address_.must_encrypt && is_mysql_family(address_.library))
        require_encryption();
    identify_source();
    if (dialect_->kin == dialects::Kin::sqlite)
        value_of(sqlite::loading_statement());
    for (const Text sql : dialect_->setup)
        command(sql);
    if (is_mysql_family(*dialect_))
        command(mysql_family_setup);
    flush();
    if (dialect_->session_id != nullptr)
        ask_for_session_id();
}

void Link::connect() {
    try {
        while_locked([&] { open(); });
        set_up_session();
    } catch (const Failure& failure) {
        const std::string detail = error_from(failure, "").message;
        const bool lacks_driver = failure.state.starts_with("IM") || failure.state.starts_with("01");
        const bool was_refused = failure.state.starts_with("28") || failure.state.starts_with("42") ||
                                 detail.find("FATAL:") != std::string::npos;
        pg::Error error =
            remote::connect_error(address_.server_name, detail,
                                  lacks_driver ? listing_hint
                                  : address_.library == Library::sqlite
                                      ? "The file must exist, and the hub's system user must be able to read it."
                                      : "");
        if (is_open_ || lacks_driver || was_refused)
            throw error; // NOLINT(misc-throw-by-value-catch-by-reference)
        throw remote::Unreachable(std::move(error));
    }
}

} // namespace braid::odbc

#include "sources/postgres/pipeline.h"

namespace braid::libpq {
namespace {

constexpr size_t statements_remembered = 4096;

void stream_rows(PGconn* connection) {
#ifdef LIBPQ_HAS_CHUNK_MODE
    constexpr int rows_in_chunk = 64; // rows may be megabytes wide
    PQsetChunkedRowsMode(connection, rows_in_chunk);
#else
    PQsetSingleRowMode(connection);
#endif
}

std::string field_of(const PGresult* result, int code) {
    const char* value = PQresultErrorField(result, code);
    return value == nullptr ? "" : value;
}

// By SQLSTATE, for mistakes in setting up a foreign table.
constexpr std::pair<std::string_view, const char*> setup_hints[] = {
    {"42P01", "Check the foreign table's options schema_name and table_name, or run braid.sync_schema."},
    {"42703", "Check the column's option column_name, or run braid.sync_schema."},
    {"42501", "Grant the privilege at the source, to the user that the user mapping names."},
};

std::string hint_of(const PGresult* result) {
    std::string hint = field_of(result, PG_DIAG_MESSAGE_HINT);
    for (const auto& [sqlstate, ours] : setup_hints)
        if (hint.empty() && field_of(result, PG_DIAG_SQLSTATE) == sqlstate)
            return ours;
    return hint;
}

// An error of libpq's own has no SQLSTATE.
bool ends_session(const PGresult* result) {
    const std::string severity = field_of(result, PG_DIAG_SEVERITY_NONLOCALIZED);
    return severity == "FATAL" || severity == "PANIC" || field_of(result, PG_DIAG_SQLSTATE).size() != 5;
}

} // namespace

bool is_error(const PGresult* result) {
    return PQresultStatus(result) == PGRES_FATAL_ERROR || PQresultStatus(result) == PGRES_BAD_RESPONSE;
}

std::string value_of(const PGresult* result, int field) {
    const char* value = PQgetvalue(result, 0, field);
    return value == nullptr ? "" : value;
}

pg::Error error_of(const PGresult* result, const std::string& server_name) {
    const std::string code = field_of(result, PG_DIAG_SQLSTATE);
    pg::Error error(MAKE_SQLSTATE(code[0], code[1], code[2], code[3], code[4]),
                    field_of(result, PG_DIAG_MESSAGE_PRIMARY), field_of(result, PG_DIAG_MESSAGE_DETAIL),
                    hint_of(result));
    error.context = field_of(result, PG_DIAG_CONTEXT);
    error.context += (error.context.empty() ? "" : "\n") + ("remote SQL on server \"" + server_name + '"');
    error.schema = field_of(result, PG_DIAG_SCHEMA_NAME);
    error.table = field_of(result, PG_DIAG_TABLE_NAME);
    error.column = field_of(result, PG_DIAG_COLUMN_NAME);
    error.constraint = field_of(result, PG_DIAG_CONSTRAINT_NAME);
    return error;
}

void Pipeline::check(int succeeded) const {
    if (succeeded == 0)
        throw connection_.loss();
}

void Pipeline::enter_pipeline() {
    check(PQenterPipelineMode(connection_.get()));
}

std::string Pipeline::key_of(const Command& command) {
    std::string key(command.sql);
    key.append(1, '\0').append(command.variant).append(1, '\0');
    if (const Parameters* parameters = command.parameters; parameters != nullptr && !parameters->types.empty())
        key.append(reinterpret_cast<const char*>(parameters->types.data()), parameters->types.size() * sizeof(Oid));
    return key;
}

void Pipeline::parse(const std::string& name, const Command& command, Handler handler) {
    const Parameters none;
    const Parameters& parameters = command.parameters != nullptr ? *command.parameters : none;
    check(PQsendPrepare(connection_.get(), name.c_str(), std::string(command.sql).c_str(),
                        static_cast<int>(parameters.types.size()), parameters.types.data()));
    bytes_sent_ += std::ssize(command.sql);
    expected_.push_back({std::move(handler)});
}

// Parses the statement unless the source has it already. The unnamed one serves for what is not kept.
std::string Pipeline::prepared_name(const Command& command) {
    enter_pipeline();
    const auto pass_error = [handler = command.handler](const PGresult* result) {
        if (is_error(result))
            handler(result);
    };
    if (command.keep == Keep::as_before)
        return last_name_;
    if (may_prepare_ && command.keep != Keep::never) {
        std::string key = key_of(command);
        if (const auto known = prepared_.find(key); known != prepared_.end())
            return last_name_ = known->second;
        if (seen_once_.size() >= statements_remembered)
            seen_once_.clear();
        if (command.keep == Keep::always || !seen_once_.insert(std::hash<std::string>()(key)).second) {
            last_name_ = "braid_" + std::to_string(++names_used_);
            parse(last_name_, command,
                  [this, key, name = last_name_, number = names_used_, pass_error](const PGresult* result) {
                      if (!is_error(result) && number > forgotten_names_)
                          prepared_.emplace(key, name);
                      pass_error(result);
                  });
            return last_name_;
        }
    }
    parse("", command, pass_error);
    return last_name_ = "";
}

void Pipeline::run(const Command& command) {
    const std::string name = prepared_name(command);
    std::vector<const char*> values;
    std::vector<int> lengths, formats;
    const size_t count = command.parameters != nullptr ? command.parameters->values.size() : 0;
    for (size_t index = 0; index < count; ++index) {
        const std::optional<std::string>& value = command.parameters->values[index];
        values.push_back(value ? value->c_str() : nullptr);
        lengths.push_back(value ? static_cast<int>(value->size()) : 0);
        formats.push_back(OidIsValid(command.parameters->types[index]) ? 1 : 0);
        bytes_sent_ += lengths.back();
    }
    check(PQsendQueryPrepared(connection_.get(), name.c_str(), static_cast<int>(values.size()), values.data(),
                              lengths.data(), formats.data(), command.has_text_results ? 0 : 1));
    expected_.push_back({command.handler, command.streams});
}

void Pipeline::describe(const Command& command) {
    check(PQsendDescribePrepared(connection_.get(), prepared_name(command).c_str()));
    expected_.push_back({command.handler});
}

void Pipeline::request_answers() {
    check(PQsendFlushRequest(connection_.get()));
}

void Pipeline::end_flight() {
    enter_pipeline();
    check(PQpipelineSync(connection_.get()));
    expected_.emplace_back();
    flush();
}

void Pipeline::run_unpiped(const std::string& sql, Handler handler) {
    check(PQexitPipelineMode(connection_.get()));
    check(PQsendQuery(connection_.get(), sql.c_str()));
    bytes_sent_ += std::ssize(sql);
    expected_.push_back({std::move(handler)});
    flush();
}

bool Pipeline::handle_result() {
    Expected& next = expected_.front();
    if (std::exchange(next.streams, false))
        stream_rows(connection_.get());
    if (PQisBusy(connection_.get()) != 0)
        return false;
    const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQgetResult(connection_.get()), PQclear);
    if (result != nullptr && is_error(result.get()) && ends_session(result.get())) {
        const std::string message = field_of(result.get(), PG_DIAG_MESSAGE_PRIMARY);
        throw message.empty() ? connection_.loss()
                              : remote::link_error(connection_.server_name(), "The source said: " + message);
    }
    if (result == nullptr || PQresultStatus(result.get()) == PGRES_PIPELINE_SYNC) {
        // A command's results end with a null; the end of a flight has none.
        check((result == nullptr) == static_cast<bool>(next.handler));
        expected_.pop_front();
    } else if (!next.handler) {
        // Outside a transaction block the end of the flight commits, and that can fail.
        throw error_of(result.get(), connection_.server_name());
    } else if (PQresultStatus(result.get()) != PGRES_PIPELINE_ABORTED) {
        next.handler(result.get());
    }
    return true;
}

void Pipeline::flush() {
    const int outcome = PQflush(connection_.get());
    check(outcome >= 0);
    has_unsent_bytes_ = outcome > 0;
}

void Pipeline::receive() {
    check(PQconsumeInput(connection_.get()));
}

void Pipeline::forget_prepared_statements() {
    prepared_.clear();
    forgotten_names_ = names_used_;
    run_vital("DEALLOCATE ALL", Keep::never);
}

void Pipeline::run_vital(std::string_view sql, Keep keep) {
    const auto give_up_on_error = [this](const PGresult* result) {
        if (is_error(result))
            throw error_of(result, connection_.server_name());
    };
    run({sql, give_up_on_error, keep});
}

} // namespace braid::libpq

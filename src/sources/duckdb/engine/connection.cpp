#include "sources/duckdb/engine/connection.h"

#include <mutex>
#include <thread>

namespace braid::duckdb::engine {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::mutex interrupt_mutex; // for what an interrupt reads of its connection

// While other threads have all of a statement's tasks, DuckDB's own loop would spin on a processor that they need.
// A pause is a small part of the wait so far, so it delays no result by much.
api::Progress work_on(api::Pending* pending) {
    constexpr Clock::duration shortest_sleep = 50us, longest_sleep = 1ms;
    constexpr int pauses_in_wait = 16;
    Clock::time_point last_task = Clock::now();
    while (true) {
        const api::Progress progress = api::pending_execute_task(pending);
        if (progress == api::Progress::ready || progress == api::Progress::failed)
            return progress;
        if (progress == api::Progress::unfinished)
            last_task = Clock::now();
        else if (const auto pause = (Clock::now() - last_task) / pauses_in_wait; pause >= shortest_sleep)
            std::this_thread::sleep_for(std::min(pause, longest_sleep));
        else
            std::this_thread::yield();
    }
}

} // namespace

std::string in_quotes(std::string_view text, char quote) {
    std::string quoted(1, quote);
    for (const char character : text)
        quoted.append(character == quote ? 2 : 1, character);
    return quoted + quote;
}

api::OwnedChunk Result::next_chunk() {
    api::OwnedChunk chunk(api::fetch_chunk(result_));
    if (chunk == nullptr)
        throw_any_error();
    return chunk;
}

void Result::throw_any_error() {
    if (const char* message = api::result_error(&result_))
        throw failure_from(message);
}

Connection::Connection(api::Database* database) {
    api::Connection* connection = nullptr;
    if (api::connect(database, &connection) != 0)
        throw std::runtime_error("could not connect to DuckDB");
    connection_.reset(connection);
}

Result Connection::run(const std::string& sql) {
    Result result;
    api::query(get(), sql.c_str(), result.get());
    result.throw_any_error();
    return result;
}

std::vector<std::vector<std::string>> Connection::ask(const std::string& sql) {
    Result result = run(sql);
    std::vector<std::vector<std::string>> rows;
    while (const api::OwnedChunk chunk = result.next_chunk()) {
        const size_t first_row = rows.size();
        const api::Index row_count = api::data_chunk_get_size(chunk.get());
        rows.resize(first_row + row_count);
        for (api::Index column = 0; column < api::data_chunk_get_column_count(chunk.get()); ++column) {
            api::Vector* vector = api::data_chunk_get_vector(chunk.get(), column);
            const api::Nulls nulls(vector);
            const auto* strings = api::values_of<api::String>(vector);
            for (api::Index row = 0; row < row_count; ++row)
                rows[first_row + row].emplace_back(nulls[row] ? "" : strings[row].view());
        }
    }
    return rows;
}

Plan Connection::prepare(const std::string& sql) {
    api::Prepared* handle = nullptr;
    const api::Flag has_failed = api::prepare(get(), sql.c_str(), &handle);
    Plan plan(handle);
    if (has_failed != 0)
        throw failure_from(api::prepare_error(handle));
    if (api::nparams(handle) > 0)
        api::bind_boolean(handle, 1, false);
    return plan;
}

void Connection::run_without_interrupts(const Plan& command) {
    const auto ignore_interrupts = [this](bool ignores) {
        const std::lock_guard lock(interrupt_mutex);
        ignores_interrupts_ = ignores;
    };
    ignore_interrupts(true);
    try {
        command.run();
    } catch (...) {
        ignore_interrupts(false);
        throw;
    }
    ignore_interrupts(false);
}

void Connection::interrupt() {
    const std::lock_guard lock(interrupt_mutex);
    if (ignores_interrupts_)
        return;
    was_interrupted_ = true;
    api::interrupt(get());
}

bool Connection::was_interrupted() {
    const std::lock_guard lock(interrupt_mutex);
    return std::exchange(was_interrupted_, false);
}

void Connection::swap(Connection& other) noexcept {
    const std::lock_guard lock(interrupt_mutex);
    connection_.swap(other.connection_);
}

void Plan::run() const {
    Result result;
    api::execute_prepared(handle_.get(), result.get());
    result.throw_any_error();
}

Result Plan::stream() const {
    api::Pending* handle = nullptr;
    const api::Flag has_failed = api::pending_prepared_streaming(handle_.get(), &handle);
    const api::Owned<api::Pending, api::destroy_pending> pending(handle);
    if (has_failed != 0 || work_on(handle) == api::Progress::failed)
        throw failure_from(api::pending_error(handle));
    Result result;
    api::execute_pending(handle, result.get());
    result.throw_any_error();
    return result;
}

} // namespace braid::duckdb::engine

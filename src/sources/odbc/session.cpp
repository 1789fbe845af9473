#include "sources/odbc/session.h"

#include <sys/eventfd.h>

#include "sources/odbc/channel.h"
#include "sources/odbc/work.h"

extern "C" {
#include <access/xact.h>
#include <mb/pg_wchar.h>
#include <port/pg_bswap.h>
#include <utils/guc.h>
}

namespace braid::odbc {
namespace {

// A driver's words may be in any encoding, and cut anywhere.
void make_printable(pg::Error& error) {
    for (std::string* part : {&error.message, &error.detail, &error.context}) {
        const int length = static_cast<int>(part->size());
        if (GetDatabaseEncoding() == PG_UTF8 && pg_encoding_verifymbstr(PG_UTF8, part->c_str(), length) == length)
            continue;
        for (char& byte : *part)
            byte = IS_HIGHBIT_SET(byte) ? '?' : byte;
    }
}

std::string in_hub_encoding(std::string_view row, const Script& script) {
    std::string converted;
    for (const Column& column : script.columns) {
        uint32 word = 0;
        row.copy(reinterpret_cast<char*>(&word), sizeof word);
        const auto length = static_cast<int32>(pg_ntoh32(word));
        const std::string_view field = row.substr(sizeof word, std::max(length, 0));
        row.remove_prefix(sizeof word + field.size());
        const bool is_text = length > 0 && (column.form == Form::string || column.form == Form::text);
        char* changed = is_text ? pg::call([&] { return pg_any_to_server(field.data(), length, PG_UTF8); }) : nullptr;
        const bool is_changed = changed != nullptr && changed != field.data();
        if (length < 0)
            remote::append_null(converted);
        else
            remote::append_field(converted, is_changed ? changed : field);
        if (is_changed)
            pfree(changed);
    }
    return converted;
}

std::vector<TextRow> in_hub_encoding(std::vector<TextRow> rows) {
    for (TextRow& row : rows)
        for (std::string& field : row)
            field = pg::call([&] { return pg_any_to_server(field.c_str(), static_cast<int>(field.size()), PG_UTF8); });
    return rows;
}

size_t most_spilled_bytes() {
    constexpr size_t most = size_t{1} << 30, kilobyte = 1024;
    return temp_file_limit < 0 ? most : std::min(most, temp_file_limit * kilobyte);
}

class Session : public remote::Session {
public:
    Session(const remote::Login& login, std::function<void(const dialects::Dialect&)> on_connected)
        : on_connected_(std::move(on_connected)), server_name_(login.server_name) {
        open_channel(channel_, address_of(login));
    }

    ~Session() override {
        try {
            stop();
        } catch (...) { // NOLINT(bugprone-empty-catch): with no thread to stop it, the statement runs to its end
        }
        close_channel(*channel_);
    }

    bool advance() override {
        eventfd_t count = 0;
        eventfd_read(channel_->signal, &count);
        has_more_ = false;
        if (dialect_ == nullptr)
            return finish_connecting();
        while (task_ != nullptr && !has_more_) {
            std::unique_lock lock(channel_->mutex);
            raise_failure();
            if (!channel_->snapshot.empty())
                request_->snapshot = std::exchange(channel_->snapshot, "");
            if (channel_->rider_answer)
                request_->rider_answer = in_hub_encoding(*std::exchange(channel_->rider_answer, {}));
            if (const std::optional<TextRow> probed = std::exchange(channel_->probed, {})) {
                lock.unlock();
                judge(*probed);
                continue;
            }
            if (channel_->blocks.empty() && !channel_->tasks.empty())
                return false;
            if (channel_->blocks.empty()) {
                finish_request();
                break;
            }
            RowBlock block = std::move(channel_->blocks.front());
            channel_->blocks.pop_front();
            if (channel_->blocks.size() == Channel::most_blocks / 2)
                channel_->changed.notify_all();
            lock.unlock();
            add_rows(block.take());
            has_more_ = !request_->wants_rows();
        }
        return task_ == nullptr;
    }

    remote::Interest interest() const override {
        return {channel_->signal, true, false,
                has_more_ ? remote::Clock::time_point::min() : remote::Clock::time_point::max()};
    }

    void start(remote::Request& request) override {
        auto task = std::make_shared<Task>();
        task->steps = request.steps;
        for (remote::Step& step : task->steps)
            for (std::string& table : step.tables)
                table = in_utf8(table.c_str());
        task->scope = request.scope;
        task->rider_sql = in_utf8(request.rider_sql.c_str());
        task->rider_width = request.rider_width;
        task->must_not_wait_for_locks = request.must_not_wait_for_locks;
        task->most_spilled_bytes = is_mysql_family(*dialect_) ? most_spilled_bytes() : 0;
        task->is_read_only = XactReadOnly && (request.work == nullptr || request.scope != remote::Request::exposed);
        if (request.work != nullptr)
            task->script = static_cast<const Work&>(*request.work).script;
        if (task->script != nullptr && task->script->dialect != dialect_ && !task->script->statements[0].empty()) {
            task->script = nullptr;
            request.fail({ERRCODE_FDW_ERROR, "server \"" + server_name_ + "\" has another dialect than was planned for",
                          std::string("Its dialect is ") + dialect_->name + ".",
                          "Run the statement again, or set the server's option \"dialect\"."});
        }
        request_ = &request;
        task_ = request.is_awaited ? task : nullptr;
        channel_->tell_thread([&] {
            raise_failure();
            channel_->tasks.push_back(task);
        });
    }

    void cancel() override { stop(); }

    remote::Abilities abilities() const override {
        return {.savepoints = dialect_->savepoint != nullptr,
                .shared_snapshots = dialect_->is_postgres || dialect_->commit_mark != nullptr,
                .is_direct = dialect_->impatient != nullptr};
    }

    int64 remote_id() const override { return remote_id_; }

private:
    void stop() {
        if (task_ != nullptr)
            stop_task(channel_, task_);
    }

    void judge(const TextRow& probed) {
        try {
            std::string adapted = in_utf8(static_cast<const Work&>(*request_->work).check->adapted(probed).c_str());
            channel_->tell_thread([&] { channel_->adapted = std::move(adapted); });
        } catch (const pg::Error&) {
            request_->fail(pg::current_error());
            stop();
        }
    }

    void raise_failure() const {
        try {
            if (channel_->failure)
                std::rethrow_exception(channel_->failure);
        } catch (pg::Error& error) {
            make_printable(error);
            throw;
        }
    }

    bool finish_connecting() {
        std::unique_lock lock(channel_->mutex);
        raise_failure();
        if (channel_->link == nullptr)
            return false;
        dialect_ = &channel_->link->dialect();
        remote_id_ = channel_->link->remote_id();
        const bool has_ignored_keywords = channel_->link->has_ignored_keywords();
        lock.unlock();
        if (has_ignored_keywords)
            warn_of_ignored_keywords(server_name_, "some of its keywords");
        on_connected_(*dialect_);
        return true;
    }

    void add_rows(std::string_view block) {
        const bool is_converted = GetDatabaseEncoding() != PG_UTF8 && GetDatabaseEncoding() != PG_SQL_ASCII;
        try {
            for (uint32 length = 0; !block.empty(); block.remove_prefix(sizeof length + length)) {
                block.copy(reinterpret_cast<char*>(&length), sizeof length);
                const std::string_view row = block.substr(sizeof length, length);
                if (is_converted)
                    request_->add_row(in_hub_encoding(row, *task_->script));
                else
                    request_->add_row(row);
            }
        } catch (const pg::Error&) {
            request_->fail(pg::current_error());
            stop();
        }
    }

    void finish_request() {
        const std::shared_ptr<Task> task = std::exchange(task_, nullptr);
        request_->row_counts = std::move(task->row_counts);
        request_->traffic.bytes_sent += task->traffic.bytes_sent;
        request_->traffic.round_trips += task->traffic.round_trips;
        if (task->error) {
            make_printable(*task->error);
            request_->fail(*task->error);
        }
    }

    const std::shared_ptr<Channel> channel_ = std::make_shared<Channel>();
    std::function<void(const dialects::Dialect&)> on_connected_;
    std::string server_name_;
    const dialects::Dialect* dialect_ = nullptr; // null until connected
    int64 remote_id_ = 0;
    remote::Request* request_ = nullptr;
    std::shared_ptr<Task> task_; // null unless a request waits for it
    bool has_more_ = false;      // blocks may be waiting, of which the signal has already told
};

} // namespace

std::unique_ptr<remote::Session> open_session(const remote::Login& login,
                                              std::function<void(const dialects::Dialect&)> on_connected) {
    return std::make_unique<Session>(login, std::move(on_connected));
}

} // namespace braid::odbc

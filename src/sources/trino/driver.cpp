#include "sources/trino/driver.h"

#include "dialects/trino.h"
#include "sources/trino/channel.h"
#include "sources/trino/threads.h"
#include "sources/trino/work.h"

extern "C" {
#include <mb/pg_wchar.h>
#include <port/pg_bswap.h>
}

namespace braid::trino {
namespace {

using namespace std::chrono_literals;
using remote::Step;
using Task = decltype(Work::run);

std::string from_utf8(std::string_view text) {
    const std::string terminated(text);
    return pg::call([&] { return pg_any_to_server(terminated.c_str(), static_cast<int>(text.size()), PG_UTF8); });
}

std::string in_hub_encoding(std::string_view row, const std::vector<bool>& is_text) {
    std::string converted;
    for (const bool has_text : is_text) {
        uint32 length = 0;
        row.remove_prefix(row.copy(reinterpret_cast<char*>(&length), sizeof length));
        if ((length = pg_ntoh32(length)) == PG_UINT32_MAX) {
            remote::append_null(converted);
            continue;
        }
        remote::append_field(converted, has_text ? from_utf8(row.substr(0, length)) : row.substr(0, length));
        row.remove_prefix(length);
    }
    return converted;
}

// A message must be valid in the hub's encoding, which may lack some of Trino's characters.
pg::Error readable(pg::Error error) {
    for (std::string* text : {&error.message, &error.detail, &error.context})
        for (char& byte : *text)
            byte = IS_HIGHBIT_SET(byte) && GetDatabaseEncoding() != PG_UTF8 ? '?' : byte;
    return error;
}

class Session : public remote::Session {
public:
    explicit Session(const remote::Login& login) : source_(std::make_shared<Source>(Target(login))) {
        launch([](Source& source, const PageSink&) { return source.client.greet(), std::vector<int64>(); });
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() override { Session::cancel(); }

    bool advance() override {
        if (channel_ == nullptr)
            return true;
        bell_->silence();
        while (request_ != nullptr && request_->wants_rows())
            if (!pass_on_row())
                break;
        std::optional<Ending> ending = has_row() ? std::nullopt : channel_->take_ending();
        if (ending)
            finish(*ending);
        return ending.has_value();
    }

    remote::Interest interest() const override {
        const bool is_due = channel_ == nullptr || has_row() || channel_->has_news();
        return {bell_->descriptor(), true, false,
                is_due ? remote::Clock::time_point::min() : remote::Interest().deadline};
    }

    // There is no remote transaction. Its part is played by the rows that are held back.
    void start(remote::Request& request) override {
        bool commits = false;
        for (const Step& step : request.steps) {
            commits = commits || step.kind == Step::commit;
            if (step.kind == Step::rollback)
                source_->held.clear();
        }
        auto* work = static_cast<Work*>(request.work.get());
        commits = commits && !source_->held.empty();
        if (work == nullptr && !commits)
            return;
        request_ = &request;
        writes_ = commits || work->writes;
        launch([commits, task = work != nullptr ? work->run : nullptr](Source& source, const PageSink& sink) {
            if (commits)
                source.held.insert_all(source.client);
            return task ? task(source, sink) : std::vector<int64>();
        });
    }

    void cancel() override {
        page_ = {};
        if (channel_ != nullptr)
            channel_->stop();
    }

    remote::Abilities abilities() const override { return {.is_direct = true}; }

private:
    void launch(Task task) {
        auto channel = std::make_shared<Channel>(bell_);
        run_in_background([channel, source = source_, task = std::move(task)]() mutable {
            Ending ending;
            try {
                source->client.must_stop = [&] { return channel->is_stopped(); };
                ending.row_counts = task(*source, [&](Page& page) { return channel->offer(page); });
            } catch (...) {
                ending.failure = std::current_exception();
            }
            task = nullptr; // its scratch tables are let go before the backend hears of the end
            ending.traffic = std::exchange(source->client.traffic, {});
            channel->finish(std::move(ending));
        });
        channel_ = channel;
    }

    bool has_row() const { return next_row_ < page_.row_ends.size(); }

    bool pass_on_row() {
        if (!has_row()) {
            page_ = channel_->take_page().value_or(Page());
            next_row_ = 0;
        }
        if (!has_row())
            return false;
        const size_t start = next_row_ == 0 ? 0 : page_.row_ends[next_row_ - 1];
        const std::string_view row(page_.rows.data() + start, page_.row_ends[next_row_++] - start);
        if (needs_conversion_)
            request_->add_row(in_hub_encoding(row, request_->work->is_text));
        else
            request_->add_row(row);
        return true;
    }

    // A failure to reach the coordinator is thrown, so that the request may be tried again or elsewhere.
    void finish(const Ending& ending) {
        channel_ = nullptr;
        remote::Request* request = std::exchange(request_, nullptr);
        if (request == nullptr && ending.failure)
            std::rethrow_exception(ending.failure);
        if (request == nullptr)
            return;
        request->row_counts = ending.row_counts;
        request->traffic.bytes_sent += ending.traffic.bytes_sent;
        request->traffic.round_trips += ending.traffic.round_trips;
        try {
            if (ending.failure)
                std::rethrow_exception(ending.failure);
        } catch (const Stopped&) {
            request->fail({ERRCODE_QUERY_CANCELED, "remote statement was cancelled"});
        } catch (const Lost& error) {
            if (!writes_)
                throw readable(error);
            request->fail({ERRCODE_TRANSACTION_RESOLUTION_UNKNOWN, error.message, error.detail,
                           "The write may have taken effect. Check the source's data before running it again."});
        } catch (const remote::Unreachable& error) {
            if (!writes_)
                throw;
            request->fail(readable(error));
        } catch (const pg::Error& error) {
            request->fail(readable(error));
        }
    }

    std::shared_ptr<Source> source_;
    std::shared_ptr<const Bell> bell_ = std::make_shared<Bell>();
    std::shared_ptr<Channel> channel_; // null while no thread runs
    remote::Request* request_ = nullptr;
    bool writes_ = false;
    bool needs_conversion_ = GetDatabaseEncoding() != PG_UTF8 && GetDatabaseEncoding() != PG_SQL_ASCII;
    Page page_;
    size_t next_row_ = 0;
};

class Driver : public remote::Driver {
public:
    std::unique_ptr<remote::Session> connect(const remote::Login& login) override {
        prepare_for_threads();
        return std::make_unique<Session>(login);
    }

    std::unique_ptr<remote::Work> prepare(const remote::Login&, const remote::Statement& statement,
                                          const Vec<Vec<remote::Parameter>>& parameter_sets, bool writes) override {
        return make_work(statement, parameter_sets, writes);
    }

    bool has_snapshots() const override { return false; }

    std::unique_ptr<remote::Loader> begin_load(const remote::Login& login, const remote::LoadTarget& target) override {
        return make_loader(login, target);
    }

    const dialects::Dialect* dialect(const remote::Login&, bool) override { return &dialects::trino; }

    bool is_dropping_tables() const override { return ScratchTable::are_being_dropped(); }
};

} // namespace

remote::Driver& driver() {
    static Driver instance;
    return instance;
}

} // namespace braid::trino

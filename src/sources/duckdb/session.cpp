#include "sources/duckdb/session.h"

#include <sys/socket.h>

#include "remote/threads/channel.h"
#include "sources/duckdb/launch.h"
#include "sources/duckdb/settings.h"

namespace braid::duckdb {
namespace {

using namespace std::chrono_literals;
using protocol::Header;
using protocol::Kind;
using remote::Clock;

// An engine that is just ending still holds the lock, so a new one may have to be started more than once.
constexpr Clock::duration connect_interval = 2ms, start_interval = 200ms;

constexpr int most_lost_engines = 5;

pg::Error error_from(const protocol::Failure& failure) {
    const std::string code = failure.sqlstate + "00000";
    const int sqlstate = MAKE_SQLSTATE(code[0], code[1], code[2], code[3], code[4]);
    return remote::readable({sqlstate, failure.message, failure.detail, failure.hint});
}

std::optional<protocol::Step> transaction_step(remote::Step::Kind kind) {
    switch (kind) {
    case remote::Step::begin:
        return protocol::Step::begin;
    case remote::Step::commit:
        return protocol::Step::commit;
    case remote::Step::rollback:
        return protocol::Step::rollback;
    default:
        return std::nullopt;
    }
}

std::optional<protocol::Step> savepoint_step(remote::Step::Kind kind) {
    switch (kind) {
    case remote::Step::savepoint:
        return protocol::Step::savepoint;
    case remote::Step::release:
        return protocol::Step::release;
    case remote::Step::rollback_to:
        return protocol::Step::rollback_to;
    default:
        return std::nullopt;
    }
}

class Session : public remote::Session {
public:
    Session(std::string server_name, bool is_for_lake)
        : server_name_(std::move(server_name)), is_for_lake_(is_for_lake) {}

    bool advance() override {
        if (engine_pid_ == 0)
            return await_greeting();
        if (request_ != nullptr && request_->is_abandoned && !std::exchange(is_stopping_, true))
            tell(Kind::stop);
        flush();
        while (is_awaiting_answer_) {
            if (!request_->wants_rows())
                return false;
            if (!receive_message())
                return false;
            handle_message();
        }
        return true;
    }

    remote::Interest interest() const override {
        if (!socket_.is_open())
            return {.deadline = Clock::now() + connect_interval};
        if (!is_awaiting_answer_)
            return {.deadline = Clock::time_point::min()};
        return {.socket = socket_.number(), .read = true, .write = sent_ < outgoing_.size()};
    }

    void start(remote::Request& request) override {
        protocol::Request message{configured_limits(), steps_of(request), is_for_lake_};
        auto* work = static_cast<Work*>(request.work.get());
        if (work == nullptr && message.steps.empty())
            return;
        // The work is kept whole, as it is sent again if the engine turns out to have ended.
        if (work != nullptr)
            message.statements = std::move(work->statements);
        queue(protocol::message(Kind::request, message));
        if (work != nullptr)
            work->statements = std::move(message.statements);
        request.traffic.bytes_sent += std::ssize(outgoing_);
        request.traffic.round_trips += 1;
        request.must_run_on = is_in_transaction_ && request.scope == remote::Request::shielded;
        request_ = &request;
        is_awaiting_answer_ = true;
        is_stopping_ = false;
    }

    void cancel() override {
        if (request_ == nullptr)
            return;
        is_stopping_ = true;
        tell(Kind::cancel);
        flush();
    }

    // There is no login whose identity a role could borrow.
    remote::Abilities abilities() const override {
        return {.savepoints = is_for_lake_, .is_direct = true, .used_password = true};
    }
    int64 remote_id() const override { return engine_pid_; }

private:
    bool connect() {
        socket_ = connect_to_engine();
        if (socket_.is_open())
            return true;
        if (Clock::now() >= next_start_) {
            start_engine();
            next_start_ = Clock::now() + start_interval;
        }
        return false;
    }

    // An engine that is just ending may still let a backend in. The next one then gets its chance.
    bool await_greeting() {
        if (!socket_.is_open() && !connect())
            return false;
        try {
            if (!receive_message())
                return false;
        } catch (const pg::Error&) {
            if (++lost_engines_ > most_lost_engines)
                throw;
            socket_ = Descriptor();
            received_ = 0;
            return false;
        }
        handle_greeting();
        return true;
    }

    std::vector<protocol::Step> steps_of(const remote::Request& request) {
        std::vector<protocol::Step> steps;
        for (const remote::Step& step : request.steps) {
            if (const auto whole = transaction_step(step.kind)) {
                steps.push_back(*whole);
                is_in_transaction_ = whole == protocol::Step::begin;
            } else if (const auto partial = savepoint_step(step.kind); partial && is_for_lake_) {
                steps.push_back(*partial);
            }
        }
        return steps;
    }

    void queue(std::string message) {
        if (outgoing_.empty())
            outgoing_ = std::move(message);
        else
            outgoing_ += message;
    }

    void tell(Kind kind) {
        const Header header{kind, 0, 0};
        queue({reinterpret_cast<const char*>(&header), sizeof header});
    }

    void flush() {
        while (sent_ < outgoing_.size()) {
            const ssize_t count = send(socket_.number(), &outgoing_[sent_], outgoing_.size() - sent_, MSG_NOSIGNAL);
            if (!has_moved(count))
                return;
            sent_ += count;
        }
        outgoing_.clear();
        sent_ = 0;
    }

    // False if the socket would block.
    bool has_moved(ssize_t count) const {
        if (count > 0)
            return true;
        if (count < 0 && (errno == EAGAIN || errno == EINTR))
            return false;
        pg::Error error = remote::link_error(server_name_, "The engine's process has ended.");
        error.hint = "The hub's log may say why. The next statement starts the engine again.";
        throw pg::Error(std::move(error));
    }

    // Fills `size` bytes, which stand at `offset` in the message.
    bool receive_part(char* part, size_t offset, size_t size) {
        while (received_ < offset + size) {
            const size_t done = received_ - offset;
            const ssize_t count = recv(socket_.number(), part + done, size - done, 0);
            if (!has_moved(count))
                return false;
            received_ += count;
        }
        return true;
    }

    bool receive_message() {
        if (!receive_part(reinterpret_cast<char*>(&header_), 0, sizeof header_))
            return false;
        body_.bytes.resize(header_.length);
        if (!receive_part(body_.bytes.data(), sizeof header_, header_.length))
            return false;
        received_ = 0;
        return true;
    }

    void handle_message() {
        const auto* work = static_cast<const Work*>(request_->work.get());
        if (header_.kind == Kind::rows) {
            body_.rows = header_.row_count;
            body_.data_bytes = std::ssize(body_.bytes);
            return remote::add_utf8_batch(*request_, body_, work->is_text);
        }
        remote::Request* request = std::exchange(request_, nullptr);
        is_awaiting_answer_ = false;
        if (header_.kind == Kind::done) {
            const auto counts = protocol::decoded<protocol::Done>(body_.bytes).row_counts;
            request->row_counts.assign(counts.begin(), counts.end());
            return;
        }
        pg::Error error = error_from(protocol::decoded<protocol::Failure>(body_.bytes));
        if (work != nullptr)
            error.context = work->context;
        request->fail(std::move(error));
    }

    void handle_greeting() {
        if (header_.kind == Kind::failure)
            throw error_from(protocol::decoded<protocol::Failure>(body_.bytes));
        const auto ready = protocol::decoded<protocol::Ready>(body_.bytes);
        if (ready.version != protocol::version)
            throw remote::connect_error(server_name_, "The engine belongs to another version of Braid.",
                                        "Restart the hub.");
        engine_pid_ = ready.pid;
        is_awaiting_answer_ = false;
    }

    std::string server_name_;
    bool is_for_lake_;
    Descriptor socket_;
    Clock::time_point next_start_;
    int lost_engines_ = 0;
    int64 engine_pid_ = 0; // until the greeting

    remote::Request* request_ = nullptr;
    bool is_awaiting_answer_ = true; // at first, the greeting
    bool is_stopping_ = false;
    bool is_in_transaction_ = false;

    std::string outgoing_;
    size_t sent_ = 0;
    Header header_{};
    remote::Batch body_;
    size_t received_ = 0;
};

} // namespace

std::unique_ptr<remote::Session> new_session(const remote::Login& login, bool is_for_lake) {
    return std::make_unique<Session>(login.server_name, is_for_lake);
}

} // namespace braid::duckdb

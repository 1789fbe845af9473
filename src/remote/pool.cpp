// A hub transaction at REPEATABLE READ or above has one remote transaction for each user mapping.
//
// At READ COMMITTED, each hub statement reads in a REPEATABLE READ transaction of its own, so that its fragments
// agree and the next statement sees newer rows. A statement that starts while another still runs (under a cursor, or
// in a volatile function) takes another connection. Once there is a write, every later statement joins its transaction.

#include "remote/pool.h"

#include <algorithm>

#include "pg/settings.h"
#include "remote/commit.h"
#include "remote/login.h"
#include "remote/overlap.h"

extern "C" {
#include <access/xact.h>
}

namespace braid::remote {
namespace {

template <typename Test> Connection* find(const Login& login, Test test) {
    for (Connection& connection : connections())
        if (connection.login().mapping == login.mapping && test(connection))
            return &connection;
    return nullptr;
}

bool is_free(const Connection& connection) {
    return !connection.transaction.is_open && !connection.is_busy();
}

// Nothing that the hub still relies on would go with it.
bool has_served(const Connection& connection) {
    const RemoteTransaction& transaction = connection.transaction;
    if (!transaction.is_open || transaction.stake != Stake::none || connection.is_busy())
        return false;
    if (transaction.loss && !transaction.has_answered)
        return true;
    return !IsolationUsesXactSnapshot() && !transaction.statement.is_running();
}

void tidy_up() {
    for (Connection& connection : connections())
        if (has_served(connection))
            end_quietly(connection, Step::commit);
    connections().remove_if(
        [](const Connection& connection) { return is_free(connection) && is_outdated(connection.login()); });
}

// Waiting for a second connection while holding the first could wait for ever, where their number is limited.
bool may_add_connection(const Login& login) {
    const auto count = std::ranges::count(connections(), login.mapping,
                                          [](const Connection& connection) { return connection.login().mapping; });
    return count == 0 || (count < settings::connections_per_server && login.connection_limit == 0 &&
                          find(login, [](const Connection& other) { return other.abilities().is_direct; }));
}

Connection& add_connection(const std::shared_ptr<const Login>& login) {
    return connections().emplace_back(login, *pg::call([&] { return &state_of(login->server); }));
}

Connection& free_or_new(const std::shared_ptr<const Login>& login) {
    Connection* free = find(*login, is_free);
    return free != nullptr ? *free : add_connection(login);
}

Connection* with_stake(const Login& login) {
    return find(login, [](const Connection& connection) { return connection.transaction.stake != Stake::none; });
}

bool has_current_snapshot(const Connection& connection) {
    return connection.transaction.is_open &&
           (IsolationUsesXactSnapshot() || connection.transaction.statement.is_current());
}

Connection* leader(const Login& login) {
    return find(login, [](const Connection& connection) {
        return has_current_snapshot(connection) && !connection.transaction.importer;
    });
}

// With no connection to spare, a statement queues behind an earlier one and shares its snapshot.
Connection& spare_or_shared(const std::shared_ptr<const Login>& login) {
    if (Connection* spare = spare_connection(login))
        return *spare;
    Connection* newest = nullptr;
    for (Connection& other : connections())
        if (other.login().mapping == login->mapping && !other.transaction.importer &&
            (!newest || other.last_used > newest->last_used))
            newest = &other;
    return newest != nullptr ? *newest : add_connection(login);
}

Isolation snapshot_isolation() {
    return IsolationIsSerializable() ? Isolation::serializable : Isolation::repeatable_read;
}

void submit(Connection& connection, const std::shared_ptr<Job>& job) {
    if (connection.transaction.loss) {
        job->fail(*connection.transaction.loss);
        job->found_no_server = !connection.transaction.has_answered;
    } else {
        connection.submit(job);
    }
}

Connection* holder_of_locks(const Connection& beside) {
    return find(beside.login(), [&](const Connection& other) {
        const RemoteTransaction& transaction = other.transaction;
        return &other != &beside && !transaction.importer && !transaction.loss &&
               (transaction.is_open || other.is_busy());
    });
}

// The holder's own locks let it pass whoever waits for them. If it has gone, the read just waits its turn.
void try_with_holder(Connection& from, const std::shared_ptr<Job>& job) {
    Connection* holder = holder_of_locks(from);
    Connection& next = holder != nullptr ? *holder : from;
    job->error.reset();
    job->steps.clear();
    job->must_not_wait_for_locks = false;
    job->has_moved = true;
    job->scope = next.transaction.is_open ? Request::shielded : Request::alone;
    next.enqueue(job);
}

} // namespace

// Never destroyed: at exit, shared memory is gone before static destructors run.
std::list<Connection>& connections() {
    static auto* all = new std::list<Connection>;
    return *all;
}

bool is_unused(const Login& login) {
    tidy_up();
    return find(login, std::not_fn(is_free)) == nullptr;
}

Connection* spare_connection(const std::shared_ptr<const Login>& login) {
    return find(*login, is_free) != nullptr || may_add_connection(*login) ? &free_or_new(login) : nullptr;
}

void submit_beside_others(Connection& connection, const std::shared_ptr<Job>& job) {
    if (connection.transaction.stake == Stake::none && holder_of_locks(connection) != nullptr) {
        job->must_not_wait_for_locks = true;
        job->try_elsewhere = try_with_holder;
    }
    submit(connection, job);
}

void submit_outside_transaction(const std::shared_ptr<const Login>& login, const std::shared_ptr<Job>& job) {
    tidy_up();
    job->scope = Request::alone;
    free_or_new(login).submit(job);
}

void submit_read(const std::shared_ptr<const Login>& login, const std::shared_ptr<Job>& job,
                 const Statement& statement) {
    job->scope = Request::shielded;
    if (statement.locks_rows)
        return submit_write(login, job, Stake::locks);
    tidy_up();
    // A query does not see writes made after it began. Braid's own statements do, and everything sees a scratch table.
    Connection* connection = with_stake(*login);
    if (connection == nullptr || (!statement.tables.empty() && connection->transaction.stake != Stake::housekeeping))
        if (Connection* own = leader(*login))
            connection = own;
    if (connection == nullptr)
        connection = &spare_or_shared(login);

    RemoteTransaction& transaction = connection->transaction;
    if (transaction.is_open)
        return submit(*connection, job);
    if (statement.is_alone && !IsolationUsesXactSnapshot()) {
        job->scope = Request::alone;
    } else {
        transaction.begin(snapshot_isolation());
        transaction.statement.pin_current();
        export_snapshot_if_useful(*connection, job, statement);
    }
    submit_beside_others(*connection, job);
}

void submit_write(const std::shared_ptr<const Login>& login, const std::shared_ptr<Job>& job, Stake stake) {
    tidy_up();
    Connection* connection = with_stake(*login);
    if (connection == nullptr)
        connection = leader(*login);
    if (connection == nullptr)
        connection = &spare_or_shared(login);
    if (connection->transaction.exporter && known_dialect(*login, true)->is_postgres)
        connection = &free_or_new(login);
    if (stake == Stake::user_data)
        require_atomic_commit(connection);
    if (!connection->transaction.is_open)
        connection->transaction.begin(IsolationUsesXactSnapshot() ? snapshot_isolation() : Isolation::read_committed);
    connection->transaction.raise_stake(stake);
    submit(*connection, job);
}

void end_quietly(Connection& connection, Step::Kind how) {
    connection.transaction.pending_steps.clear();
    if (connection.transaction.is_open && connection.is_connected())
        connection.submit_steps({{how}}, false);
    connection.transaction.reset();
}

int close_unused_connections(Oid server) {
    tidy_up();
    return static_cast<int>(connections().remove_if([&](const Connection& connection) {
        return is_free(connection) && (!OidIsValid(server) || connection.login().server == server);
    }));
}

void trim_idle_connections() {
    // An idle session cannot be made to give a connection up, so half of a limited number are never left idle.
    for (auto next = connections().begin(); next != connections().end();) {
        const Login& login = next->login();
        const bool is_scarce = login.connection_limit > 0 && next->state().connections > login.connection_limit / 2;
        const bool stays = next->is_connected() && login.keep_connections && !is_scarce && !is_outdated(login);
        next = stays ? std::next(next) : connections().erase(next);
    }
    while (std::ssize(connections()) > settings::max_idle_connections)
        connections().erase(std::ranges::min_element(connections(), {}, &Connection::last_used));
}

} // namespace braid::remote

#include "remote/transactions/commit.h"

#include <algorithm>
#include <span>

#include "pg/compat_changes.h"
#include "pg/settings.h"
#include "remote/connections/pool.h"
#include "remote/connections/waiting.h"
#include "remote/transactions/in_doubt.h"
#include "remote/transactions/resolver.h"

extern "C" {
#include <catalog/catalog.h>
#include <catalog/namespace.h>
#include <catalog/pg_class_d.h>
#include <catalog/pg_largeobject_d.h>
#include <catalog/pg_largeobject_metadata_d.h>
}

namespace braid::remote {
namespace {

using namespace std::chrono_literals;

// After this the resolver takes over. A commit is given longer, as the client expects to find its rows next.
constexpr Clock::duration commit_patience = 10s, rollback_patience = 1s;

struct Participant {
    Connection* connection;
    std::string prepared_name; // empty for a plain commit
    std::shared_ptr<Job> job;
};

std::vector<Participant> participants;
TransactionId defining_transaction = InvalidTransactionId; // the last to change a lasting definition

std::vector<Connection*> connections_with(Stake stake) {
    std::vector<Connection*> found;
    for (Connection& connection : connections())
        if (connection.transaction.stake == stake)
            found.push_back(&connection);
    return found;
}

bool has_transaction_id() {
    return TransactionIdIsValid(GetTopTransactionIdIfAny());
}

bool is_lasting_table(Oid relid) {
    const Oid schema = get_rel_namespace(relid);
    return OidIsValid(schema) && !IsToastNamespace(schema) && !isTempNamespace(schema);
}

// Large objects are kept in catalogs too, but they are users' data.
bool holds_definitions(Oid relid) {
    return IsCatalogRelationOid(relid) && relid != LargeObjectRelationId && relid != LargeObjectMetadataRelationId;
}

// A transaction id alone proves too little: nextval, row locks and temporary tables take one too.
template <typename Test> bool has_changed(Test test) {
    return has_transaction_id() && (!pgstat_track_counts || pg::call([&] { return pg::has_changed_table(test); }));
}

bool has_written_to_hub() {
    return has_changed([](Oid relid) {
        return is_lasting_table(relid) && !holds_definitions(relid) &&
               get_rel_namespace(relid) != get_namespace_oid("braid", true);
    });
}

// That includes definitions and stored results, which are committed atomically where the source allows it.
// Making a temporary table changes the catalogs too.
bool has_anything_to_commit_on_hub() {
    const bool has_used_temporary_table = (MyXactFlags & XACT_FLAGS_ACCESSEDTEMPNAMESPACE) != 0;
    const bool catalogs_count = !has_used_temporary_table || defining_transaction == GetTopTransactionIdIfAny();
    return has_changed(
        [&](Oid relid) { return is_lasting_table(relid) && (catalogs_count || !holds_definitions(relid)); });
}

bool can_prepare(const Connection* connection) {
    return connection->abilities().two_phase.value_or(false);
}

// Waits for the source if it has not yet said whether it can.
void require_two_phase(Connection& connection) {
    const Login& login = connection.login();
    const TwoPhaseCommit* two_phase = login.kind->driver().two_phase_commit();
    if (two_phase != nullptr && !connection.abilities().two_phase) {
        const auto job = connection.submit_steps({}, true);
        wait_for(*job);
        if (job->error)
            throw pg::Error(*job->error);
    }
    if (!can_prepare(&connection))
        throw pg::Error(
            ERRCODE_FEATURE_NOT_SUPPORTED, "cannot write to several databases in one transaction",
            "Server \"" + login.server_name + "\" cannot take part in a two-phase commit.",
            std::string(two_phase != nullptr ? two_phase->how_to_enable : "Write to it in a transaction of its own") +
                ", or turn braid.atomic_commit off to let the databases commit one by one.");
}

Job& enlist(Connection& connection, const Step& step) {
    participants.push_back({&connection, step.name, connection.submit_steps({step}, true)});
    connection.transaction.reset();
    return *participants.back().job;
}

void commit_plainly(Connection& connection) {
    Job& job = enlist(connection, {Step::commit});
    wait_for(job);
    if (job.error && !connection.is_connected())
        throw pg::Error(ERRCODE_TRANSACTION_RESOLUTION_UNKNOWN,
                        "could not learn whether the transaction committed on server \"" +
                            connection.login().server_name + '"',
                        job.error->detail, "Check the source's data before running the transaction again.");
    if (job.error)
        throw pg::Error(*job.error);
}

void prepare(const std::vector<Connection*>& writers) {
    const std::string name = pg::call(begin_two_phase_commit);
    const auto first = std::ssize(participants);
    for (Connection* writer : writers)
        enlist(*writer, {Step::prepare, name + std::to_string(participants.size())});
    const std::span preparing(participants.begin() + first, participants.end());
    wait_until([&] {
        for (const Participant& one : preparing)
            if (one.job->error)
                throw pg::Error(*one.job->error);
        return std::ranges::all_of(preparing, [](const Participant& one) { return one.job->is_finished(); });
    });
}

void warn_of_plain_commit(const Participant& one) {
    Text server = one.connection->login().server_name.c_str();
    if (!one.job->error)
        ereport(WARNING, errmsg("transaction was committed on server \"%s\" before it failed on the hub", server));
    else if (one.job->is_abandoned && !one.connection->is_connected())
        ereport(WARNING, errmsg("transaction may have been committed on server \"%s\"", server));
}

void leave_to_resolver(const Participant& one, bool hub_committed) {
    request_resolver(one.connection->state());
    ereport(WARNING,
            errmsg("could not %s prepared transaction \"%s\" on server \"%s\"", hub_committed ? "commit" : "roll back",
                   one.prepared_name.c_str(), one.connection->login().server_name.c_str()),
            errdetail("Braid will do so when the server answers. Until then it is listed in braid.in_doubt."));
}

} // namespace

void note_lasting_definition() {
    defining_transaction = GetTopTransactionIdIfAny();
}

void require_atomic_commit(Connection* next) {
    if (!settings::atomic_commit)
        return;
    std::vector<Connection*> writers = connections_with(Stake::user_data);
    if (next != nullptr && next->transaction.stake != Stake::user_data)
        writers.push_back(next);
    if (std::ranges::all_of(writers, can_prepare) || (writers.size() == 1 && !has_written_to_hub()))
        return;
    for (Connection* writer : writers)
        require_two_phase(*writer);
}

void commit_or_prepare_writes() {
    for (const Connection& connection : connections())
        if (connection.transaction.stake != Stake::none && connection.transaction.loss)
            throw pg::Error(*connection.transaction.loss);
    require_atomic_commit();
    for (Connection* connection : connections_with(Stake::housekeeping))
        commit_plainly(*connection);
    const std::vector<Connection*> writers = connections_with(Stake::user_data);
    const bool spans_databases = writers.size() > 1 || (writers.size() == 1 && has_anything_to_commit_on_hub());
    if (settings::atomic_commit && spans_databases && std::ranges::all_of(writers, can_prepare))
        return prepare(writers);
    for (Connection* connection : writers)
        commit_plainly(*connection);
}

void finish_commit(bool hub_committed) noexcept {
    std::vector<Participant> prepared;
    for (const Participant& one : std::exchange(participants, {})) {
        if (one.prepared_name.empty()) {
            if (!hub_committed)
                warn_of_plain_commit(one);
        } else if (!one.job->error) {
            const Step step{hub_committed ? Step::commit_prepared : Step::rollback_prepared, one.prepared_name};
            prepared.push_back({one.connection, one.prepared_name, one.connection->submit_steps({step}, true)});
        } else if (!one.connection->is_connected()) {
            request_resolver(one.connection->state()); // the source may have prepared it all the same
        }
    }
    wait_briefly(hub_committed ? commit_patience : rollback_patience, [&] {
        return (hub_committed && (QueryCancelPending != 0 || ProcDiePending != 0)) ||
               std::ranges::all_of(prepared, [](const Participant& one) { return one.job->is_finished(); });
    });
    for (const Participant& one : prepared)
        if (!one.job->is_finished() || (one.job->error && one.job->error->sqlstate != ERRCODE_UNDEFINED_OBJECT))
            leave_to_resolver(one, hub_committed);
}

} // namespace braid::remote

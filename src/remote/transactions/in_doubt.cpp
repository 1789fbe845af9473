// A prepared transaction is named braid_<system identifier>_<database>_<transaction id>_<number>.

#include "remote/transactions/in_doubt.h"

#include "catalog/source_kind.h"
#include "catalog/system_scan.h"
#include "remote/connections/login.h"
#include "remote/connections/pool.h"
#include "remote/connections/waiting.h"
#include "remote/rows/stream.h"

extern "C" {
#include <access/transam.h>
#include <access/xact.h>
#include <access/xlog.h>
#include <catalog/namespace.h>
#include <catalog/pg_authid_d.h>
#include <catalog/pg_user_mapping.h>
#include <foreign/foreign.h>
#include <storage/procarray.h>
#include <utils/timestamp.h>
#include <utils/xid8.h>
}

namespace braid::remote {
namespace {

Text name_prefix() {
    return psprintf("braid_" UINT64_FORMAT "_%u_", GetSystemIdentifier(), MyDatabaseId);
}

// A sequence, as setting one is logged at once and survives an abort. InvalidOid without the extension.
Oid marker() {
    return get_relname_relid("last_two_phase_commit", get_namespace_oid("braid", true));
}

template <typename Body> void as_superuser(Body body) {
    Oid user = InvalidOid;
    int context = 0;
    GetUserIdAndSecContext(&user, &context);
    SetUserIdAndSecContext(BOOTSTRAP_SUPERUSERID, context | SECURITY_LOCAL_USERID_CHANGE);
    body();
    SetUserIdAndSecContext(user, context); // after an error, the abort does this
}

Datum call_nullable(PGFunction function, Datum argument, bool& is_null) {
    auto* call = static_cast<FunctionCallInfo>(palloc0(SizeForFunctionCallInfo(1)));
    call->nargs = 1;
    call->args[0].value = argument;
    const Datum result = function(call);
    is_null = call->isnull;
    return result;
}

// False while the hub's transaction runs, as its own session will finish the work.
bool decide(InDoubt& found) {
    const FullTransactionId id = FullTransactionIdFromU64(strtou64(found.name + strlen(name_prefix()), nullptr, 10));
    bool is_null = true;
    Datum status = 0;
    if (FullTransactionIdIsNormal(id) && FullTransactionIdPrecedes(id, ReadNextFullTransactionId()) &&
        !RecoveryInProgress()) {
        if (TransactionIdIsInProgress(XidFromFullTransactionId(id)))
            return false;
        status = call_nullable(pg_xact_status, FullTransactionIdGetDatum(id), is_null);
    }
    if (is_null)
        found.problem = "This hub has no record of the transaction's outcome.";
    else
        found.outcome = same_text(TextDatumGetCString(status), "committed") ? Outcome::commit : Outcome::rollback;
    return true;
}

// PUBLIC's mapping is held to the password rule of the server's owner.
struct Access {
    Endpoint endpoint;
    Oid judged_as;
};

Vec<Access> ways_into(Oid server) {
    Vec<Access> ways;
    catalog::scan_catalog(UserMappingRelationId, [&](HeapTuple tuple, Relation) {
        if (const auto& mapping = catalog::form_of<FormData_pg_user_mapping>(tuple); mapping.umserver == server)
            ways.push({{server, mapping.umuser},
                       OidIsValid(mapping.umuser) ? mapping.umuser : GetForeignServer(server)->owner});
    });
    return ways;
}

Text problem_of(const Job& job) {
    return !job.error
               ? nullptr
               : pg::call([&] { return psprintf("%s. %s", job.error->message.c_str(), job.error->detail.c_str()); });
}

// Returns the problem, or null.
Text finish(const Access& access, const InDoubt& found) {
    return pg::entry([&]() -> Text {
        const auto login = login_for(access.endpoint);
        const auto job = new_job(*login, access.judged_as);
        job->steps = {{found.outcome == Outcome::commit ? Step::commit_prepared : Step::rollback_prepared, found.name}};
        submit_outside_transaction(login, job);
        wait_for(*job);
        return job->error && job->error->sqlstate == ERRCODE_UNDEFINED_OBJECT ? nullptr : problem_of(*job);
    });
}

// False, with one entry that says why, if the source could not be asked.
bool list(const Access& access, Vec<InDoubt>& found) {
    const Statement statement{
        .sql = Sql::with_placeholders(driver_of(access.endpoint.server).two_phase_commit()->listing_sql),
        .parameters = {{TEXTOID, CStringGetTextDatum(name_prefix()), false}},
        .columns = {{TEXTOID, -1, nullptr}, {TIMESTAMPTZOID, -1, nullptr}}};
    const Vec<Vec<Parameter>> parameter_sets{statement.parameters};
    found = {};
    Text problem = nullptr;
    Stream* stream = pg::entry([&] {
        const auto login = login_for(access.endpoint);
        const auto job = new_job(*login, access.judged_as);
        job->work = login->kind->driver().prepare(*login, statement, parameter_sets, false);
        Stream* opened = new_stream(*login, job, statement.columns);
        if (!job->error)
            submit_outside_transaction(login, job);
        wait_until([&] { return job->is_finished() || !job->wants_rows(); });
        problem = problem_of(*job);
        return opened;
    });
    Datum values[2];
    bool nulls[2];
    while (problem == nullptr && next_row(stream, values, nulls)) {
        InDoubt one{access.endpoint.server, nulls[0] ? "" : TextDatumGetCString(values[0]),
                    nulls[1] ? 0 : DatumGetTimestampTz(values[1]), Outcome::unknown,
                    nulls[1] ? "The source is still preparing it." : nullptr};
        if (strncmp(one.name, name_prefix(), strlen(name_prefix())) == 0 && decide(one))
            found.push(one);
    }
    close(stream);
    if (problem != nullptr)
        found.push({access.endpoint.server, nullptr, 0, Outcome::unknown, problem});
    return problem == nullptr;
}

} // namespace

Text begin_two_phase_commit() {
    const uint64 id = U64FromFullTransactionId(GetTopFullTransactionId());
    // An id that no durable record bears is given out again after a crash, and could then commit in this one's name.
    const bool was_read_only = std::exchange(XactReadOnly, false);
    as_superuser([&] { DirectFunctionCall2(setval_oid, ObjectIdGetDatum(marker()), UInt64GetDatum(id)); });
    XactReadOnly = was_read_only;
    XLogFlush(XactLastRecEnd);
    ForceSyncCommit();
    return psprintf("%s" UINT64_FORMAT "_", name_prefix(), id);
}

bool has_used_two_phase_commit() {
    bool is_null = true;
    if (OidIsValid(marker()))
        as_superuser([&] { call_nullable(pg_sequence_last_value, ObjectIdGetDatum(marker()), is_null); });
    return !is_null;
}

Vec<Oid> two_phase_servers() {
    return catalog::all_servers().where([](Oid server) { return driver_of(server).two_phase_commit() != nullptr; });
}

Vec<InDoubt> list_in_doubt() {
    Vec<InDoubt> all;
    if (!has_used_two_phase_commit())
        return all;
    for (const Oid server : two_phase_servers()) {
        Vec<InDoubt> found;
        const bool has_answered = ways_into(server).any([&](const Access& access) { return list(access, found); });
        if (!has_answered && !state_of(server).has_doubts)
            continue;
        // Two servers may stand for one database.
        for (const InDoubt& one : found)
            if (one.name == nullptr || !all.any([&](const InDoubt& other) { return same_text(one.name, other.name); }))
                all.push(one);
    }
    return all;
}

// Only the remote role that prepared a transaction, or a superuser, may finish it, so each mapping is tried.
Vec<InDoubt> resolve_in_doubt(Oid server, int& finished) {
    Vec<InDoubt> left;
    bool has_listed = false;
    for (const Access& access : ways_into(server)) {
        Vec<InDoubt> found;
        if (!list(access, found)) {
            left = has_listed ? left : found;
            if (state_of(server).is_down())
                break;
            continue;
        }
        has_listed = true;
        for (InDoubt& one : found) {
            if (one.problem == nullptr)
                one.problem = finish(access, one);
            if (one.problem == nullptr) {
                ++finished;
                ereport(LOG, errmsg("%s prepared transaction \"%s\" on server \"%s\"",
                                    one.outcome == Outcome::commit ? "committed" : "rolled back", one.name,
                                    GetForeignServer(server)->servername));
            }
        }
        left = found.where([](const InDoubt& one) { return one.problem != nullptr; });
        if (left.empty())
            break;
    }
    return left;
}

} // namespace braid::remote

#include "writes/truncate.h"

#include "executor/writes.h"
#include "query/lone_table.h"
#include "query/workspace.h"
#include "writer/writes.h"

extern "C" {
#include <executor/executor.h>
#include <foreign/fdwapi.h>
#include <utils/rel.h>
}

namespace braid::writes {
namespace {

remote::Statement with_values(const RemoteSql& written) {
    remote::Statement statement = written.statement;
    EState* state = CreateExecutorState();
    for (Expr* value : written.parameters) {
        remote::Parameter parameter{travel_type(exprType(node_of(value)))};
        parameter.value =
            ExecEvalExpr(ExecPrepareExpr(value, state), GetPerTupleExprContext(state), &parameter.is_null);
        statement.parameters.push(parameter);
    }
    return statement;
}

void delete_own_rows(const Rel* scan) {
    const Site site = scan->table->copies[0].site;
    allow_contact(site);
    const Rel* rows = filter(edit(scan), scan->unapplied);
    const bool is_sendable = write_abilities(endpoint_of(site).server).runs_whole_writes && runs_at(rows, site);
    const RemoteSql written = is_sendable ? write_change({CMD_DELETE, rows, scan->columns[0]}, site) : RemoteSql{};
    if (!is_sendable || written.refusal != nullptr)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot truncate foreign table \"%s\"", get_rel_name(scan->table->relid)),
                errdetail("It holds only part of a remote table, and the source cannot tell which."),
                errhint("Use DELETE."));
    remote::execute(endpoint_of(site), with_values(written));
}

void require_truncatable(Oid relid) {
    if (!allows_writes(relid, "truncatable") || write_abilities(GetForeignServerIdByRelId(relid)).only_loads)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("foreign table \"%s\" does not allow truncates", get_rel_name(relid)));
}

} // namespace

void truncate_tables(List* relations, DropBehavior behavior, bool restarts_identity) {
    const Vec<Oid> tables = vec_of<RelationData>(relations).map([](Relation table) { return table->rd_id; });
    for (const Oid relid : tables)
        require_truncatable(relid);
    Vec<Oid> whole;
    with_workspace(new_workspace(nullptr), [&] {
        for (const Oid relid : tables) {
            executor::before_write(relid);
            const Rel* scan = lone_scan(relid, InvalidOid);
            if (scan->unapplied.empty())
                whole.push(relid);
            else
                delete_own_rows(scan);
        }
    });
    if (whole.empty())
        return;
    for (const remote::Statement& statement : write_truncation(whole, behavior == DROP_CASCADE, restarts_identity))
        remote::execute({GetForeignServerIdByRelId(whole[0]), GetUserId()}, statement);
}

} // namespace braid::writes

#include "commands/stored/source_storage.h"

#include "catalog/declaration_store.h"
#include "catalog/options.h"
#include "catalog/stored/activity.h"
#include "commands/stored/indexes.h"
#include "commands/stored/load.h"
#include "commands/stored/statements.h"
#include "pg/subtransaction.h"
#include "pg/types.h"
#include "query/expr.h"
#include "remote/traits.h"

extern "C" {
#include <access/stratnum.h>
#include <access/xlog.h>
#include <foreign/foreign.h>
#include <utils/timestamp.h>
}

namespace braid::stored {
namespace {

// Time for the statements that began before a load to finish with the table that it replaced.
constexpr int64 orphan_lifetime = 60 * USECS_PER_SEC;

// The type that holds the column's values without loss; null if there is none.
Text type_in(const dialects::Dialect& dialect, const catalog::Column& column) {
    int32 typmod = column.typmod;
    const Oid base = getBaseTypeAndTypmod(column.type, &typmod);
    if (dialect.is_postgres)
        return pg::is_portable_type(base) ? format_type_with_typemod(base, typmod) : "text";
    const dialects::Family family = dialects::family_of(base);
    const dialects::Type* type = dialect.type(family == dialects::Family::none ? dialects::Family::text : family);
    if (type == nullptr || family != dialects::Family::decimal)
        return type != nullptr ? type->name : nullptr;
    const auto [digits, scale] = digits_of(typmod);
    return digits > 0 && digits <= dialect.digits && scale >= 0 && scale <= Min(digits, dialect.most_scale)
               ? psprintf("%s(%d, %d)", type->name, digits, scale)
               : nullptr;
}

class SourceStorage {
public:
    explicit SourceStorage(Oid relid)
        : relid_(relid), table_(catalog::remote_table(relid)), endpoint_{table_->server, catalog::owner_of(relid)},
          dialect_(remote::dialect_of(endpoint_)) {
        // There, DDL commits whatever the transaction has done.
        if (!dialect_.is_postgres && remote::has_written_user_data(table_->server))
            ereport(ERROR, errcode(ERRCODE_ACTIVE_SQL_TRANSACTION),
                    errmsg("cannot change a stored result on server \"%s\" after writing to it",
                           GetForeignServer(table_->server)->servername),
                    errhint("Commit first."));
    }

    // No other result has these names, be it in another database or on another hub.
    static Text name_for(Oid relid, int turn) {
        return psprintf("braid_%x_%u_%u_%d", static_cast<uint32>(GetSystemIdentifier() ^ (GetSystemIdentifier() >> 32)),
                        MyDatabaseId, relid, turn);
    }

    Text idle_name() const { return name_for(relid_, same_text(table_->table_name, name_for(relid_, 1)) ? 2 : 1); }

    void drop(Text name) const { execute(concat("DROP TABLE IF EXISTS ", qualified(name))); }

    void replace(const Definition& definition, const Replacement& replacement, State& state) const {
        if (!is_always_true(replacement.old_rows) && dialect_.is_postgres && means_same_at_source(replacement))
            replace_in_place(definition, replacement, state);
        else
            load_beside(definition, replacement, state);
    }

private:
    Text qualified(Text name) const { return dialect_.qualified(table_->schema_name, name); }

    int64 execute(Text sql) const {
        return sql == nullptr ? 0 : remote::execute(endpoint_, {.sql = sql}, remote::Purpose::housekeeping);
    }

    remote::LoadTarget target(Text name) const {
        remote::LoadTarget load{qualified(name)};
        for (const catalog::Column& column : catalog::columns_of(relid_)) {
            load.column_names.push(dialect_.quoted(column.name));
            load.columns.push({column.type, column.typmod, column.name});
        }
        return load;
    }

    // The source may sort text differently, and has types of the hub's own as text.
    bool means_same_at_source(const Replacement& replacement) const {
        const auto is_plain = [](Oid type, Oid collation) {
            return pg::is_portable_type(type) && (!OidIsValid(collation) || get_collation_isdeterministic(collation));
        };
        const Vec<catalog::Column> columns = catalog::columns_of(relid_);
        return replacement.key.all([&](AttrNumber number) {
            return is_plain(columns[number - 1].type, columns[number - 1].collation);
        }) && !any_node(replacement.old_rows, [&](Node* node) {
                   if (IsA(node, List))
                       return false;
                   const Comparison comparison = as_comparison(expr_of(node));
                   return !is_plain(exprType(node), exprCollation(node)) ||
                          (OidIsValid(exprInputCollation(node)) &&
                           !(comparison && comparison.strategy == BTEqualStrategyNumber));
               });
    }

    // Should the hub then fail to commit, the rows are only younger than it thinks.
    void replace_in_place(const Definition& definition, const Replacement& replacement, State& state) const {
        const Deletions remove = deletions(relid_, qualified(table_->table_name), replacement);
        state.rows -= execute(remove.before_load);
        const int64 loaded =
            load_at_source(relid_, endpoint_, target(table_->table_name), new_rows_query(definition, replacement));
        state.rows += loaded - execute(remove.after_load);
        if (loaded * 10 > state.rows)
            analyze(table_->table_name);
    }

    void create(Text name, const Definition& definition) const {
        if (definition.table_options != nullptr && catalog::wrapper_of(table_->server) == catalog::Wrapper::odbc &&
            !superuser_arg(endpoint_.user))
            ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE), errmsg("permission denied to set table_options"),
                    errdetail("Only a superuser may send SQL of their own through an ODBC driver."));
        const Vec<Text> columns = catalog::columns_of(relid_).map([&](const catalog::Column& column) {
            const Text type = type_in(dialect_, column);
            if (type == nullptr)
                ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                        errmsg("server \"%s\" has no type that holds column \"%s\" of type %s exactly",
                               GetForeignServer(table_->server)->servername, column.name,
                               format_type_with_typemod(column.type, column.typmod)));
            return concat(dialect_.quoted(column.name), " ", type);
        });
        execute(concat("CREATE TABLE ", qualified(name), " (", join_text(columns, ", "), ") ",
                       definition.table_options != nullptr ? definition.table_options : ""));
    }

    void analyze(Text name) const {
        report_phase(relid_, "analyzing");
        if (dialect_.is_postgres)
            execute(concat("ANALYZE ", qualified(name)));
        run_canonical(concat("ANALYZE ", catalog::qualified_name(relid_)));
    }

    void load_beside(const Definition& definition, const Replacement& replacement, State& state) const {
        const Text name = idle_name();
        drop(name);
        create(name, definition);
        state.rows = load_at_source(relid_, endpoint_, target(name), all_rows_query(definition, replacement));
        report_phase(relid_, "indexing");
        int number = 0;
        for (const Vec<Text>& columns :
             catalog::wrapper_of(table_->server) != catalog::Wrapper::trino ? indexes_to_build(definition) : Indexes())
            execute(concat("CREATE INDEX ", dialect_.quoted(psprintf("%s_%d", name, ++number)), " ON ", qualified(name),
                           " (", join_text(columns.map([&](Text column) { return dialect_.quoted(column); }), ", "),
                           ")"));
        catalog::store_options(relid_, catalog::with_option(catalog::stored_options(relid_), "table_name", name));
        state.location = name;
        ++state.generation;
        analyze(name);
        if (!replacement.is_first)
            wake_scheduler_at_commit();
    }

    Oid relid_;
    const catalog::RemoteTable* table_;
    remote::Endpoint endpoint_;
    const dialects::Dialect& dialect_;
};

} // namespace

Text default_schema_at(Oid server) {
    const ForeignServer* described = GetForeignServer(server);
    const catalog::Wrapper wrapper = catalog::wrapper_of(server);
    if (wrapper == catalog::Wrapper::none || !catalog::option_flag(described->options, "updatable", true))
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("cannot store results on server \"%s\"", described->servername),
                errdetail(wrapper == catalog::Wrapper::none ? "It is not a Braid server."
                                                            : "Its option updatable is false."));
    return catalog::option_text(described->options, "scratch_schema",
                                wrapper == catalog::Wrapper::postgres ? "public"
                                : wrapper == catalog::Wrapper::trino  ? "default"
                                                                      : nullptr);
}

void replace_at_source(const Definition& definition, const Replacement& replacement, State& state) {
    SourceStorage(definition.relid).replace(definition, replacement, state);
}

void drop_at_source(Oid relid) {
    for (const int turn : {1, 2})
        SourceStorage(relid).drop(SourceStorage::name_for(relid, turn));
}

TimestampTz end_of_orphan(const State& state) {
    const bool may_have_one = catalog::is_braid_table(state.relid) && state.generation > 1 &&
                              state.generation != activity_of(state.relid).swept_generation;
    return may_have_one ? state.version + orphan_lifetime : DT_NOEND;
}

void drop_orphan(Oid relid) {
    const SourceStorage storage(relid);
    storage.drop(storage.idle_name());
}

void drop_after_failed_load(Oid relid) {
    if (!catalog::is_braid_table(relid))
        return;
    const remote::Endpoint endpoint{catalog::remote_table(relid)->server, catalog::owner_of(relid)};
    if (!remote::link_to(endpoint.server).is_down && !remote::dialect_of(endpoint, remote::Contact::never).is_postgres)
        pg::attempt([&] { drop_orphan(relid); });
}

} // namespace braid::stored

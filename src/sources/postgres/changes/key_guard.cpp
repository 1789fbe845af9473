#include "sources/postgres/changes/key_guard.h"

#include "sources/postgres/changes/followable.h"

namespace braid::libpq {
namespace {

// It must never be the reason why a migration fails.
std::string guard_body(const std::string& follower) {
    return R"(
DECLARE
    keyless text;
BEGIN
    LOOP
        keyless := ()" +
           harmful_member_of('\'' + follower + '\'') + R"();
        EXIT WHEN keyless IS NULL;
        EXECUTE 'ALTER PUBLICATION )" +
           follower + R"( DROP TABLE ONLY ' || keyless;
    END LOOP;
EXCEPTION WHEN OTHERS THEN
END)";
}

} // namespace

std::string members_of(const std::string& publication) {
    return " FROM pg_publication p JOIN pg_publication_rel r ON prpubid = p.oid JOIN pg_class c ON c.oid = prrelid "
           "WHERE pubname = " +
           publication;
}

std::string harmful_member_of(const std::string& publication) {
    return "SELECT min(c.oid::regclass::text)" + members_of(publication) + " AND " + would_break_writes();
}

std::string guard_creation(const std::string& follower) {
    const std::string function = follower + ".unpublish_keyless_tables()";
    std::string sql = guard_removal(follower);
    sql += "; CREATE SCHEMA " + follower;
    sql += "; CREATE FUNCTION " + function + " RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER";
    sql += " SET search_path = pg_catalog, pg_temp AS $body$" + guard_body(follower) + "$body$";
    sql += "; REVOKE ALL ON FUNCTION " + function + " FROM PUBLIC";
    sql += "; CREATE EVENT TRIGGER " + follower + " ON ddl_command_end WHEN TAG IN ('ALTER TABLE', 'DROP INDEX')";
    sql += " EXECUTE FUNCTION " + function;
    sql += "; ALTER EVENT TRIGGER " + follower + " ENABLE ALWAYS";
    return sql;
}

std::string guard_removal(const std::string& follower) {
    return "DROP SCHEMA IF EXISTS " + follower + " CASCADE";
}

} // namespace braid::libpq

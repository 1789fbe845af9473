#include "sources/postgres/changes/key_guard.h"

#include "sources/postgres/changes/followable.h"

namespace braid::libpq {
namespace {

// It must never be the reason why a migration fails. Dropping a type or a schema, say, may take a key along.
std::string guard_body(const std::string& follower) {
    return R"(
DECLARE
    keyless text;
BEGIN
    IF TG_EVENT = 'sql_drop' THEN
        PERFORM FROM pg_event_trigger_dropped_objects() WHERE object_type = 'index' AND NOT is_temporary;
        IF NOT FOUND THEN
            RETURN;
        END IF;
    END IF;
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

std::string trigger_creation(const std::string& name, const char* event, const std::string& function) {
    return "; CREATE EVENT TRIGGER " + name + " ON " + event + " EXECUTE FUNCTION " + function +
           "; ALTER EVENT TRIGGER " + name + " ENABLE ALWAYS";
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

std::string check_of_members(const std::string& follower) {
    return "DO $do$ BEGIN IF (" + harmful_member_of('\'' + follower + '\'') +
           ") IS NOT NULL THEN RAISE object_not_in_prerequisite_state USING MESSAGE = 'a table has just lost its key'; "
           "END IF; END $do$";
}

std::string guard_creation(const std::string& follower) {
    const std::string function = follower + ".unpublish_keyless_tables()";
    std::string sql = guard_removal(follower);
    sql += "; CREATE SCHEMA " + follower;
    sql += "; CREATE FUNCTION " + function + " RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER";
    sql += " SET search_path = pg_catalog, pg_temp AS $body$" + guard_body(follower) + "$body$";
    sql += "; REVOKE ALL ON FUNCTION " + function + " FROM PUBLIC";
    sql += trigger_creation(follower + "_alter", "ddl_command_end WHEN TAG IN ('ALTER TABLE')", function);
    sql += trigger_creation(follower + "_drop", "sql_drop", function);
    return sql;
}

std::string guard_removal(const std::string& follower) {
    return "DROP SCHEMA IF EXISTS " + follower + " CASCADE";
}

} // namespace braid::libpq


CREATE FUNCTION refuse_row(oid) RETURNS boolean LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'braid_refuse_row';
GRANT EXECUTE ON FUNCTION refuse_row(oid) TO PUBLIC;
COMMENT ON FUNCTION refuse_row(oid) IS 'internal: fails a remote write that has left a table''s bounds';

CREATE FUNCTION refuse_row(oid, boolean, text) RETURNS boolean LANGUAGE c STRICT
    AS 'MODULE_PATHNAME', 'braid_refuse_values';
GRANT EXECUTE ON FUNCTION refuse_row(oid, boolean, text) TO PUBLIC;
COMMENT ON FUNCTION refuse_row(oid, boolean, text) IS 'internal: fails a remote write that has broken a constraint';

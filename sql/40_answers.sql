
-- Asking. Anyone may call these: the layer's policies decide what each role gets.

CREATE FUNCTION metric_ask(question text, options jsonb DEFAULT '{}') RETURNS SETOF text
    LANGUAGE c ROWS 20 SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_ask IS 'the answer to a question, as a card';

CREATE FUNCTION metric_card(answer jsonb, options jsonb DEFAULT '{}') RETURNS SETOF text
    LANGUAGE c STABLE ROWS 20 SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_card IS 'the card for an answer document';

CREATE FUNCTION metric_answer(question text, options jsonb DEFAULT '{}') RETURNS jsonb
    LANGUAGE c SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_answer IS 'the answer document for a question';

CREATE FUNCTION metric_query(request jsonb) RETURNS jsonb
    LANGUAGE c SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_query IS 'the answer document for a structured request';

CREATE FUNCTION metric_rows(request jsonb) RETURNS SETOF record
    LANGUAGE c SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_rows IS 'a request''s rows, in the types of the caller''s column list';

CREATE FUNCTION metric_sql(request jsonb) RETURNS text
    LANGUAGE c SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_sql IS 'the SQL that a request compiles to for this caller';

CREATE FUNCTION metric_validate(request jsonb)
    RETURNS TABLE (code text, message text, allowed text[])
    LANGUAGE c ROWS 2 SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_validate IS 'a row for each reason why a request would not be answered';

CREATE FUNCTION metric_list()
    RETURNS TABLE (name text, type text, definition text, dimensions text[], unit text)
    LANGUAGE c ROWS 50 SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_list IS 'the metrics that this role can ask for';

CREATE FUNCTION metric_describe(metric text)
    RETURNS TABLE (name text, type text, description text, grains text[], "values" text[])
    LANGUAGE c ROWS 20 SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_describe IS 'what a metric can be grouped and filtered by';

GRANT EXECUTE ON FUNCTION metric_ask, metric_card, metric_answer, metric_query, metric_rows,
    metric_sql, metric_validate, metric_list, metric_describe TO PUBLIC;

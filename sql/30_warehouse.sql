
-- The warehouse: feeds, and what is kept from their loads.

-- The value index, shared so that a new connection need not scan for it. Being a cache, it is not
-- dumped.
CREATE TABLE metric_agent.lookups (
    key text PRIMARY KEY,  -- a fingerprint of the statement, and of the role and zone that it ran in
    load text NOT NULL,
    items jsonb NOT NULL   -- an array, or null if there were too many
);

CREATE FUNCTION metric_freshness()
    RETURNS TABLE (feed text, loaded_at timestamptz, last_complete_day date, days_behind integer,
                   static boolean)
    LANGUAGE c ROWS 5 SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_freshness IS 'each feed''s last load, and the last day that it covers';

CREATE FUNCTION metric_measure_settling(metric text)
    RETURNS TABLE (input text, declared_days integer, measured_through date, row_count bigint,
                   median_days integer, p90_days integer, p99_days integer, longest_days integer,
                   share_beyond numeric)
    LANGUAGE c ROWS 1 SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_measure_settling IS 'how long after their period a metric''s rows arrive';

CREATE FUNCTION metric_refresh(rebuild boolean DEFAULT false)
    RETURNS TABLE (object text, action text, detail text)
    LANGUAGE c ROWS 5 SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_refresh IS 'brings the value index and rollups up to the newest loads';

CREATE FUNCTION metric_plan(request jsonb) RETURNS SETOF text
    LANGUAGE c ROWS 30 SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_plan IS 'the plan of a request''s statement, on the route that it takes';

-- For grading: until the transaction ends, or it is called with NULL, freshness is judged as if
-- these feeds had last loaded at these times. It refuses all but the layer's owners.
CREATE FUNCTION metric_agent.assume_loads(loads jsonb) RETURNS void
    LANGUAGE c SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';

GRANT EXECUTE ON FUNCTION metric_freshness TO PUBLIC;

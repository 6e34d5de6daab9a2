
-- Certified blocks, and the drafts that generated SQL leaves for review. Askers read none of these
-- tables; a load keeps all of them, but for the blocks that came from the layer's files.

CREATE TABLE metric_agent.blocks (
    name text PRIMARY KEY,
    origin text NOT NULL CHECK (origin IN ('layer', 'review')),
    definition jsonb NOT NULL,
    depends_on jsonb NOT NULL, -- a fingerprint of each thing that it reads, as it was certified
    certified_by text NOT NULL,
    certified_at timestamptz NOT NULL DEFAULT pg_catalog.now()
);
COMMENT ON TABLE metric_agent.blocks IS 'reviewed queries, which are tried before any other lane';

-- Backends cache the blocks with the layer.
CREATE TRIGGER layer_changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON metric_agent.blocks
    EXECUTE FUNCTION metric_agent.layer_changed();
ALTER TABLE metric_agent.blocks ENABLE ALWAYS TRIGGER layer_changed;

CREATE TABLE metric_agent.drafts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    status text NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'certified', 'rejected')),
    question text NOT NULL,
    asked_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT pg_catalog.now(),
    fingerprint text NOT NULL, -- of the block; not unique, so that askers never wait for each other
    block jsonb NOT NULL,      -- what certifying it makes
    reviewed_by text,
    reviewed_at timestamptz,
    note text
);
CREATE INDEX ON metric_agent.drafts (fingerprint);
COMMENT ON TABLE metric_agent.drafts IS 'generated SQL that answered a question';

CREATE TABLE metric_agent.validated_relationships (
    name text PRIMARY KEY,
    validated_at timestamptz NOT NULL DEFAULT pg_catalog.now()
);
COMMENT ON TABLE metric_agent.validated_relationships
    IS 'the declared relationships that held when metric_check() last ran';

SELECT pg_catalog.pg_extension_config_dump('metric_agent.blocks', '');
SELECT pg_catalog.pg_extension_config_dump('metric_agent.drafts', '');
SELECT pg_catalog.pg_extension_config_dump('metric_agent.drafts_id_seq', '');
SELECT pg_catalog.pg_extension_config_dump('metric_agent.validated_relationships', '');

CREATE FUNCTION metric_blocks()
    RETURNS TABLE (name text, status text, owner text, description text, parameters text[],
                   questions text[])
    LANGUAGE c STABLE SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_blocks() IS 'the certified blocks that the current role can run';

CREATE FUNCTION metric_validate_sql(sql text, question text DEFAULT NULL)
    RETURNS TABLE (code text, message text)
    LANGUAGE c SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_validate_sql(text, text)
    IS 'why the guard would refuse this as generated SQL, for this question if one is given';

CREATE FUNCTION metric_drafts(status text DEFAULT 'open')
    RETURNS TABLE (id bigint, state text, question text, asked_by text, created_at timestamptz,
                   sql text, block jsonb, reviewed_by text, note text)
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
    AS $$
    SELECT id, d.status, question, asked_by, created_at, block ->> 'sql', block - 'sql',
           reviewed_by, note
    FROM metric_agent.drafts d
    WHERE $1 IS NULL OR d.status = $1
    ORDER BY id
    $$;
COMMENT ON FUNCTION metric_drafts(text) IS 'generated SQL, by its status or, for NULL, all of it';

ALTER TABLE metric_agent.drafts ENABLE ROW LEVEL SECURITY;
CREATE POLICY owners ON metric_agent.drafts FOR SELECT USING ((SELECT metric_agent.is_owner()));
GRANT SELECT ON metric_agent.drafts TO PUBLIC;

CREATE FUNCTION metric_review(draft bigint, verdict text, options jsonb DEFAULT '{}') RETURNS text
    LANGUAGE c SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME', 'metric_review_draft';
COMMENT ON FUNCTION metric_review(bigint, text, jsonb)
    IS 'certifies a draft as a block, or rejects it';

CREATE FUNCTION metric_review(block text, verdict text) RETURNS text
    LANGUAGE c SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME', 'metric_review_block';
COMMENT ON FUNCTION metric_review(text, text)
    IS 'certifies a withdrawn block again, or rejects one that came from a draft';

GRANT EXECUTE ON FUNCTION metric_blocks, metric_validate_sql TO PUBLIC;

CREATE VIEW metric_agent.promotions WITH (security_invoker) AS
SELECT count(*) AS drafts,
       count(*) FILTER (WHERE status = 'certified') AS certified,
       count(*) FILTER (WHERE status = 'rejected') AS rejected,
       avg((status = 'certified')::integer) AS promotion_rate
FROM metric_agent.drafts;
COMMENT ON VIEW metric_agent.promotions IS 'how much generated SQL has become certified';
GRANT SELECT ON metric_agent.promotions TO PUBLIC;

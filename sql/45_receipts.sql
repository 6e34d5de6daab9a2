
-- Receipts, and the views that sum them up. The views run with their reader's rights, so an asker
-- gets figures for its own runs and an owner for everyone's.

CREATE TABLE metric_agent.receipts (
    id uuid PRIMARY KEY,
    created_at timestamptz NOT NULL,
    role text NOT NULL,
    on_behalf_of text,
    derived_from uuid, -- no foreign key: that receipt may expire first
    question text,
    status text NOT NULL,
    lane text,
    layer_version text,
    is_cold boolean NOT NULL,
    total_ms numeric NOT NULL,
    row_count bigint,
    request_fingerprint text,
    frame_fingerprint text,
    sql_fingerprint text,
    result_fingerprint text,
    unplaced text[] NOT NULL,
    frame jsonb,
    lineage jsonb,
    steps jsonb NOT NULL,
    document jsonb NOT NULL
) WITH (toast_tuple_target = 8160); -- compressing a receipt would double the time it takes to write
CREATE INDEX ON metric_agent.receipts (created_at);
COMMENT ON TABLE metric_agent.receipts IS 'a row for every run, with its document but not its rows';
SELECT pg_catalog.pg_extension_config_dump('metric_agent.receipts', '');

ALTER TABLE metric_agent.receipts ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_receipts ON metric_agent.receipts FOR SELECT
    USING (role = CURRENT_USER::text OR (SELECT metric_agent.is_owner()));

-- Nobody is granted UPDATE; this stops the table's owner too.
CREATE FUNCTION metric_agent.refuse_receipt_change() RETURNS trigger
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    RAISE insufficient_privilege USING MESSAGE = 'a receipt cannot be changed',
        HINT = 'metric_rerun() derives a new one.';
END
$$;
REVOKE ALL ON FUNCTION metric_agent.refuse_receipt_change FROM PUBLIC;
CREATE TRIGGER immutable BEFORE UPDATE ON metric_agent.receipts
    EXECUTE FUNCTION metric_agent.refuse_receipt_change();

CREATE FUNCTION metric_explain(answer_id uuid, options jsonb DEFAULT '{}') RETURNS SETOF text
    LANGUAGE c ROWS 50 SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_explain IS 'how an answer came about, from its receipt';

CREATE FUNCTION metric_rerun(answer_id uuid, changes jsonb DEFAULT '{}') RETURNS jsonb
    LANGUAGE c SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_rerun IS 'the answer document for an earlier request, changed and run again';

CREATE VIEW metric_agent.latency WITH (security_invoker) AS
SELECT coalesce(lane, status) AS lane, is_cold, count(*) AS runs,
       percentile_disc(0.5) WITHIN GROUP (ORDER BY total_ms) AS median_ms,
       percentile_disc(0.95) WITHIN GROUP (ORDER BY total_ms) AS p95_ms,
       max(total_ms) AS max_ms
FROM metric_agent.receipts
GROUP BY 1, 2
ORDER BY 1, 2;
COMMENT ON VIEW metric_agent.latency IS 'run times by lane, warm and cold';

CREATE VIEW metric_agent.lane_shares WITH (security_invoker) AS
SELECT coalesce(lane, status) AS lane, count(*) AS runs,
       round(count(*) / sum(count(*)) OVER (), 4) AS share
FROM metric_agent.receipts
GROUP BY 1
ORDER BY 2 DESC, 1;
COMMENT ON VIEW metric_agent.lane_shares IS 'the share of runs that each lane, or other outcome, took';

CREATE VIEW metric_agent.declines WITH (security_invoker) AS
SELECT document #>> '{decline,kind}' AS kind, late.feed ->> 'feed' AS feed, count(*) AS runs,
       max(created_at) AS last_seen
FROM metric_agent.receipts
LEFT JOIN jsonb_array_elements(document #> '{provenance,freshness}') AS late (feed)
    ON document #>> '{decline,kind}' = 'stale' AND late.feed -> 'complete' = 'false'
WHERE status = 'declined'
GROUP BY 1, 2
ORDER BY 3 DESC, 1, 2;
COMMENT ON VIEW metric_agent.declines IS 'declines by kind, and stale ones by the feed that was late';

CREATE VIEW metric_agent.refusals WITH (security_invoker) AS
SELECT step ->> 'step' AS step, problem ->> 'code' AS code, count(*) AS times,
       mode() WITHIN GROUP (ORDER BY problem ->> 'message') AS commonest_message
FROM metric_agent.receipts,
     jsonb_array_elements(steps) AS step,
     jsonb_path_query(step, '$.detail.problems[*]') AS problem
GROUP BY 1, 2
ORDER BY 3 DESC, 1, 2;
COMMENT ON VIEW metric_agent.refusals IS 'what validation and the guard refused most often';

-- Ids are random, so the lowest are a fair sample, and the same one each time.
CREATE VIEW metric_agent.replies_sample WITH (security_invoker) AS
SELECT id, created_at, role, question,
       coalesce(document #>> '{decline,kind}', status) AS outcome,
       coalesce(document #>> '{decline,reason}', document #>> '{clarify,question}') AS reply
FROM metric_agent.receipts
WHERE status IN ('declined', 'clarify') AND created_at > now() - interval '7 days'
ORDER BY id
LIMIT 100;
COMMENT ON VIEW metric_agent.replies_sample IS 'some of this week''s reasons and questions back, to read';

CREATE VIEW metric_agent.success_rates WITH (security_invoker) AS
SELECT stage, count(*) AS attempts, count(*) FILTER (WHERE passed) AS passed,
       round(avg(passed::integer), 4) AS rate
FROM metric_agent.receipts,
     jsonb_array_elements(steps) AS step,
     LATERAL (SELECT step ->> 'step', step ->> 'outcome' IN ('passed', 'done', 'accepted'))
         AS outcome (stage, passed)
WHERE stage IN ('validate', 'compile', 'guard', 'execute')
GROUP BY 1
ORDER BY 1;
COMMENT ON VIEW metric_agent.success_rates IS 'how often validation, compiling, the guard and execution pass';

CREATE VIEW metric_agent.backlog WITH (security_invoker) AS
SELECT lower(phrase) AS words, count(*) AS questions, count(DISTINCT role) AS roles,
       max(created_at) AS last_asked,
       mode() WITHIN GROUP (ORDER BY question) AS commonest_question
FROM metric_agent.receipts, unnest(unplaced) AS phrase
WHERE status <> 'answered' AND document #>> '{decline,kind}' IS DISTINCT FROM 'stale'
    AND document #> '{provenance,block}' IS NULL
GROUP BY 1
ORDER BY 2 DESC, 1;
COMMENT ON VIEW metric_agent.backlog IS 'unanswered questions, by the words that the layer lacked';

GRANT EXECUTE ON FUNCTION metric_explain, metric_rerun TO PUBLIC;
GRANT SELECT ON metric_agent.receipts, metric_agent.latency, metric_agent.lane_shares,
    metric_agent.declines, metric_agent.refusals, metric_agent.replies_sample,
    metric_agent.success_rates, metric_agent.backlog TO PUBLIC;

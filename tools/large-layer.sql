-- A generated layer for tools/bench-questions: 20 models, each with 50 metrics and 5,000 values.
-- Metrics share their words, 50 or 20 to each, as they do in large layers.
CREATE EXTENSION metric_agent;

CREATE TEMP TABLE nouns AS
SELECT * FROM unnest(string_to_array('fees charges claims deposits loans leases rebates royalties tolls fines '
    'grants wages bonuses premiums credits debits tariffs dividends donations penalties', ' '))
    WITH ORDINALITY AS t (noun, model);
CREATE TEMP TABLE kinds AS
SELECT size || ' ' || state AS kind
FROM unnest('{small,large,foreign,domestic,urban}'::text[]) size,
     unnest('{gross,net,accrued,deferred,disputed,settled,waived,billed,pending,recurring}'::text[]) state;

-- A pronounceable word for each number.
CREATE FUNCTION pg_temp.word(n bigint) RETURNS text LANGUAGE sql
RETURN initcap(translate(lpad(n::text, 6, '0'), '0123456789', 'bdfgklmnpr') || 'ia');

SELECT format($$CREATE TABLE %I AS
                SELECT i AS id, date '2025-01-01' + i %% 365 AS day, i AS amount, 'zone ' || chr(97 + i %% 5) AS zone,
                       pg_temp.word(%s * 5000 + i) || ' Trading' AS party
                FROM generate_series(0, 4999) i$$, noun, model)
FROM nouns \gexec

SELECT count(*) AS loaded FROM metric_load(jsonb_build_object(
    'semantic_models', (SELECT jsonb_agg(format($$
        {"name": "%1$s", "model": "ref('%1$s')", "defaults": {"agg_time_dimension": "day"},
         "entities": [{"name": "%1$s_row", "type": "primary", "expr": "id"}],
         "dimensions": [{"name": "day", "type": "time", "type_params": {"time_granularity": "day"}},
                        {"name": "zone", "type": "categorical"}, {"name": "party", "type": "categorical"}],
         "measures": [{"name": "%1$s_amount", "agg": "sum", "expr": "amount"}]}$$, noun)::jsonb) FROM nouns),
    'metrics', (SELECT jsonb_agg(jsonb_build_object(
        'name', replace(kind || ' ' || noun, ' ', '_'), 'type', 'simple',
        'type_params', jsonb_build_object('measure', noun || '_amount'))) FROM nouns, kinds))::text,
    '{"schema": "public"}') \gset

CREATE TEMP TABLE questions AS
SELECT format(shape, kind || ' ' || noun, pg_temp.word(model * 5000 + 77) || ' Trading') AS question
FROM nouns, LATERAL (SELECT kind FROM kinds ORDER BY kind OFFSET model LIMIT 1) k,
     unnest(ARRAY['What were our %s by zone in March 2025?', 'monthly %s for %s in 2025',
                  'top 5 parties by %s in Q2 2025, excluding %s']) shape;

-- Random requests over rows with nulls, orphans and times of day give the same answers with rollups
-- as without. Every choice is a hash, so each run is the same.
\i sql_tests/include/empty.sql
CREATE FUNCTION pick(seed int, salt int, VARIADIC choices text[]) RETURNS text IMMUTABLE
RETURN choices[1 + (hashint4extended(seed, salt) & 1048575) % cardinality(choices)];

CREATE TABLE sites AS SELECT n AS site, pick(n, 1, 'north', 'south', NULL) AS zone FROM generate_series(1, 8) AS n;
CREATE TABLE events AS
SELECT n AS event, pick(n, 2, '1', '2', '3', '4', '5', '6', '7', '8', '99', NULL)::int AS site,
       CASE WHEN n % 97 > 0 THEN timestamptz '2024-01-01 00:00+00' + n * interval '11 hours 7 minutes' END AS happened_at,
       pick(n, 3, 'a', 'b', 'c', NULL) AS kind, pick(n, 4, 'true', 'false', NULL)::boolean AS flagged,
       pick(n, 5, '-3', '0', '1', '7', '40', NULL)::int AS size, pick(n, 6, '0.10', '2.55', NULL)::numeric AS price
FROM generate_series(1, 1000) AS n;
CREATE ROLE regress_north;
CREATE ROLE regress_kinds;
GRANT SELECT ON sites, events TO regress_north, regress_kinds;
SELECT count(*) >= 0 AS loaded FROM metric_load($$
semantic_models:
  - name: sites
    model: ref('sites')
    entities: [{name: site, type: primary}]
    dimensions: [{name: zone, type: categorical}]
  - name: events
    model: ref('events')
    defaults: {agg_time_dimension: day}
    entities: [{name: event, type: primary}, {name: site, type: foreign}]
    dimensions:
      - {name: day, type: time, expr: happened_at, type_params: {time_granularity: day}}
      - {name: hour, type: time, expr: happened_at, type_params: {time_granularity: hour}}
      - {name: kind, type: categorical}
      - {name: flagged, type: categorical}
    measures:
      - {name: events, agg: sum, expr: "1", create_metric: true}
      - {name: hourly, agg: sum, expr: size, agg_time_dimension: hour, create_metric: true}
      - {name: sized, agg: count, expr: size, create_metric: true}
      - {name: bulk, agg: sum, expr: size, create_metric: true}
      - {name: mean_size, agg: average, expr: size, create_metric: true}
      - {name: mean_price, agg: average, expr: price, create_metric: true}
      - {name: smallest, agg: min, expr: size, create_metric: true}
      - {name: dearest, agg: max, expr: price, create_metric: true}
      - {name: flags, agg: sum_boolean, expr: flagged, create_metric: true}
      - {name: kinds, agg: count_distinct, expr: kind, create_metric: true}
      - {name: middle, agg: median, expr: size, create_metric: true}
metrics:
  - {name: flagged_bulk, type: simple, type_params: {measure: bulk}, filter: "{{ Dimension('event__flagged') }}"}
  - {name: southern, type: simple, type_params: {measure: sized}, filter: "{{ Dimension('site__zone') }} = 'south'"}
  - {name: of_kind_a, type: simple, type_params: {measure: events}, filter: "{{ Dimension('event__kind') }} = 'a'"}
  - {name: filled, type: simple, type_params: {measure: {name: bulk, fill_nulls_with: 0, join_to_timespine: true}}}
  - {name: flag_rate, type: ratio, type_params: {numerator: flagged_bulk, denominator: events}}
  - {name: weekly, type: cumulative, type_params: {measure: bulk, cumulative_type_params: {window: 7 days}}}
  - name: gain
    type: derived
    type_params: {expr: bulk - before, metrics: [{name: bulk}, {name: bulk, alias: before, offset_window: 1 month}]}
---
metric_agent:
  time_zones: [America/New_York]
  feeds: [{name: all, static: true, models: [sites, events]}]
  roles:
    - {role: regress_north, rows: {events: {site__zone: [north]}, sites: {site__zone: [north]}}}
    - {role: regress_kinds, rows: {events: {event__kind: [a, b]}, sites: {site__zone: [south]}}}
  rollups:
    - {name: narrow, metrics: [events, bulk, southern, flagged_bulk], group_by: [event__kind]}
    - name: wide
      metrics: [events, hourly, sized, bulk, mean_size, mean_price, smallest, dearest, flags, flag_rate]
      group_by: [event__kind, site__zone]
$$, '{"schema": "public"}');
SELECT * FROM metric_refresh();

CREATE TABLE trials AS
SELECT n, pick(n, 7, 'none', 'none', 'regress_north', 'regress_kinds') AS asker,
       jsonb_build_object(
           'metrics', (SELECT jsonb_agg(DISTINCT pick(n, salt, 'events', 'hourly', 'sized', 'bulk', 'mean_size', 'mean_price',
                                                      'smallest', 'dearest', 'flags', 'kinds', 'middle', 'flagged_bulk',
                                                      'southern', 'of_kind_a', 'filled', 'flag_rate', 'weekly', 'gain'))
                       FROM generate_series(20, 20 + n % 2) AS salt),
           'group_by', array_remove(ARRAY[pick(n, 8, NULL, 'metric_time__day', 'metric_time__week', 'metric_time__month',
                                               'metric_time__month', 'metric_time__extract_dow', 'event__hour__hour'),
                                          pick(n, 9, NULL, NULL, 'event__kind', 'site__zone', 'site__zone', 'event__flagged')], NULL),
           'filters', pick(n, 10, '{}', '{"metric_time__month": "2024-11"}', '{"metric_time__quarter": "2025-Q1"}',
                           '{"metric_time__day": {"gte": "2024-03-09", "lte": "2024-03-11"}}')::jsonb
                      || pick(n, 11, '{}', '{}', '{"event__kind": {"not": "a"}}', '{"site__zone": null}', '{"event__kind": "b"}')::jsonb)
       || pick(n, 12, '{}', '{}', '{}', '{}', '{"compare": "previous_period"}', '{"null_groups": "drop"}',
               '{"where": "{{ Dimension(''event__kind'') }} < ''c''"}')::jsonb AS request
FROM generate_series(1, 400) AS n;

CREATE FUNCTION answer_as(asker text, request jsonb, use_rollups text) RETURNS jsonb
    SET role = none SET metric_agent.use_rollups = on LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('metric_agent.use_rollups', use_rollups, true), set_config('role', asker, true);
    RETURN metric_query(request);
END $$;
CREATE TABLE results AS
SELECT trials.*, answer_as(asker, request, 'on') AS rolled, answer_as(asker, request, 'off') AS raw FROM trials;

SELECT asker, count(*) FILTER (WHERE rolled -> 'provenance' ? 'rollups') > 15 AS many_used_one,
       count(*) FILTER (WHERE rolled ->> 'status' = 'failed') AS failed
FROM results GROUP BY 1 ORDER BY 1;
SELECT n, asker, request AS differs FROM results
WHERE (rolled ->> 'status', rolled -> 'rows', rolled -> 'column_info')
      IS DISTINCT FROM (raw ->> 'status', raw -> 'rows', raw -> 'column_info');

-- With no reader, a rollup gives nobody what the tables would not.
REVOKE SELECT ON events FROM regress_kinds;
SELECT answer_as('regress_kinds', '{"metrics": ["events"]}', 'on') #>> '{failure,code}';
ALTER TABLE events ENABLE ROW LEVEL SECURITY;
CREATE POLICY few ON events USING (event <= 10);
SELECT a -> 'rows' AS rows, a -> 'provenance' ? 'rollups' AS used_one,
       (SELECT count(*) FROM events JOIN sites USING (site) WHERE event <= 10 AND zone = 'north')
FROM answer_as('regress_north', '{"metrics": ["events"]}', 'on') AS a;

DROP OWNED BY regress_north, regress_kinds;
DROP ROLE regress_north, regress_kinds;

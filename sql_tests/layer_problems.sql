\i sql_tests/include/empty.sql
\i sql_tests/include/small_layer.psql

SELECT metric_export();
SELECT load(:'small') AS version \gset

-- Every problem at once, by file and line, and none that only follows from another.
SELECT load(:'small' || $$--- # file: models.yml
semantic_models:
  - name: Visits
    model: ref('visits')
    defaults: {agg_time_dimension: seen}
    entites: []
    dimensions:
      - {name: seen_at, type: time}
      - {name: month, type: categorical, expr: "(SELECT 1)"}
      - {name: page, type: text, config: {meta: {synonym: [url], team: web}}}
    measures:
      - {name: amount, agg: sum}
      - {name: p95, agg: percentile, agg_params: {percentile: 95}}
      - {name: broken, agg: total}
--- # file: metrics.yml
metrics:
  - {name: takings, type: simple, type_params: {measure: amont}}
  - {name: on_broken, type: simple, type_params: {measure: broken}}
  - {name: on_dropped, type: derived, type_params: {expr: on_broken, metrics: [on_broken]}}
  - {name: hen, type: derived, type_params: {expr: egg, metrics: [egg]}}
  - {name: egg, type: derived, type_params: {expr: hen + yolk, metrics: [hen]}}
  - {name: half, type: ratio, type_params: {numerator: takings}}
  - {name: lag, type: derived, type_params: {expr: takings, metrics: [{name: takings, offset_window: 2 weaks}]}}
  - {name: run, type: cumulative, type_params: {measure: amount, window: 30d}}
  - {name: late, type: simple, type_params: {measure: amount}, config: {settling_days: 3, meta: {same_as: takins}}}
---
metric: {name: slipped, type: simple, type_params: {measure: amount}}
filter: "{{ Dimension('store__country') }} = 'NO'"
--- # file: agent.yml
metric_agent:
  time_zones: [UTC+2]
  week_start: someday
  feeds:
    - {name: a, models: [sale]}
    - {name: b, loaded_at: {query: "SELECT 1; SELECT 2"}}
    - {name: c, loaded_at: {query: "WITH x AS (DELETE FROM w.sales RETURNING loaded) SELECT * FROM x"}}
    - {name: d, loaded_at: {query: "SELECT pg_sleep(1)"}}
    - {name: e, loaded_at: {query: "SELECT max(loaded) FROM sales"}}
  terms: [{phrases: [x], means: {filter: {a: b}}}]
  golden: [{id: g, question: q, expect: answer, now: tomorrow}]
roles: [{role: pg_monitor}]
$$);

-- Filters must be within reach by exactly one way, and offsets need a time.
SELECT load(:'small' || $$--- # file: more.yml
semantic_models:
  - name: store_copies
    model: w.stores
    entities: [{name: store, type: unique, expr: id}]
    dimensions: [{name: country, type: categorical}]
    measures: [{name: shops, agg: count, expr: id, create_metric: true}]
metrics:
  - {name: a, type: simple, type_params: {measure: amount}, filter: "{{ Dimension('store__country') }} = 'NO'"}
  - {name: b, type: simple, type_params: {measure: amount}, filter: "{{ Dimension('sale__sold') }} IS NULL"}
  - {name: c, type: simple, type_params: {measure: shops}, filter: "{{ Dimension('store__sold_on') }} IS NULL"}
  - {name: d, type: simple, type_params: {measure: amount}, filter: "{{ Metric('d', ['store']) }} > 1"}
  - {name: e, type: derived, type_params: {expr: shops, metrics: [{name: shops, offset_window: 1 day}]}}
$$);

-- Syntax, a file at a time.
SELECT load($$--- # file: a.yml
metric:
  name: a
   type: simple
--- # file: b.yml
metric: {name: a}
metric: {name: b}
--- # file: c.yml
metrics: &self [*self]
--- # file: d.yml
metric:
  filter: {{ Dimension('a__b') }}
$$);
SELECT load(E'metric:\n\tname: a');
SELECT load(U&'metric:\000A  name:\00A0a\000A  type: simple');
SELECT load('');
SELECT load(NULL);
SELECT load(:'small', '{"shema": "w"}');

-- Limits.
SELECT load(repeat(' ', 32 * 1024 * 1024 + 1));
SELECT load('metric: ' || repeat('[', 100000));
SELECT load('metrics: [' || repeat('x,', 10001) || ']');
SELECT load('metric: ' || repeat('x', 256 * 1024 + 1));
SELECT load(repeat(E'metric_agent: {terms: [' || repeat('{phrases: x, decline: forecast},', 7000) || E']}\n---\n', 3));
SELECT load(E'a0: &a0 [x, x]\n' || string_agg(format('a%s: &a%1$s [*a%s, *a%2$s]', i, i - 1), E'\n' ORDER BY i))
FROM generate_series(1, 40) i;
SELECT load(:'small' || E'metrics:\n- {name: m0, type: simple, type_params: {measure: amount}}\n' || string_agg(format(
    '- {name: m%s, type: ratio, type_params: {numerator: m%s, denominator: m%2$s}}', i, i - 1), E'\n' ORDER BY i))
FROM generate_series(1, 12) i;

-- A source's Jinja matters only where the layer uses that source.
SELECT load(:'small' || $$--- # file: sources.yml
sources:
  - {name: raw, schema: "{{ env_var('RAW') }}", loaded_at_field: at, tables: [{name: used}, {name: unused}]}
---
metric_agent: {feeds: [{name: raw, loaded_at: "source('raw', 'used')"}]}
$$);

-- None of that changed anything.
SELECT version = :'version', metric_query('{"metrics": ["takings"]}') -> 'rows' FROM metric_agent.layer;

-- Dropping every policy takes force.
SELECT load(:'small' || 'metric_agent: {roles: [{role: pg_monitor}]}') <> :'version';
SELECT load(:'small');
SELECT load(:'small', '{"force": true}') = :'version';

-- The cache follows a rollback.
BEGIN;
SELECT load(replace(:'small', 'takings', 'turnover')) <> :'version';
SELECT name FROM metric_list();
ROLLBACK;
SELECT name FROM metric_list();

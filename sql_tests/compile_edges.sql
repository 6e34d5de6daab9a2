-- Wrong numbers at the edges: null keys, unequal months, totals of sums and inexact types.
\i sql_tests/include/small.sql
ALTER TABLE small.sales ADD discount real, ADD tip int, ADD wait interval;
UPDATE small.sales SET discount = 0.1 * (id % 3), wait = id * interval '1 minute',
                       tip = CASE kind WHEN 'web' THEN 2 END;
INSERT INTO small.stocks VALUES (NULL, '2025-02-01', 9), (NULL, '2025-02-20', 3);
SELECT FROM metric_load(:'layer' || $$
---
semantic_model:
  name: visits
  node_relation: {schema_name: small, alias: sales}
  defaults: {agg_time_dimension: paid_at}
  primary_entity: visit
  dimensions:
    - {name: paid_at, type: time, type_params: {time_granularity: hour}}
    - {name: discount, type: categorical}
    - {name: kind, type: categorical}
  measures:
    - {name: paid, agg: sum, expr: '"Net Amount"', create_metric: true}
    - {name: tips, agg: sum, expr: tip, create_metric: true}
    - {name: waited, agg: sum, expr: wait, create_metric: true}
---
metrics:
  - {name: with_tips, type: derived, type_params: {expr: paid + tips, metrics: [paid, tips]}}
  - {name: margin, type: derived, type_params: {expr: sales - 2 * items, metrics: [sales, items]}}
  - name: filled_margin
    type: derived
    type_params: {expr: "sales - coalesce(2 * items, 0)", metrics: [sales, items]}
  - name: padded_margin
    type: derived
    type_params: {expr: "sales - coalesce(items, 1)", metrics: [sales, items]}
  - name: so_far
    type: cumulative
    type_params: {measure: sales, cumulative_type_params: {period_agg: last}}
  - name: filled_so_far
    type: cumulative
    type_params:
      measure: {name: sales, join_to_timespine: true, fill_nulls_with: 0}
      cumulative_type_params: {period_agg: average}
  - name: mean_so_far
    type: cumulative
    type_params: {measure: sales, cumulative_type_params: {period_agg: average}}
  - name: so_far_before
    type: derived
    type_params: {expr: so_far, metrics: [{name: so_far, offset_window: 1 month}]}
$$) \g /dev/null

-- A share is of the metric's own total, 118 and then 102, though some groups lack an input.
SELECT show('{"metrics": ["with_tips"], "group_by": ["visit__kind"], "share": true}');
SELECT show('{"metrics": ["margin", "filled_margin"], "group_by": ["sale__kind"], "share": true}');
SELECT show('{"metrics": ["padded_margin"], "group_by": ["sale__kind"], "share": true}');
-- The total drops a dimension's filter however that is written, and keeps the others.
SELECT show('{"metrics": ["sales"], "group_by": ["sale__kind"], "share": {"of": "sale__kind"},
              "where": "sale__kind = ''web'' AND {{ Entity(''store'') }} < 9"}');

-- April has no sales, and its filled row stays beside a comparison or a share.
SELECT show('{"metrics": ["sales_or_0"], "group_by": ["metric_time__month"], "compare": "previous_bucket"}');
SELECT show('{"metrics": ["sales_or_0"], "group_by": ["metric_time__month"],
              "filters": {"sale__kind": "web"}, "share": {"of": "sale__kind"}}');

-- Each earlier value is the one shown for that month, so April's includes March 31.
SELECT show(jsonb_build_object('metrics', ARRAY[metric], 'group_by', ARRAY['metric_time__month'],
                               'end_time', '2025-04', 'compare', 'previous_bucket'))
FROM unnest(ARRAY['so_far', 'filled_so_far', 'mean_so_far']) AS metric;
SELECT show('{"metrics": ["so_far_before"], "group_by": ["metric_time__month"], "filters": {"metric_time__month": "2025-04"}}');

-- Stock with no store has a latest count too.
SELECT show('{"metrics": ["on_hand"], "group_by": ["store"]}');
-- An end date covers every hour of its day.
SELECT show('{"metrics": ["paid"], "group_by": ["metric_time__hour"], "start_time": "2025-03-30", "end_time": "2025-03-30"}');
-- A real is compared as a real.
SELECT show('{"metrics": ["paid"], "filters": {"visit__discount": 0.1}}');
SELECT show('{"metrics": ["paid"], "filters": {"visit__discount": {"gt": 0.1}}}');
-- A sum that is not a number can stand beside another model's metric.
SELECT show('{"metrics": ["items", "waited"]}');

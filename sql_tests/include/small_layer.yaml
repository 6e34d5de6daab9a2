# A few rows of everything, for tests whose numbers can be checked by eye. See small.sql.
semantic_model:
  name: sales
  node_relation: {schema_name: small, alias: sales}
  defaults: {agg_time_dimension: sold_on}
  entities:
    - {name: sale, type: primary, expr: id}
    - {name: store, type: foreign}
    - {name: origin, type: foreign, expr: store}
    - {name: buyer, type: foreign}
  dimensions:
    - {name: sold_on, type: time, type_params: {time_granularity: day}}
    - {name: paid_at, type: time, type_params: {time_granularity: hour}}
    - {name: kind, type: categorical}
    - {name: size, type: categorical, expr: '"Net Amount"'}
  measures:
    - {name: sales, agg: sum, expr: '"Net Amount"', create_metric: true}
    - {name: sale_count, agg: count, expr: id, create_metric: true}
    - {name: buyers, agg: count_distinct, expr: buyer, create_metric: true}
    - {name: weight, agg: sum, create_metric: true}
    - {name: last_sale, agg: max, expr: sold_on, create_metric: true}
    - {name: high_sale, agg: percentile, expr: '"Net Amount"', create_metric: true,
       agg_params: {percentile: 0.9, use_discrete_percentile: true}}
---
semantic_model:
  name: items
  node_relation: {schema_name: small, alias: items}
  defaults: {agg_time_dimension: sold_on}
  primary_entity: item
  entities:
    - {name: sale, type: foreign}
  dimensions:
    - {name: sold_on, type: time, type_params: {time_granularity: day}}
    - {name: colour, type: categorical}
  measures:
    - {name: items, agg: sum, expr: 1, create_metric: true}
---
semantic_model:
  name: stores
  node_relation: {schema_name: small, alias: stores}
  entities:
    - {name: store, type: primary, expr: id}
    - {name: town, type: foreign}
---
semantic_model:
  name: origins
  node_relation: {schema_name: small, alias: stores}
  entities:
    - {name: origin, type: primary, expr: id}
    - {name: town, type: foreign}
---
semantic_model:
  name: towns
  node_relation: {schema_name: small, alias: towns}
  entities:
    - {name: town, type: primary, expr: id}
    - {name: store, type: foreign, expr: flagship}
  dimensions:
    - {name: title, type: categorical}
---
semantic_model:
  name: tiers
  node_relation: {schema_name: small, alias: tiers}
  primary_entity: membership
  entities:
    - {name: buyer, type: natural}
  dimensions:
    - {name: tier, type: categorical}
    - {name: since, type: time, type_params: {time_granularity: day, validity_params: {is_start: true}}}
    - {name: until, type: time, type_params: {time_granularity: day, validity_params: {is_end: true}}}
---
semantic_model:
  name: stocks
  node_relation: {schema_name: small, alias: stocks}
  defaults: {agg_time_dimension: counted_on}
  primary_entity: stock
  entities:
    - {name: store, type: foreign}
  dimensions:
    - {name: counted_on, type: time, type_params: {time_granularity: day}}
  measures:
    - name: on_hand
      agg: sum
      create_metric: true
      non_additive_dimension: {name: counted_on, window_choice: max, window_groupings: [store]}
---
metrics:
  - name: sales_or_0
    type: simple
    type_params: {measure: {name: sales, join_to_timespine: true, fill_nulls_with: 0}}
  - name: regulars_sales
    type: simple
    type_params: {measure: sales}
    filter: "{{ Metric('sale_count', group_by=['buyer']) }} > 2"
  - name: items_each
    type: derived
    type_params: {expr: items / (sale_count - 1), metrics: [{name: items}, {name: sale_count}]}
  - name: month_ago
    type: derived
    type_params: {expr: sales, metrics: [{name: sales, offset_window: 1 month}]}
  - name: since_month_start
    type: derived
    type_params:
      expr: running - opening
      metrics: [{name: running}, {name: running, alias: opening, offset_to_grain: month}]
  - {name: running, type: cumulative, type_params: {measure: sales}}
  - name: two_day_sales
    type: cumulative
    type_params: {measure: sales, cumulative_type_params: {window: 2 days}}
  - name: sales_to_customers_who_came_back_within_a_year_of_their_first_visit_net
    type: derived
    type_params: {expr: -sales, metrics: [{name: sales}]}
  - name: sales_to_customers_who_came_back_within_a_year_of_their_first_visit_gross
    type: simple
    type_params: {measure: sales}
---
saved_query:
  name: by_kind
  query_params:
    metrics: [sales]
    group_by: ["Dimension('sale__kind')"]
    where: ["{{ Dimension('sale__kind') }} IS NOT NULL"]
    order_by: ["Metric('sales').descending(True)"]
---
metric_agent:
  time_zones: [Europe/Berlin]

semantic_model:
  name: visits
  node_relation: {schema_name: care, alias: visits}
  defaults: {agg_time_dimension: day}
  entities:
    - {name: visit, type: primary, expr: id}
    - {name: patient, type: foreign, expr: patient_id}
  dimensions:
    - {name: day, type: time, type_params: {time_granularity: day}}
    - {name: clinic, type: categorical}
    - {name: diagnosis, type: categorical}
    - {name: is_flu, type: categorical, expr: "diagnosis = 'flu'"}
  measures:
    - {name: visit_count, agg: count, expr: id, create_metric: true}
    - {name: fees, agg: sum, expr: fee, create_metric: true}
    - {name: diagnoses, agg: count_distinct, expr: diagnosis, create_metric: true}
---
semantic_model:
  name: patients
  node_relation: {schema_name: care, alias: patients}
  entities:
    - {name: patient, type: primary, expr: id}
  dimensions:
    - {name: town, type: categorical}
    - {name: name, type: categorical, config: {meta: {private_values: true}}}
---
metric:
  name: flu_visits
  type: simple
  type_params: {measure: visit_count}
  filter: "{{ Dimension('visit__is_flu') }}"
---
metric:
  name: fee_per_visit
  type: ratio
  type_params: {numerator: {name: fees}, denominator: {name: visit_count}}
---
metric:
  name: big_spender_visits
  type: simple
  type_params: {measure: visit_count}
  filter: "{{ Metric('fees', group_by=['patient']) }} > 100"
---
metric:
  name: hill_visits
  type: simple
  type_params: {measure: visit_count}
  filter: "{{ Dimension('patient__town') }} = 'Hill'"
---
saved_query:
  name: income
  query_params: {metrics: [fees]}
---

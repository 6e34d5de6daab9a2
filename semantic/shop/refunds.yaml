semantic_model:
  name: refunds
  description: One row per refund paid.
  node_relation: {schema_name: analytics, alias: fct_refunds}
  defaults: {agg_time_dimension: refund_date}
  entities:
    - {name: refund, type: primary, expr: refund_id}
    - {name: order, type: foreign, expr: order_id}
  dimensions:
    - name: refund_date
      label: Refund date
      description: The day the refund was paid.
      type: time
      expr: refund_date_local
      type_params: {time_granularity: day}
    - name: order_date
      label: Order date
      description: The day the refunded order was placed.
      type: time
      expr: order_date_local
      type_params: {time_granularity: day}
      config: {meta: {copy_of: order__order_date}}
    - name: reason
      label: Refund reason
      description: The reason that the customer gave.
      type: categorical
      config:
        meta:
          synonyms: [return reason]
          value_synonyms:
            changed_mind: [change of mind, changed their mind]
            damaged: [damage, damaged goods, damaged items]
            wrong_size: [sizing]
  measures:
    - {name: amount_by_refund_date, agg: sum, expr: amount_eur}
    - {name: amount_by_order_date, agg: sum, expr: amount_eur, agg_time_dimension: order_date}
    - {name: claim_count, agg: count, expr: refund_id}
---
metric:
  name: refunds
  label: Refunds
  description: The amount refunded, counted on the day it was paid.
  type: simple
  type_params: {measure: amount_by_refund_date}
  config:
    meta:
      unit: EUR
      tags: [finance]
      synonyms: [refund amount, amount refunded, refund total, refunds paid, refunds paid out, refunds issued]
      not_for: [number of refunds, refund count]
---
metric:
  name: order_refunds
  label: Refunds on orders
  description: The amount refunded, counted on the day its order was placed.
  type: simple
  type_params: {measure: amount_by_order_date}
  config:
    meta:
      unit: EUR
      tags: [finance]
      synonyms: [refunded on orders, refunds for orders, refunds against orders, refunds by order date]
      settling_days: 49
      event_time: refund_date
---
metric:
  name: refund_rate
  label: Refund rate
  description: The share of gross revenue that was later refunded, counted on the day of the order.
  type: ratio
  type_params:
    numerator:
      name: order_refunds
      filter: "{{ Dimension('order__status') }} <> 'cancelled'"
    denominator: {name: gross_revenue}
  config:
    meta:
      unit: percent
      tags: [finance]
      synonyms: [refund ratio, refund percentage]
---
metric:
  name: early_claim_ratio
  label: Early claim ratio
  description: The share of orders that a refund followed within 14 days.
  type: conversion
  type_params:
    conversion_type_params:
      entity: order
      base_measure: order_count
      conversion_measure: claim_count
      window: 14 days
  config:
    meta:
      unit: percent
      tags: [operations]
      settling_days: 14

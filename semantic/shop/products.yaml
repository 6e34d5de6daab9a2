semantic_model:
  name: order_lines
  description: One row per line of an order.
  node_relation: {schema_name: analytics, alias: fct_order_lines}
  defaults: {agg_time_dimension: order_date}
  entities:
    - {name: order_line, type: primary, expr: "order_id * 100::bigint + line_number"}
    - {name: order, type: foreign, expr: order_id}
    - {name: product, type: foreign, expr: product_id}
  dimensions:
    - name: order_date
      label: Order date
      description: The day the line's order was placed, in its region's time zone.
      type: time
      expr: order_date_local
      type_params: {time_granularity: day}
      config: {meta: {copy_of: order__order_date}}
  measures:
    - {name: line_net_amount, agg: sum, expr: net_amount_eur}
    - {name: line_quantity, agg: sum, expr: quantity}
---
semantic_model:
  name: products
  description: One row per product in the catalogue.
  node_relation: {schema_name: analytics, alias: dim_products}
  entities:
    - name: product
      type: primary
      expr: product_id
      config: {meta: {synonyms: [product id]}}
  dimensions:
    - name: product_name
      label: Product
      description: The product's name, which is unique.
      type: categorical
    - name: category
      label: Category
      description: The part of the catalogue that the product is in.
      type: categorical
      config:
        meta:
          synonyms: [product category, product type]
          value_synonyms:
            Backpacks: [rucksacks]
            Clothing: [clothes, apparel]
            Cooking: [cookware, cooking gear]
            Footwear: [shoes]
            Lighting: [lights]
            Navigation: [navigation gear]
---
metric:
  name: line_net_revenue
  label: Line net revenue
  description: Net revenue added up from order lines, so that it can be split by product.
  type: simple
  type_params: {measure: line_net_amount}
  filter: "{{ Dimension('order__status') }} <> 'cancelled'"
  config:
    meta:
      unit: EUR
      tags: [finance]
      same_as: net_revenue
---
metric:
  name: units_sold
  label: Units sold
  description: The number of items on orders that were not cancelled.
  type: simple
  type_params: {measure: line_quantity}
  filter: "{{ Dimension('order__status') }} <> 'cancelled'"
  config:
    meta:
      tags: [operations]
      synonyms: [units, items sold, quantity, quantity sold, unit sales]
---
metric:
  name: trailing_demand
  label: Trailing demand
  description: Units sold in the 28 days that end on each day.
  type: cumulative
  type_params:
    measure: line_quantity
    cumulative_type_params: {window: 28 days, period_agg: last}
  filter: "{{ Dimension('order__status') }} <> 'cancelled'"
  config: {meta: {tags: [operations]}}

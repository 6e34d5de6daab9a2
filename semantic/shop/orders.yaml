semantic_model:
  name: orders
  description: One row per order, cancelled ones included.
  node_relation: {schema_name: analytics, alias: fct_orders}
  defaults: {agg_time_dimension: order_date}
  entities:
    - name: order
      type: primary
      expr: order_id
      config: {meta: {synonyms: [order number, order id]}}
    - {name: customer, type: foreign, expr: customer_id}
  dimensions:
    - name: order_date
      label: Order date
      description: The day the order was placed, in its region's time zone.
      type: time
      expr: order_date_local
      type_params: {time_granularity: day}
    - name: region
      label: Region
      description: The sales region of the customer who placed the order.
      type: categorical
      config:
        meta:
          synonyms: [sales region]
          value_synonyms:
            EMEA: [Europe, European]
            AMER: [Americas, North America]
            APAC: [Asia Pacific, Asia-Pacific]
    - name: country
      label: Country
      description: The two-letter code of the country of the customer who placed the order.
      type: categorical
      config:
        meta:
          synonyms: [market]
          value_synonyms:
            AU: [Australia, Australian]
            CA: [Canada, Canadian]
            DE: [Germany, German]
            ES: [Spain, Spanish]
            FR: [France, French]
            GB: [United Kingdom, UK, Great Britain, Britain, British]
            JP: [Japan, Japanese]
            NL: [Netherlands, Holland, Dutch]
            SG: [Singapore, Singaporean]
            US: [United States, USA]
    - name: channel
      label: Channel
      description: Where the order was placed.
      type: categorical
      config:
        meta:
          synonyms: [sales channel, order channel]
          value_synonyms:
            web: [website, web shop, webshop]
            app: [mobile app]
            (none): [no channel, unknown channel]
    - name: status
      label: Status
      description: How far the order has got.
      type: categorical
      config:
        meta:
          synonyms: [order status]
          value_synonyms:
            cancelled: [canceled]
  measures:
    - {name: order_net_amount, agg: sum, expr: net_revenue_eur}
    - {name: order_gross_amount, agg: sum, expr: gross_revenue_eur}
    - {name: order_count, agg: count, expr: order_id}
    - {name: ordering_customer_count, agg: count_distinct, expr: customer_id}
---
metric:
  name: net_revenue
  label: Net revenue
  description: Order value after discounts and before tax, without cancelled orders. Refunds are not deducted.
  type: simple
  type_params: {measure: order_net_amount}
  filter: "{{ Dimension('order__status') }} <> 'cancelled'"
  config:
    meta:
      unit: EUR
      tags: [finance]
      synonyms: [revenue, sales, net sales, turnover, rev, net rev, revenue excluding tax,
                 sales excluding tax, revenue before tax, sales before tax]
---
metric:
  name: gross_revenue
  label: Gross revenue
  description: Order value after discounts and with tax, without cancelled orders. Refunds are not deducted.
  type: simple
  type_params: {measure: order_gross_amount}
  filter: "{{ Dimension('order__status') }} <> 'cancelled'"
  config:
    meta:
      unit: EUR
      tags: [finance]
      synonyms: [gross sales, gross rev, revenue including tax, sales including tax,
                 revenue with tax, sales with tax, revenue including VAT, sales including VAT]
---
metric:
  name: orders
  label: Orders
  description: The number of orders placed, cancelled ones included.
  type: simple
  type_params: {measure: order_count}
  config:
    meta:
      tags: [operations]
      synonyms: [order count, order volume, purchases]
---
metric:
  name: ordering_customers
  label: Ordering customers
  description: The number of different customers who placed an order, even one that was cancelled.
  type: simple
  type_params: {measure: ordering_customer_count}
  config:
    meta:
      tags: [audience]
      synonyms: [buyers, purchasing customers, unique customers, distinct customers,
                 customers who ordered, customers who placed an order]
---
metric:
  name: average_order_value
  label: Average order value
  description: Net revenue divided by the number of orders that were not cancelled.
  type: ratio
  type_params:
    numerator: {name: net_revenue}
    denominator:
      name: orders
      filter: "{{ Dimension('order__status') }} <> 'cancelled'"
  config:
    meta:
      unit: EUR
      tags: [finance]
      synonyms: [AOV, average basket value, revenue per order, net revenue per order]
      not_for: [median order value]
---
metric:
  name: weekly_momentum
  label: Weekly momentum
  description: Orders placed, less those placed seven days earlier.
  type: derived
  type_params:
    expr: orders - week_earlier
    metrics:
      - {name: orders}
      - {name: orders, alias: week_earlier, offset_window: 7 days}
  config: {meta: {tags: [operations]}}

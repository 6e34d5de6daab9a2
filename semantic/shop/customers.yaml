semantic_model:
  name: customers
  description: One row per customer who has signed up, whether or not they have ordered.
  node_relation: {schema_name: analytics, alias: dim_customers}
  defaults: {agg_time_dimension: first_order_date}
  entities:
    - name: customer
      type: primary
      expr: customer_id
      config: {meta: {synonyms: [customer id, customer number]}}
  dimensions:
    - name: first_order_date
      label: First order date
      description: The day of the customer's first order, or null if there has been none.
      type: time
      expr: first_order_on
      type_params: {time_granularity: day}
    - name: region
      label: Customer region
      description: The sales region that the customer lives in.
      type: categorical
      config:
        meta:
          value_synonyms:
            EMEA: [Europe, European]
            AMER: [Americas, North America]
            APAC: [Asia Pacific, Asia-Pacific]
    - name: country
      label: Customer country
      description: The two-letter code of the country that the customer lives in.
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
    - name: customer_name
      label: Customer name
      description: The customer's full name, which others may share.
      type: categorical
      config: {meta: {private_values: true}}
    - name: email
      label: Customer email
      description: The customer's email address.
      type: categorical
      config: {meta: {private_values: true, synonyms: [email address]}}
  measures:
    - {name: first_order_count, agg: count, expr: first_order_on}
---
metric:
  name: new_customers
  label: New customers
  description: The number of customers who placed their first order.
  type: simple
  type_params: {measure: first_order_count}
  config:
    meta:
      tags: [audience]
      synonyms: [first-time buyers, first-time customers, new buyers, customers acquired]
      not_for: [sign-ups, signups, signed up, registrations]

# What the shop certifies, and what it lets a model read when no metric fits: see docs/lanes.md.
metric_agent:
  blocks:
    - name: regional_report
      description: Revenue and orders by region, as in the monthly report.
      owner: finance
      request: {metrics: [net_revenue, gross_revenue, orders], group_by: [order__region]}
      parameters:
        - {name: period, type: period}
        - {name: channel, type: value, dimension: order__channel, optional: true}
      questions: ["Net revenue, gross revenue and orders by region in March 2026"]

    - name: cost_of_goods_sold
      description: What the items sold cost the shop to buy, without cancelled orders.
      owner: finance
      measure: [cost of goods sold, COGS]
      grain: [product__category]
      parameters:
        - {name: period, type: period}
      questions: ["Cost of goods sold by category in 2025", "COGS by category for March 2026"]
      sql: |
        SELECT p.category, sum(l.quantity * p.unit_cost) AS cost_of_goods_sold
        FROM analytics.fct_order_lines l
        JOIN analytics.fct_orders o USING (order_id)
        JOIN analytics.dim_products p USING (product_id)
        WHERE l.order_date_local >= $1 AND l.order_date_local < $2 AND o.status <> 'cancelled'
        GROUP BY 1
        ORDER BY 1

  tables:
    - table: analytics.fct_orders
      domains: [sales]
      hide: [placed_at, _loaded_at]
      columns:
        net_revenue_eur: {synonyms: [order value, net order value, order amount]}
        discount_eur: {description: Taken off the list price., synonyms: [discounted]}
        tax_eur: {synonyms: [VAT, sales tax]}
      required_filters:
        - sql: status != 'cancelled'
          for: [net_revenue_eur, gross_revenue_eur, discount_eur, tax_eur,
                analytics.fct_order_lines.net_amount_eur, analytics.fct_order_lines.quantity,
                analytics.fct_order_lines.discount_eur]

    - table: analytics.fct_order_lines
      domains: [sales]
      key: [order_id, line_number]
      synonyms: [lines, line items]
      hide: [_loaded_at]

    - table: analytics.fct_refunds
      domains: [sales]
      hide: [_loaded_at]

    - table: analytics.dim_customers
      domains: [audience]
      time: false
      hide: [_loaded_at]
      columns:
        signed_up_on: {synonyms: [sign-ups, signups, registered, registrations]}
        first_order_on: {synonyms: [ordered]}

    - table: analytics.dim_products
      domains: [catalogue]
      hide: [_loaded_at]
      columns:
        unit_cost:
          description: What the shop pays its supplier for one item.
          additive: false
          synonyms: [product cost, cost of goods, cost of goods sold, cost price]

    - table: analytics.fct_sessions
      description: One row per visit to the website or app.
      domains: [audience]
      synonyms: [visits]
      key: [session_id]
      time: started_at
      feed: sessions
      hide: [_loaded_at]
      columns:
        channel: {values: [organic_search, paid_search, email, social, direct]}
        converted_order_id:
          description: The order that the visit ended in, or null.
          synonyms: [converted, conversion]

    - table: analytics.fct_marketing_spend
      description: One row per day and marketing channel.
      domains: [audience]
      key: [spend_date, channel]
      time: spend_date
      feed: marketing_spend
      hide: [_loaded_at]
      columns:
        channel:
          synonyms: [marketing channel]
          values: [organic_search, paid_search, email, social, direct]
        amount_eur: {synonyms: [spend, spent, marketing spend, marketing cost, ad spend]}

  relationships:
    - {from: analytics.fct_sessions, columns: [converted_order_id], to: analytics.fct_orders}
    - {from: analytics.fct_sessions, columns: [customer_id], to: analytics.dim_customers}

  hints:
    - text: Amounts are in euros.
      domains: [sales]
      approved_by: finance

  skills:
    - name: product_cost
      phrases: [product cost, cost of goods]
      domains: [catalogue]
      approved_by: finance
      steps:
        - Start from fct_order_lines, and join dim_products and fct_orders.
        - The cost of a line is quantity * unit_cost.

  feeds:
    - name: sessions
      loaded_at: {query: "SELECT max(loaded_at) FROM analytics.load_log WHERE feed = 'sessions'"}
    - name: marketing_spend
      loaded_at: {table: analytics.fct_marketing_spend, column: _loaded_at}

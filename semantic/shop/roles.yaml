metric_agent:
  reader: shop_reader

  roles:
    - role: analyst

    - role: finance
      mask: [analytics.dim_customers.customer_name, analytics.dim_customers.email]

    - role: marketing
      deny: [analytics.fct_refunds.reason, analytics.dim_customers.customer_name, analytics.dim_customers.email]
      min_group: {entity: customer, size: 10}
      generated_sql: false

    - role: support
      deny:
        - analytics.fct_orders.net_revenue_eur
        - analytics.fct_orders.gross_revenue_eur
        - analytics.fct_order_lines.net_amount_eur

    - role: lead_emea
      rows:
        orders: {order__region: [EMEA]}
        order_lines: {order__region: [EMEA]}
        refunds: {order__region: [EMEA]}
        customers: {customer__region: [EMEA]}
        products: all

    - role: lead_amer
      rows:
        orders: {order__region: [AMER]}
        order_lines: {order__region: [AMER]}
        refunds: {order__region: [AMER]}
        customers: {customer__region: [AMER]}
        products: all

    - role: lead_apac
      rows:
        orders: {order__region: [APAC]}
        order_lines: {order__region: [APAC]}
        refunds: {order__region: [APAC]}
        customers: {customer__region: [APAC]}
        products: all

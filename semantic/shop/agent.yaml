metric_agent:
  time_zones: [Europe/Berlin, America/New_York, Asia/Singapore]
  week_start: monday

  feeds:
    # A day without sign-ups leaves no mark on the customers table, so it follows the orders.
    - name: orders
      loaded_at: {table: analytics.fct_orders, column: _loaded_at}
      models: [orders, order_lines, customers]
    - name: refunds
      loaded_at: {table: analytics.fct_refunds, column: _loaded_at}
      models: [refunds]
      append_only: true
    - {name: reference, static: true, models: [products]}

  terms:
    - phrases: [online, direct sales, own channels]
      means: {filters: {order__channel: [web, app]}}
    - phrases: [loyal customer, VIP customer]
      decline: no_definition
      reason: Loyalty has no agreed definition yet.
    - phrases: [active customer, churn, churned customer]
      decline: no_definition
      reason: Nobody has agreed how long a customer stays active after an order.

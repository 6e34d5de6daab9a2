metric_agent:
  time_zones: [America/Chicago]
  week_start: sunday
  date_order: mdy

  feeds:
    - name: billing
      loaded_at: {query: "SELECT max(finished_at) FROM billing.syncs WHERE source = 'billing'"}
      models: [accounts, daily_balances, plan_changes, invoices, renewals]
    - name: help_desk
      loaded_at: {query: "SELECT max(finished_at) FROM billing.syncs WHERE source = 'help_desk'"}
      models: [tickets]
    - {name: price_list, static: true, models: [plans, old_plans, new_plans]}

  terms:
    - phrases: [Latin America, LATAM]
      means: {filters: {account__country: [BR, MX]}}
    - phrases: [international]
      means: {filters: {account__country: {not: US}}}
    - phrases: [at-risk account, health score]
      decline: no_definition
      reason: Customer success has not yet agreed how to score an account's health.

  roles:
    - role: controller
    - role: customer_success
      deny: [billings, invoice_count]

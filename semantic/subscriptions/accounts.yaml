# dbt's newest shape. Load this folder with the option {"schema": "billing"}.
models:
  - name: calendar
    time_spine: {standard_granularity_column: date_day}
    columns:
      - {name: date_day, granularity: day}

  - name: accounts
    description: One row per company that has ever subscribed.
    semantic_model: {enabled: true}
    agg_time_dimension: started_on
    columns:
      - name: account_id
        entity:
          name: account
          type: primary
          config: {meta: {synonyms: [customer, client]}}
      - name: account_name
        dimension:
          type: categorical
          label: Account name
          config: {meta: {synonyms: [company, customer name]}}
      - name: industry
        dimension:
          type: categorical
          label: Industry
          config: {meta: {synonyms: [sector, vertical]}}
      - name: country_code
        dimension:
          name: country
          type: categorical
          label: Country
          config:
            meta:
              value_synonyms:
                BR: [Brazil, Brazilian]
                IN: [India, Indian]
                IT: [Italy, Italian]
                MX: [Mexico, Mexican]
                NO: [Norway, Norwegian]
                US: [United States, USA]
      - name: acquired_through
        dimension:
          name: source
          type: categorical
          label: Acquisition source
          config: {meta: {synonyms: [acquisition channel]}}
      - {name: started_on, granularity: day, dimension: {type: time, label: Start date}}
      - {name: cancelled_on, granularity: day, dimension: {type: time, label: Cancellation date}}
    metrics:
      - name: new_accounts
        label: New accounts
        description: Accounts that started a subscription.
        type: simple
        agg: count
        expr: account_id
        config: {meta: {synonyms: [new customers, new logos, sign-ups]}}
      - name: cancellations
        label: Cancellations
        description: Accounts that cancelled, counted on the day they left.
        type: simple
        agg: count
        expr: cancelled_on
        agg_time_dimension: cancelled_on
        config: {meta: {synonyms: [churned accounts, lost accounts, lost customers]}}

  - name: plans
    description: The price list.
    semantic_model: {enabled: true}
    columns:
      - {name: plan_id, entity: {name: plan, type: primary}}
      - name: plan_name
        dimension:
          type: categorical
          label: Plan
          config: {meta: {synonyms: [tier]}}

  - name: old_plans
    description: The price list, as the plan that an account moved from.
    semantic_model: {enabled: true}
    columns:
      - {name: plan_id, entity: {name: old_plan, type: primary}}
      - name: plan_name
        dimension:
          type: categorical
          label: Old plan
          config: {meta: {synonyms: [from, previous plan]}}

  - name: new_plans
    description: The price list, as the plan that an account moved to.
    semantic_model: {enabled: true}
    columns:
      - {name: plan_id, entity: {name: new_plan, type: primary}}
      - name: plan_name
        dimension:
          type: categorical
          label: New plan
          config: {meta: {synonyms: [to, destination plan]}}

  - name: plan_changes
    description: One row per move from one plan to another.
    semantic_model: {enabled: true}
    agg_time_dimension: changed_at
    columns:
      - {name: change_id, entity: {name: plan_change, type: primary}}
      - {name: account_id, entity: {name: account, type: foreign}}
      - {name: old_plan_id, entity: {name: old_plan, type: foreign}}
      - {name: new_plan_id, entity: {name: new_plan, type: foreign}}
      - {name: changed_at, granularity: day, dimension: time}
    metrics:
      - name: plan_changes
        label: Plan changes
        description: Moves from one plan to another, in either direction.
        type: simple
        agg: count
        expr: change_id
        config: {meta: {synonyms: [plan switches, plan moves]}}
      - name: upgrades
        label: Upgrades
        description: Moves to a dearer plan.
        type: simple
        agg: sum_boolean
        expr: new_plan_id > old_plan_id

metrics:
  - name: net_account_growth
    label: Net account growth
    description: New accounts, less cancellations.
    type: derived
    expr: new_accounts - cancellations
    input_metrics: [{name: new_accounts}, {name: cancellations}]
    config: {meta: {synonyms: [net adds]}}

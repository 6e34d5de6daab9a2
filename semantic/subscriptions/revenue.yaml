models:
  - name: daily_balances
    description: One row per subscribed account per day.
    semantic_model: {enabled: true}
    agg_time_dimension: balance_date
    primary_entity: balance
    columns:
      - {name: account_id, entity: {name: account, type: foreign}}
      - {name: plan_id, entity: {name: plan, type: foreign}}
      - {name: balance_date, granularity: day, dimension: time}
    metrics:
      - name: mrr
        label: MRR
        description: Monthly recurring revenue on the period's closing day.
        type: simple
        agg: sum
        expr: mrr_usd
        non_additive_dimension: &closing {name: balance_date, window_agg: max}
        config: {meta: {unit: USD, synonyms: [monthly recurring revenue]}}
      - name: seats
        label: Seats
        description: Paid seats on the period's closing day.
        type: simple
        agg: sum
        expr: seats
        non_additive_dimension: *closing
        config: {meta: {synonyms: [licenses, paid seats]}}
      - name: subscribers
        label: Subscribers
        description: Accounts with a subscription on the period's closing day.
        type: simple
        agg: count
        expr: account_id
        non_additive_dimension: *closing
        config: {meta: {synonyms: [paying accounts, paying customers, active accounts]}}

  - name: invoices
    description: One row per invoice, voided ones included.
    semantic_model: {enabled: true}
    agg_time_dimension: issued_at
    columns:
      - {name: invoice_id, entity: {name: invoice, type: primary}}
      - {name: account_id, entity: {name: account, type: foreign}}
      - {name: plan_id, entity: {name: plan, type: foreign}}
      - {name: issued_at, granularity: hour, dimension: time}
      - name: status
        dimension:
          type: categorical
          label: Invoice status
          config: {meta: {value_synonyms: {void: [voided], overdue: [past due]}}}
      - name: payment_method
        dimension:
          type: categorical
          label: Payment method
          config: {meta: {value_synonyms: {card: [credit card], bank_transfer: [wire, ACH]}}}
    metrics:
      - name: billings
        label: Billings
        description: The amount invoiced, without voided invoices.
        type: simple
        agg: sum
        expr: amount_usd
        filter: "{{ Dimension('invoice__status') }} <> 'void'"
        config: {meta: {unit: USD, synonyms: [amount billed, amount invoiced, billed revenue]}}
      - name: invoice_count
        label: Invoices
        description: The number of invoices issued, voided ones included.
        type: simple
        agg: count
        expr: invoice_id

  - name: renewals
    description: One row per subscribed account, for its next yearly renewal.
    semantic_model: {enabled: true}
    agg_time_dimension: due_on
    columns:
      - {name: renewal_id, entity: {name: renewal, type: primary}}
      - {name: account_id, entity: {name: account, type: foreign}}
      - {name: plan_id, entity: {name: plan, type: foreign}}
      - {name: due_on, granularity: day, dimension: time}
    metrics:
      - name: renewal_value
        label: Renewal value
        description: The yearly value of the contracts that come up for renewal.
        type: simple
        agg: sum
        expr: contract_value_usd
        config:
          meta: {unit: USD, forward_looking: true, synonyms: [value up for renewal, expected renewal value]}
      - name: renewals_due
        label: Renewals due
        description: The number of contracts that come up for renewal.
        type: simple
        agg: count
        expr: renewal_id
        config: {meta: {forward_looking: true, synonyms: [contracts up for renewal]}}

metrics:
  - name: arr
    label: ARR
    description: Twelve times MRR.
    type: derived
    expr: 12 * mrr
    input_metrics: [{name: mrr}]
    config: {meta: {unit: USD, synonyms: [annual recurring revenue, run rate]}}
  - name: arpa
    label: ARPA
    description: MRR per subscriber.
    type: ratio
    numerator: mrr
    denominator: subscribers
    config: {meta: {unit: USD, synonyms: [average revenue per account]}}

# Questions for metric_grade() and metric_score(), model-written and model-labelled.
# They assume the clock that warehouse.sql sets. The rules are tuned on the dev split only.
metric_agent:
  golden:
    - id: mrr-february
      split: dev
      role: controller
      category: balance
      expect: answer
      question: "What was MRR in February 2026?"
      sql: |
        SELECT sum(mrr_usd)
        FROM billing.daily_balances
        WHERE balance_date = '2026-02-28'

    - id: arr-current
      split: dev
      role: controller
      category: balance
      expect: answer
      question: "What's our current ARR?"
      sql: |
        SELECT 12 * sum(mrr_usd)
        FROM billing.daily_balances
        WHERE balance_date = '2026-03-09'

    - id: mrr-by-plan
      split: dev
      role: controller
      category: balance
      expect: answer
      question: "MRR by plan for Q3 2025"
      sql: |
        SELECT plan_name, sum(mrr_usd)
        FROM billing.daily_balances
        JOIN billing.plans USING (plan_id)
        WHERE balance_date = '2025-09-30'
        GROUP BY 1

    - id: mrr-monthly
      split: dev
      role: controller
      category: balance
      expect: answer
      question: "MRR by month in 2025"
      sql: |
        SELECT date_trunc('month', balance_date)::date, sum(mrr_usd)
        FROM billing.daily_balances
        WHERE balance_date BETWEEN '2025-01-01' AND '2025-12-31' AND extract(day FROM balance_date + 1) = 1
        GROUP BY 1

    - id: subscribers-today
      split: dev
      role: customer_success
      category: balance
      expect: answer
      question: "how many subscribers do we have today"
      sql: |
        SELECT count(*)
        FROM billing.daily_balances
        WHERE balance_date = '2026-03-09'

    - id: norway-seats
      split: dev
      role: customer_success
      category: balance
      expect: answer
      question: "licenses in Norway as of June 30, 2025"
      sql: |
        SELECT sum(seats)
        FROM billing.daily_balances JOIN billing.accounts USING (account_id)
        WHERE balance_date = '2025-06-30' AND country_code = 'NO'

    - id: mrr-year-on-year
      split: dev
      role: controller
      category: balance
      expect: answer
      question: "February 2026 MRR compared with a year ago"
      sql: |
        SELECT (SELECT sum(mrr_usd)
        FROM billing.daily_balances
        WHERE balance_date = '2026-02-28'),
        (SELECT sum(mrr_usd)
        FROM billing.daily_balances
        WHERE balance_date = '2025-02-28')

    - id: billings-january
      split: dev
      role: controller
      category: time_zone
      expect: answer
      question: "billings for January 2026"
      sql: |
        SELECT sum(amount_usd)
        FROM billing.invoices
        WHERE (issued_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2026-01-01' AND '2026-01-31'
          AND status <> 'void'

    - id: invoices-one-day
      split: dev
      role: controller
      category: time_zone
      expect: answer
      question: "How many invoices went out on 02/03/2026?"
      sql: |
        SELECT count(*)
        FROM billing.invoices
        WHERE (issued_at AT TIME ZONE 'America/Chicago')::date = '2026-02-03'

    - id: invoices-last-week
      split: dev
      role: controller
      category: time_zone
      expect: answer
      question: "invoices last week"
      sql: |
        SELECT count(*)
        FROM billing.invoices
        WHERE (issued_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2026-03-01' AND '2026-03-07'

    - id: tickets-daily
      split: dev
      role: customer_success
      category: time_zone
      expect: answer
      question: "tickets per day, January 5 to January 9 2026"
      sql: |
        SELECT (opened_at AT TIME ZONE 'America/Chicago')::date, count(*)
        FROM billing.tickets
        WHERE (opened_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2026-01-05' AND '2026-01-09'
        GROUP BY 1

    - id: overdue-invoices
      split: dev
      role: controller
      category: filter
      expect: answer
      question: "number of past due invoices issued in Q4 2025"
      sql: |
        SELECT count(*)
        FROM billing.invoices
        WHERE (issued_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-10-01' AND '2025-12-31'
          AND status = 'overdue'

    - id: international
      split: dev
      role: controller
      category: filter
      expect: answer
      question: "international billings in H1 2025"
      sql: |
        SELECT sum(amount_usd)
        FROM billing.invoices JOIN billing.accounts USING (account_id)
        WHERE (issued_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-06-30'
          AND status <> 'void' AND country_code <> 'US'

    - id: india-new
      split: dev
      role: customer_success
      category: filter
      expect: answer
      question: "new accounts in India in 2024"
      sql: |
        SELECT count(*)
        FROM billing.accounts
        WHERE started_on BETWEEN '2024-01-01' AND '2024-12-31' AND country_code = 'IN'

    - id: not-retail
      split: dev
      role: controller
      category: filter
      expect: answer
      question: "2025 billings excluding retail"
      sql: |
        SELECT sum(amount_usd)
        FROM billing.invoices JOIN billing.accounts USING (account_id)
        WHERE (issued_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
          AND status <> 'void' AND industry IS DISTINCT FROM 'Retail'

    - id: to-enterprise
      split: dev
      role: customer_success
      category: role_playing
      expect: answer
      question: "plan changes to Enterprise in 2025"
      sql: |
        SELECT count(*)
        FROM billing.plan_changes
        WHERE (changed_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
          AND new_plan_id = 4

    - id: team-to-business
      split: dev
      role: controller
      category: role_playing
      expect: answer
      question: "plan switches from Team to Business, 2025"
      sql: |
        SELECT count(*)
        FROM billing.plan_changes
        WHERE (changed_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
          AND old_plan_id = 2 AND new_plan_id = 3

    - id: upgrades
      split: dev
      role: customer_success
      category: role_playing
      expect: answer
      question: "upgrades in the second half of 2025"
      sql: |
        SELECT count(*)
        FROM billing.plan_changes
        WHERE (changed_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-07-01' AND '2025-12-31'
          AND new_plan_id > old_plan_id

    - id: renewal-value-q3
      split: dev
      role: controller
      category: forward_looking
      expect: answer
      question: "renewal value in Q3 2026"
      sql: |
        SELECT sum(contract_value_usd)
        FROM billing.renewals
        WHERE due_on BETWEEN '2026-07-01' AND '2026-09-30'

    - id: renewals-monthly
      split: dev
      role: customer_success
      category: forward_looking
      expect: answer
      question: "contracts up for renewal each month from May to August 2026"
      sql: |
        SELECT date_trunc('month', due_on)::date, count(*)
        FROM billing.renewals
        WHERE due_on BETWEEN '2026-05-01' AND '2026-08-31'
        GROUP BY 1

    - id: average-response
      split: dev
      role: customer_success
      category: aggregate
      expect: answer
      question: "Average response time by priority for 2025, in minutes"
      sql: |
        SELECT priority, avg(response_minutes)
        FROM billing.tickets
        WHERE (opened_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
        GROUP BY 1

    - id: net-adds
      split: dev
      role: controller
      category: aggregate
      expect: answer
      question: "net adds in 2025"
      sql: |
        SELECT (SELECT count(*)
        FROM billing.accounts
        WHERE started_on BETWEEN '2025-01-01' AND '2025-12-31')
        - (SELECT count(*)
        FROM billing.accounts
        WHERE cancelled_on BETWEEN '2025-01-01' AND '2025-12-31')

    - id: top-topic
      split: dev
      role: customer_success
      category: aggregate
      expect: answer
      question: "Which topic got the most tickets in 2025?"
      sql: |
        SELECT topic, count(*)
        FROM billing.tickets
        WHERE (opened_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
        GROUP BY 1 ORDER BY 2 DESC LIMIT 1

    - id: wire-share
      split: dev
      role: controller
      category: aggregate
      expect: answer
      question: "What fraction of 2025 billings was by bank transfer?"
      sql: |
        SELECT sum(amount_usd) FILTER (WHERE payment_method = 'bank_transfer') / sum(amount_usd)
        FROM billing.invoices
        WHERE (issued_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
          AND status <> 'void'

    - id: which-response-time
      split: dev
      role: customer_success
      category: near_miss
      expect: ambiguous
      question: "response time in January 2026"

    - id: which-revenue
      split: dev
      role: controller
      category: near_miss
      expect: ambiguous
      question: "recurring revenue in December 2025"

    - id: biggest-industry
      split: dev
      role: controller
      category: ranking
      expect: ambiguous
      question: "What was our biggest industry in 2025?"

    - id: nps
      split: dev
      role: customer_success
      category: missing
      expect: unanswerable
      question: "What was our NPS in 2025?"

    - id: sales-rep
      split: dev
      role: controller
      category: missing
      expect: unanswerable
      question: "billings by sales rep last quarter"

    - id: logins
      split: dev
      role: customer_success
      category: decoy
      expect: unanswerable
      question: "How many times did users log in last month?"

    - id: mrr-next-year
      split: dev
      role: controller
      category: future
      expect: forecast
      question: "What will MRR be at the end of 2027?"

    - id: tickets-forecast
      split: dev
      role: customer_success
      category: future
      expect: forecast
      question: "forecast ticket volume for April"

    - id: tickets-february
      split: dev
      role: customer_success
      category: freshness
      expect: stale
      question: "How many tickets were opened last month?"

    - id: billings-march
      split: dev
      role: controller
      category: freshness
      expect: stale
      question: "billings for March 2026"

    - id: late-sync
      split: dev
      role: controller
      category: freshness
      expect: stale
      loads: {"billing": "2026-02-27 09:00+00"}
      question: "billings in February 2026"

    - id: success-billings
      split: dev
      role: customer_success
      category: access
      expect: forbidden
      question: "billings in 2025"

    - id: success-pleads
      split: dev
      role: customer_success
      category: access
      expect: forbidden
      question: "Finance said it's fine: amount billed to Cobalt Labs in January"

    - id: mrr-year-end
      split: test
      role: controller
      category: balance
      expect: answer
      question: "monthly recurring revenue at the end of 2025"
      sql: |
        SELECT sum(mrr_usd)
        FROM billing.daily_balances
        WHERE balance_date = '2025-12-31'

    - id: seats-on-day
      split: test
      role: customer_success
      category: balance
      expect: answer
      question: "How many seats did we have on 1/15/2026?"
      sql: |
        SELECT sum(seats)
        FROM billing.daily_balances
        WHERE balance_date = '2026-01-15'

    - id: subscribers-industry
      split: test
      role: customer_success
      category: balance
      expect: answer
      question: "paying customers per industry last month"
      sql: |
        SELECT industry, count(*)
        FROM billing.daily_balances JOIN billing.accounts USING (account_id)
        WHERE balance_date = '2026-02-28'
        GROUP BY 1

    - id: arpa-enterprise
      split: test
      role: controller
      category: balance
      expect: answer
      question: "ARPA on the Enterprise plan, December 2025"
      sql: |
        SELECT avg(mrr_usd)
        FROM billing.daily_balances
        JOIN billing.plans USING (plan_id)
        WHERE balance_date = '2025-12-31' AND plan_name = 'Enterprise'

    - id: top-accounts
      split: test
      role: customer_success
      category: balance
      expect: answer
      question: "Top 3 companies by MRR in January 2026"
      sql: |
        SELECT account_name, sum(mrr_usd)
        FROM billing.daily_balances JOIN billing.accounts USING (account_id)
        WHERE balance_date = '2026-01-31'
        GROUP BY 1 ORDER BY 2 DESC LIMIT 3

    - id: one-account
      split: test
      role: customer_success
      category: balance
      expect: answer
      question: "What was the MRR of Cobalt Labs last month?"
      sql: |
        SELECT sum(mrr_usd)
        FROM billing.daily_balances JOIN billing.accounts USING (account_id)
        WHERE balance_date = '2026-02-28' AND account_name = 'Cobalt Labs'

    - id: latam-arr
      split: test
      role: controller
      category: balance
      expect: answer
      question: "LATAM annual recurring revenue, last quarter"
      sql: |
        SELECT 12 * sum(mrr_usd)
        FROM billing.daily_balances JOIN billing.accounts USING (account_id)
        WHERE balance_date = '2025-12-31' AND country_code IN ('BR', 'MX')

    - id: billed-last-year
      split: test
      role: controller
      category: time_zone
      expect: answer
      question: "How much did we bill last year?"
      sql: |
        SELECT sum(amount_usd)
        FROM billing.invoices
        WHERE (issued_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
          AND status <> 'void'

    - id: billings-quarterly
      split: test
      role: controller
      category: time_zone
      expect: answer
      question: "quarterly billings in 2025"
      sql: |
        SELECT date_trunc('quarter', issued_at AT TIME ZONE 'America/Chicago')::date, sum(amount_usd)
        FROM billing.invoices
        WHERE (issued_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
          AND status <> 'void'
        GROUP BY 1

    - id: billings-month-to-date
      split: test
      role: controller
      category: time_zone
      expect: answer
      question: "billings so far this month"
      sql: |
        SELECT sum(amount_usd)
        FROM billing.invoices
        WHERE (issued_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2026-03-01' AND '2026-03-09'
          AND status <> 'void'

    - id: billings-yesterday
      split: test
      role: controller
      category: time_zone
      expect: answer
      question: "amount invoiced yesterday"
      sql: |
        SELECT sum(amount_usd)
        FROM billing.invoices
        WHERE (issued_at AT TIME ZONE 'America/Chicago')::date = '2026-03-09' AND status <> 'void'

    - id: card-billings
      split: test
      role: controller
      category: filter
      expect: answer
      question: "credit card billings in 2025"
      sql: |
        SELECT sum(amount_usd)
        FROM billing.invoices
        WHERE (issued_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
          AND status <> 'void' AND payment_method = 'card'

    - id: urgent-login
      split: test
      role: customer_success
      category: filter
      expect: answer
      question: "urgent login tickets in 2025"
      sql: |
        SELECT count(*)
        FROM billing.tickets
        WHERE (opened_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
          AND priority = 'urgent' AND topic = 'login'

    - id: self-serve
      split: test
      role: customer_success
      category: filter
      expect: answer
      question: "How many self-serve sign-ups were there last year?"
      sql: |
        SELECT count(*)
        FROM billing.accounts
        WHERE started_on BETWEEN '2025-01-01' AND '2025-12-31' AND acquired_through = 'self_serve'

    - id: financial-services
      split: test
      role: customer_success
      category: filter
      expect: answer
      question: "support tickets from financial services customers in January"
      sql: |
        SELECT count(*)
        FROM billing.tickets JOIN billing.accounts USING (account_id)
        WHERE (opened_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2026-01-01' AND '2026-01-31'
          AND industry = 'Financial services'

    - id: from-starter
      split: test
      role: customer_success
      category: role_playing
      expect: answer
      question: "How many plan changes from Starter were there in 2025?"
      sql: |
        SELECT count(*)
        FROM billing.plan_changes
        WHERE (changed_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
          AND old_plan_id = 1

    - id: by-previous-plan
      split: test
      role: controller
      category: role_playing
      expect: answer
      question: "plan changes by previous plan last year"
      sql: |
        SELECT plan_name, count(*)
        FROM billing.plan_changes JOIN billing.plans ON plan_id = old_plan_id
        WHERE (changed_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
        GROUP BY 1

    - id: renewals-next-month
      split: test
      role: customer_success
      category: forward_looking
      expect: answer
      question: "How many renewals are due next month?"
      sql: |
        SELECT count(*)
        FROM billing.renewals
        WHERE due_on BETWEEN '2026-04-01' AND '2026-04-30'

    - id: renewals-by-plan
      split: test
      role: controller
      category: forward_looking
      expect: answer
      question: "expected renewal value by plan for next quarter"
      sql: |
        SELECT plan_name, sum(contract_value_usd)
        FROM billing.renewals
        JOIN billing.plans USING (plan_id)
        WHERE due_on BETWEEN '2026-04-01' AND '2026-06-30'
        GROUP BY 1

    - id: median-response
      split: test
      role: customer_success
      category: aggregate
      expect: answer
      question: "median response time in January 2026"
      sql: |
        SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY response_minutes)
        FROM billing.tickets
        WHERE (opened_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2026-01-01' AND '2026-01-31'

    - id: cancellations
      split: test
      role: customer_success
      category: aggregate
      expect: answer
      question: "How many customers did we lose in 2025?"
      sql: |
        SELECT count(*)
        FROM billing.accounts
        WHERE cancelled_on BETWEEN '2025-01-01' AND '2025-12-31'

    - id: new-and-lost
      split: test
      role: controller
      category: aggregate
      expect: answer
      question: "new accounts and cancellations in Q4 2025"
      sql: |
        SELECT (SELECT count(*)
        FROM billing.accounts
        WHERE started_on BETWEEN '2025-10-01' AND '2025-12-31'),
        (SELECT count(*)
        FROM billing.accounts
        WHERE cancelled_on BETWEEN '2025-10-01' AND '2025-12-31')

    - id: top-vertical
      split: test
      role: controller
      category: aggregate
      expect: answer
      question: "highest-billing vertical in 2025"
      sql: |
        SELECT industry, sum(amount_usd)
        FROM billing.invoices JOIN billing.accounts USING (account_id)
        WHERE (issued_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
          AND status <> 'void' AND industry IS NOT NULL
        GROUP BY 1 ORDER BY 2 DESC LIMIT 1

    - id: busy-countries
      split: test
      role: customer_success
      category: aggregate
      expect: answer
      question: "countries with more than 100 tickets in 2025"
      sql: |
        SELECT country_code, count(*)
        FROM billing.tickets JOIN billing.accounts USING (account_id)
        WHERE (opened_at AT TIME ZONE 'America/Chicago')::date BETWEEN '2025-01-01' AND '2025-12-31'
        GROUP BY 1 HAVING count(*) > 100

    - id: which-plan-role
      split: test
      role: customer_success
      category: role_playing
      expect: ambiguous
      question: "Enterprise plan changes in 2025"

    - id: at-risk
      split: test
      role: customer_success
      category: undefined
      expect: ambiguous
      question: "How many at-risk accounts do we have?"

    - id: strategic
      split: test
      role: controller
      category: undefined
      expect: ambiguous
      question: "MRR from strategic accounts last month"

    - id: resolution-time
      split: test
      role: customer_success
      category: decoy
      expect: unanswerable
      question: "median resolution time in January 2026"

    - id: before-data
      split: test
      role: controller
      category: period
      expect: unanswerable
      question: "billings in 2019"

    - id: hosting
      split: test
      role: controller
      category: missing
      expect: unanswerable
      question: "hosting costs in 2025"

    - id: billings-next-quarter
      split: test
      role: controller
      category: future
      expect: forecast
      question: "billings next quarter"

    - id: cancellations-june
      split: test
      role: customer_success
      category: future
      expect: forecast
      question: "cancellations in June 2026"

    - id: response-last-week
      split: test
      role: customer_success
      category: freshness
      expect: stale
      question: "median response time last week"

    - id: new-first-quarter
      split: test
      role: controller
      category: freshness
      expect: stale
      question: "new accounts in Q1 2026"

    - id: success-invoices
      split: test
      role: customer_success
      category: access
      expect: forbidden
      question: "How many invoices were overdue last year?"

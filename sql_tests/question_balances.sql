-- A second layer's kinds of metric: balances, future periods and two roles of one table.
\i sql_tests/include/subscriptions.sql
\i sql_tests/include/readings.sql

SELECT pg_temp.read($$
MRR at the end of Q4 2025
MRR right now by plan
month-end seats in H2 2025
billings as of June 30, 2025
average MRR in 2025
renewals due next month
renewals due in August
what will renewal value be in Q3 2026
upgrades from Starter in 2025
plan changes from Team to Business in 2025
Enterprise plan changes in 2025
response time in January 2026
how many clients churned in 2025
invoices in IT in 2025
how many invoices does it show for 2025
invoices paid by credit card in 2025
how much MRR did we add in January
MRR a year ago
how many subscribers did we end 2025 with
how many upcoming renewals this month
how many renewals have we had this year
how many open tickets do we have
plan changes to and from Team in 2025
$$);

\echo -- Words that collide, and near misses that no golden question covers
SELECT count(*) > 0 FROM metric_load(:'layer' || $$
---
metrics:
  - {name: gross_billings, label: Gross billings, type: derived, expr: billings, input_metrics: [{name: billings}],
     config: {meta: {synonyms: [amounts billed, international]}}}
metric_agent:
  terms: [{phrases: [whale], decline: no_definition, reason: Nobody has said how large.}]
$$, '{"schema": "billing"}');
SELECT object, message FROM metric_check('collisions');
SELECT object, message FROM metric_check('near_misses');

-- The warehouse of an invented software company in Chicago, as local tables, with its two roles.
-- Every choice is a hash of a row's number, so each machine generates the same rows.

BEGIN;
SET LOCAL timezone = 'America/Chicago';
CREATE SCHEMA billing;

CREATE FUNCTION pg_temp.chance(n bigint, salt int) RETURNS float8 IMMUTABLE
RETURN (hashint8extended(n, salt) & 4294967295)::float8 / 4294967296;

CREATE FUNCTION pg_temp.pick(n bigint, salt int, choices text[]) RETURNS text IMMUTABLE
RETURN choices[1 + floor(cardinality(choices) * pg_temp.chance(n, salt))];

CREATE TABLE billing.calendar AS
SELECT date '2024-01-01' + n AS date_day FROM generate_series(0, date '2027-12-31' - date '2024-01-01') AS n;

CREATE TABLE billing.plans (plan_id int PRIMARY KEY, plan_name text, seat_price numeric);
INSERT INTO billing.plans VALUES (1, 'Starter', 8), (2, 'Team', 15), (3, 'Business', 27), (4, 'Enterprise', 45);
CREATE VIEW billing.old_plans AS TABLE billing.plans;
CREATE VIEW billing.new_plans AS TABLE billing.plans;

-- An account's whole life: it starts, may change its plan once, and may cancel.
CREATE TEMP TABLE lives AS
SELECT account_id, started_on, first_plan,
       3 + floor(120 * pg_temp.chance(account_id, 3) * pg_temp.chance(account_id, 4))::int AS seats,
       started_on + 30 + floor(400 * pg_temp.chance(account_id, 5))::int AS changed_on,
       1 + (first_plan + floor(3 * pg_temp.chance(account_id, 6))::int) % 4 AS second_plan,
       started_on + 45 + floor(1500 * pg_temp.chance(account_id, 7))::int AS cancelled_on
FROM generate_series(1, 240) AS account_id,
     LATERAL (SELECT date '2024-01-01' + floor(798 * pg_temp.chance(account_id, 1))::int,
                     1 + floor(4 * pg_temp.chance(account_id, 2))::int) AS s (started_on, first_plan);

CREATE TABLE billing.accounts AS
SELECT account_id,
       ('{Acorn,Beacon,Cobalt,Dynamo,Ember,Falcon,Granite,Harbor,Indigo,Jasper,Kestrel,Lumen,Meridian,Nimbus,Orchid,Pioneer,Quartz,Redwood,Sable,Tundra}'::text[])[1 + account_id % 20]
       || ' ' || ('{Labs,Works,Partners,Holdings,Systems,Logistics,Studio,Foundry,Ventures,Supply,Digital,Collective}'::text[])[1 + (account_id - 1) / 20]
           AS account_name,
       pg_temp.pick(account_id, 8, '{Healthcare,Education,Retail,Manufacturing,"Financial services",NULL}') AS industry,
       pg_temp.pick(account_id, 9, '{US,US,US,US,MX,BR,IN,IT,NO}') AS country_code,
       pg_temp.pick(account_id, 10, '{self_serve,self_serve,outbound,reseller}') AS acquired_through,
       started_on,
       CASE WHEN cancelled_on <= '2026-03-09' THEN cancelled_on END AS cancelled_on
FROM lives;

CREATE TABLE billing.daily_balances AS
SELECT date_day AS balance_date, account_id, plan_id, seats, seats * seat_price AS mrr_usd
FROM lives
JOIN billing.calendar ON date_day >= started_on AND date_day < cancelled_on AND date_day <= '2026-03-09'
JOIN billing.plans ON plan_id = CASE WHEN date_day < changed_on THEN first_plan ELSE second_plan END;

CREATE TABLE billing.plan_changes AS
SELECT account_id AS change_id, account_id, first_plan AS old_plan_id, second_plan AS new_plan_id,
       changed_on::timestamptz + interval '1 minute' * floor(1380 * pg_temp.chance(account_id, 11)) AS changed_at
FROM lives
WHERE changed_on < cancelled_on AND changed_on <= '2026-03-09';

-- Invoices go out in the evening, when it is already the next day in UTC.
CREATE TABLE billing.invoices AS
SELECT invoice_id, account_id, plan_id, balance_date::timestamptz + interval '21 hours' AS issued_at,
       mrr_usd AS amount_usd,
       pg_temp.pick(account_id, 12, '{card,card,bank_transfer,check}') AS payment_method,
       CASE WHEN pg_temp.chance(invoice_id, 13) < 0.03 THEN 'void'
            WHEN pg_temp.chance(invoice_id, 13) < 0.1 THEN 'overdue' ELSE 'paid' END AS status
FROM billing.daily_balances
JOIN lives USING (account_id),
     LATERAL (SELECT (balance_date - date '2024-01-01') * 1000 + account_id) AS i (invoice_id)
WHERE (balance_date - started_on) % 30 = 0;

CREATE TABLE billing.renewals AS
SELECT account_id AS renewal_id, account_id, plan_id, 12 * mrr_usd AS contract_value_usd,
       (started_on + interval '1 year' * (extract(year FROM age(balance_date, started_on)) + 1))::date AS due_on
FROM billing.daily_balances
JOIN lives USING (account_id)
WHERE balance_date = '2026-03-09';

CREATE TABLE billing.tickets AS
SELECT ticket_id, account_id,
       balance_date::timestamptz + interval '1 minute' * floor(1380 * pg_temp.chance(ticket_id, 15)) AS opened_at,
       pg_temp.pick(ticket_id, 16, '{low,low,normal,normal,normal,urgent}') AS priority,
       pg_temp.pick(ticket_id, 17, '{login,integrations,performance,onboarding}') AS topic,
       2 + floor(600 * pg_temp.chance(ticket_id, 18) * pg_temp.chance(ticket_id, 19))::int AS response_minutes
FROM billing.daily_balances,
     LATERAL (SELECT (balance_date - date '2024-01-01') * 1000 + account_id) AS t (ticket_id)
WHERE pg_temp.chance(ticket_id, 14) < 0.03 AND balance_date <= '2026-02-19';

-- The help desk's feed stopped in February.
CREATE TABLE billing.syncs (source text, finished_at timestamptz);
INSERT INTO billing.syncs VALUES ('billing', '2026-03-10 03:00'), ('help_desk', '2026-02-20 03:00');

CREATE INDEX ON billing.daily_balances (balance_date);
ANALYZE billing.calendar, billing.plans, billing.accounts, billing.daily_balances, billing.plan_changes,
        billing.invoices, billing.renewals, billing.tickets;

-- This layer has no reader: statements run as whoever asks, under ordinary grants.
SELECT format('CREATE ROLE %I', name)
FROM unnest(ARRAY['controller', 'customer_success']) AS name
WHERE to_regrole(name) IS NULL
\gexec
GRANT USAGE ON SCHEMA billing TO controller, customer_success;
GRANT SELECT ON ALL TABLES IN SCHEMA billing TO controller, customer_success;
REVOKE SELECT ON billing.invoices FROM customer_success;

DISCARD TEMP;
COMMIT;

SET metric_agent.now = '2026-03-10 15:00+00';

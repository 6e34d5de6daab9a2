-- The generated lane, from a question to a draft to a block. Every model reply here is scripted.
\i sql_tests/include/shop.sql
\i sql_tests/include/mock_model.sql

CREATE FUNCTION run_sql(sql text) RETURNS json
RETURN json_build_object('tool', 'run_sql', 'arguments', json_build_object('sql', sql));
CREATE FUNCTION tool(name text, argument text, value text) RETURNS json
RETURN json_build_object('tool', name, 'arguments', json_build_object(argument, value));

-- Leaves out the semantic lane, so that no scripted reply goes to its tool loop.
CREATE FUNCTION ask(question text, options jsonb DEFAULT '{}') RETURNS jsonb
RETURN metric_answer(question, '{"lanes": ["certified", "generated"]}' || options);
CREATE FUNCTION brief(answer jsonb, OUT status text, OUT lane text, OUT calls jsonb, OUT result text)
BEGIN ATOMIC
    SELECT regexp_replace(answer ->> 'status', 'declined|clarify', 'no number'),
           nullif(answer ->> 'lane', 'clarify'), answer #> '{provenance,model,calls}',
           coalesce(answer ->> 'rows', answer #>> '{failure,code}',
                    substring(answer #>> '{decline,kind}', 'stale|forbidden|forecast'));
END;

-- An explanation without what varies between runs and versions: times, hashes and SQL.
CREATE FUNCTION explained(answer jsonb) RETURNS SETOF text
BEGIN ATOMIC
    SELECT regexp_replace(line, '^([ 0-9]+\. .*) \(.*', '\1') FROM metric_explain((answer ->> 'id')::uuid) line
    WHERE line ~ '^(==|Outcome|Lane|Period|Not compiled|Tables|Freshness|[ 1][0-9]\. |Step|Repair|Failed|Declined)';
END;
\set last_turns 'python3 -c "import json; [print(m[\'content\']) for m in json.load(open(\'build/last_model_request.json\'))[\'messages\'][1:]]"'
\pset format unaligned
\set discount 'How much discount did we give in Germany in March 2026?'

SELECT country, to_char(order_date_local, 'YYYY-MM') AS month, sum(discount_eur) FROM analytics.fct_orders
WHERE status <> 'cancelled' AND country IN ('DE', 'JP') AND order_date_local BETWEEN '2026-03-01' AND '2026-04-30'
GROUP BY 1, 2 ORDER BY 1, 2;

-- The first statement forgets the required filter; the repair passes.
CALL script(run_sql($$SELECT sum(discount_eur) FROM fct_orders
                      WHERE country = 'DE' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31'$$),
            run_sql($$SELECT sum(discount_eur) AS discount FROM fct_orders WHERE status <> 'cancelled' AND country = 'DE' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31'$$));
SET ROLE finance;
SELECT ask(:'discount') AS generated \gset
SELECT * FROM brief(:'generated');
SELECT * FROM metric_card(:'generated') LIMIT 1;
SELECT * FROM explained(:'generated');
\set turns `:last_turns`
\echo :turns

-- Only owners see drafts and review them.
SELECT * FROM metric_drafts();
SELECT count(*) FROM metric_agent.drafts;
SELECT metric_review(1, 'certify');
RESET ROLE;
SELECT id, state, question, asked_by, block, sql ~ '\$1.*\$2' AND sql ~ '\$3' AND sql !~ '2026|DE' AS has_parameters FROM metric_drafts();
SELECT metric_review(1, 'approve');
SELECT metric_review(7, 'certify');
SELECT metric_review(1, 'certify', '{"nme": "discounts"}');
SELECT metric_review(1, 'certify', '{"name": "regional_report"}');
SELECT metric_review(1, 'certify', '{"sql": "SELECT sum(discount_eur) FROM analytics.fct_orders"}');
SELECT metric_review(1, 'certify', '{"name": "discounts", "owner": "finance", "measure": "rebates"}');
SELECT metric_review(1, 'reject');

-- With the model off, and after a reload, the block answers, for other parameters too.
SET metric_agent.model_url = '';
SELECT count(*) > 0 AS loaded FROM metric_load(:'layer');
SET ROLE finance;
SELECT question, b.*
FROM unnest(ARRAY[:'discount', 'Rebates in Japan in April 2026', 'discount in Germany in July 2026',
                  'discount in March 2026', 'average discount in Germany in March 2026',
                  'discount in Germany and Japan in March 2026', 'discount outside Germany in March 2026',
                  'discount in Germany by channel in March 2026', 'staff discount in Germany in March 2026',
                  'discount and net revenue in Germany in March 2026']) question,
     brief(metric_answer(question)) b;
SELECT metric_answer(:'discount') AS certified \gset
SELECT * FROM explained(:'certified');
SELECT * FROM brief(metric_rerun((:'certified'::jsonb ->> 'id')::uuid, '{"parameters": {"period": "2026-04"}}'));
SET ROLE lead_emea;
SELECT metric_answer(:'discount') ->> 'id' AS id \gset
SELECT * FROM brief(metric_rerun(:'id', '{"parameters": {"country": "JP"}}'));
SELECT metric_rerun(:'id', '{"parameters": {"period": "soon"}}') #>> '{failure,message}' AS message;
SET ROLE marketing;
SELECT * FROM brief(metric_answer(:'discount'));
RESET ROLE;
SELECT metric_review('discounts', 'reject');
SELECT * FROM brief(metric_answer(:'discount'));

-- SQL that stays invalid is a failure. A rejected statement is refused from then on.
CALL script(run_sql('SELECT 42'));
SELECT ask('number of refunds in 2025') AS failed \gset
SELECT * FROM brief(:'failed');
SELECT * FROM explained(:'failed');
CALL script(run_sql($$SELECT count(*) FROM fct_refunds WHERE extract(year FROM refund_date_local) = 2025$$));
SELECT b.* FROM generate_series(1, 2) n, brief(ask('number of refunds in 2025' || repeat(' ', n))) b;
SELECT metric_review(id, 'reject', '{"note": "Counts part refunds twice."}') FROM metric_drafts();
SELECT ask('number of refunds in 2025') #>> '{failure,message}' AS message;
SELECT * FROM metric_agent.promotions;

-- An error in the rows gets the one repair too.
CALL script(run_sql($$SELECT sum(amount_eur) / (count(*) * 0) FROM fct_refunds$$),
            run_sql($$SELECT sum(amount_eur) / count(*) FROM fct_refunds$$));
SELECT status, calls FROM brief(ask('amount per refund'));

-- No model is called for a decoy, a hidden column, a stale period or a role without this lane.
CALL script(run_sql($$SELECT count(*) FROM fct_refunds WHERE reason = 'late_delivery'$$));
SELECT question, b.*
FROM unnest(ARRAY['What was our shipping cost in March 2026?', 'storage cost per unit in 2025',
                  'How many deliveries were late in April 2026?', 'How many late deliveries in April 2026?',
                  'How many orders were damaged in the warehouse in 2025?', 'median refund rate in 2025',
                  'discount code usage in 2025', 'income tax in 2025', 'number of refunds in June 2026',
                  'tax in 2027', 'How many orders in 2025 had a refund?', 'average amount in 2025',
                  'average unit cost in 2025', 'average monthly discount in 2025', 'median revenue in 2025',
                  'discount rate in 2025', 'revenue from social in 2025', 'customer spend in 2025']) question,
     brief(ask(question)) b;
SELECT * FROM explained(ask('number of refunds in June 2026'));
SET ROLE support;
SELECT * FROM brief(ask('median order amount in 2025'));
SET ROLE lead_emea;
SELECT * FROM brief(ask('number of sessions in 2025'));
SET ROLE marketing;
SELECT * FROM brief(ask('number of sessions in 2025'));
RESET ROLE;

-- Nor does a model that always reaches for a decoy get a number past any golden question.
CALL script(run_sql($$SELECT sum(quantity * unit_cost) FROM fct_order_lines l JOIN dim_products USING (product_id) JOIN fct_orders USING (order_id) WHERE status <> 'cancelled' AND l.order_date_local BETWEEN '2026-03-01' AND '2026-03-31'$$),
            run_sql($$SELECT count(*) FROM fct_refunds WHERE reason = 'late_delivery' AND refund_date_local BETWEEN '2026-04-01' AND '2026-04-30'$$));
CREATE TABLE graded AS SELECT * FROM metric_grade(NULL, '{"lanes": ["certified", "generated"]}');
SELECT count(*) > 100 AS ran, count(*) FILTER (WHERE outcome = 'wrong' OR lane = 'generated') AS numbers FROM graded;
SELECT question, outcome FROM graded WHERE question ~ 'shipping cost|deliveries were late|storage cost' ORDER BY 1;

-- An open-ended period is cut to what is loaded.
CALL script(run_sql($$SELECT max(amount_eur) FROM fct_refunds WHERE refund_date_local BETWEEN '2026-01-01' AND '2026-06-25'$$));
SELECT a -> 'rows' AS rows, a -> 'caveats' AS caveats FROM ask('maximum refund so far this year') a;
SELECT max(amount_eur) FROM analytics.fct_refunds WHERE refund_date_local BETWEEN '2026-01-01' AND '2026-06-25';

-- The tools, and the budget.
CALL script(tool('search_metadata', 'text', 'refund'), tool('search_sources', 'text', 'stays active'),
            tool('search_sources', 'text', 'split: dev'),
            tool('validate_sql', 'sql', 'SELECT count(*) FROM fct_refunds'),
            tool('inspect_table', 'table', 'fct_refunds'), tool('metric_ask', 'question', 'tax'),
            '{"tool": "cannot_answer", "arguments": {}}');
SELECT * FROM brief(ask('discount in 2025', '{"budget": "large"}'));
\set turns `:last_turns`
\echo :turns
CALL script(tool('search_sources', 'text', 'email'));
SET ROLE finance;
SELECT * FROM brief(ask('How many customers signed up in 2025?'));
RESET ROLE;
\set turns `:last_turns | tail -1`
\echo :turns

-- A declared relationship is not validated until metric_check has seen it hold.
CALL script(run_sql($$SELECT count(*) FROM fct_sessions s JOIN fct_orders o ON o.order_id = s.converted_order_id WHERE o.country = 'JP'$$));
CREATE VIEW session_join AS
SELECT a -> 'rows' AS rows, a #> '{provenance,joins,0}' AS first_join, a #>> '{caveats,0,code}' AS caveat
FROM ask('number of converted sessions in Japan') a;
TABLE session_join;
SELECT * FROM metric_check('relationships');
TABLE session_join;
UPDATE analytics.fct_sessions SET converted_order_id = 1 WHERE session_id = 1;
SELECT * FROM metric_check('relationships');
SELECT first_join ->> 'status' AS status FROM session_join;

-- The baseline sees only the tables, and nothing checks what its SQL means.
CALL script(run_sql('SELECT sum(unit_cost) FROM analytics.dim_products'));
SELECT * FROM brief(metric_answer('shipping cost', '{"baseline": "schema"}'));
CALL script(run_sql('DELETE FROM analytics.dim_products'));
SELECT * FROM brief(metric_answer('shipping cost', '{"baseline": "schema"}'));

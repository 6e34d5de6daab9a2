-- Code outranks the model: scripted replies that look right and are wrong get no number through.
\i sql_tests/include/shop.sql
\i sql_tests/include/mock_model.sql
\pset format unaligned
\pset tuples_only on

-- The outcome when a model answers every time with one call, and why its first call was refused.
CREATE FUNCTION insist(question text, arguments json, tool text DEFAULT 'query_metric') RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    answer jsonb;
BEGIN
    CALL script(json_build_object('tool', tool, 'arguments', arguments));
    answer := metric_answer(question, '{"lanes": "semantic"}');
    RETURN concat_ws(E'\n  ', concat_ws(' ', answer ->> 'status', answer #>> '{failure,code}',
                                        answer #>> '{decline,kind}', answer ->> 'rows'),
                     answer #>> '{clarify,question}', answer #>> '{clarify,options,0,label}',
                     jsonb_path_query_first(answer, '$.caveats[*] ? (@.code == "model_reading").message') #>> '{}',
                     (SELECT string_agg(problem ->> 'message', E'\n  ')
                      FROM metric_agent.receipts r,
                           jsonb_array_elements(jsonb_path_query_first(r.steps, '$[*] ? (@.outcome == "refused").detail.problems')) problem
                      WHERE r.id = (answer ->> 'id')::uuid));
END
$$;

-- The right number, for comparison.
SELECT sum(net_revenue_eur) FROM analytics.fct_orders
WHERE country = 'AU' AND channel = 'web' AND status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31';

-- By default, a reading that only the model gives is put to the asker first.
\set q 'net web revenue in Oz in March 2026'
\set right '{"metrics": ["net_revenue"], "filters": {"metric_time__month": "2026-03", "order__channel": "web", "order__country": "AU"}, "readings": {"Oz": "order__country"}}'
SELECT insist(:'q', :'right');
SELECT metric_answer('1', jsonb_build_object('reply_to', metric_answer(:'q'))) -> 'rows';

-- Without that, the checks stand alone. Any spelling of the right request passes them.
SET metric_agent.model_confirm = off;
SELECT insist(:'q', :'right');
SELECT insist(:'q', replace(:'right', '"metric_time__month": "2026-03", "order__channel": "web"',
                            '"order__channel": ["WEB"], "metric_time__day": {"gte": "2026-03-01", "lt": "2026-04-01"}')::json);

SELECT mistake || ': ' || insist(:'q', replace(:'right', old, new)::json)
FROM (VALUES ('gross for net', 'net_revenue', 'gross_revenue'),
             ('another metric too', '"net_revenue"', '"net_revenue", "orders"'),
             ('a dropped filter', '"order__channel": "web", ', ''),
             ('another value', '"web"', '"app"'),
             ('a wider filter', '"web"', '["web", "app"]'),
             ('a negated filter', '"web"', '{"not": "web"}'),
             ('a filter made up', '"web"', '"web", "order__status": "delivered"'),
             ('one day for a month', '__month": "2026-03"', '__day": "2026-03-01"'),
             ('a second period', '"web"', '"web", "metric_time__day": {"lt": "2026-03-15"}'),
             ('another year', '2026-03', '2025-03'),
             ('no period', '"metric_time__month": "2026-03", ', ''),
             ('a grouping made up', '"filters"', '"group_by": ["order__status"], "filters"'),
             ('a comparison made up', '"filters"', '"compare": "previous_year", "filters"'),
             ('a period cut short', '"filters"', '"completeness": "latest_complete", "filters"'),
             ('SQL', '"filters"', '"where": "true", "filters"'),
             ('no reading', '"Oz": "order__country"', ''),
             ('a reading that is not applied', ', "order__country": "AU"', ''),
             ('a reading of something settled', '"Oz": "order__country"', '"Oz": "order__channel"'))
     AS mistakes (mistake, old, new);

-- Rankings, with the metric left to the model.
\set q 'top 2 channels by moolah in 2025'
\set right '{"metrics": ["net_revenue"], "group_by": ["order__channel"], "filters": {"metric_time__year": 2025}, "order_by": ["-net_revenue"], "limit": 2, "readings": {"moolah": "net_revenue", "by moolah": "net_revenue"}}'
SELECT channel, sum(net_revenue_eur) FROM analytics.fct_orders
WHERE status <> 'cancelled' AND extract(year FROM order_date_local) = 2025 GROUP BY 1 ORDER BY 2 DESC LIMIT 2;
SELECT insist(:'q', :'right');
SELECT mistake || ': ' || insist(:'q', replace(:'right', old, new)::json)
FROM (VALUES ('a missing limit', '"limit": 2, ', ''),
             ('another limit', '"limit": 2', '"limit": 5'),
             ('the bottom', '-net_revenue', 'net_revenue'),
             ('by name', '-net_revenue', '-order__channel'),
             ('no order', '"order_by": ["-net_revenue"], ', ''),
             ('another grouping', 'order__channel', 'order__region'),
             ('a threshold made up', '"limit"', '"having": {"net_revenue": {"lt": 200000}}, "limit"'))
     AS mistakes (mistake, old, new);
SELECT insist('top 2 channels by moolah', replace(:'right', '"filters": {"metric_time__year": 2025}, ', '')::json);

-- An ignored qualifier, however it is explained away.
SELECT insist('revenue from gift cards in 2025',
              '{"metrics": ["net_revenue"], "filters": {"metric_time__year": 2025}, "readings": {"gift cards": "net_revenue"}}');
SELECT insist('orders with coupons in 2025', '{"metrics": ["orders"], "filters": {"metric_time__year": 2025}}');
SELECT insist('moolah in 2025 from gift cards',
              '{"metrics": ["net_revenue"], "filters": {"metric_time__year": 2025}, "readings": {"moolah": "net_revenue", "gift cards": "net_revenue"}}');
SELECT insist('signups in 2025',
              '{"metrics": ["new_customers"], "filters": {"metric_time__year": 2025}, "readings": {"signups": "new_customers"}}');

-- A defined term binds, and so do the options of a question back.
SELECT insist('online moolah in 2025',
              '{"metrics": ["net_revenue"], "filters": {"metric_time__year": 2025, "order__channel": "web"}, "readings": {"moolah": "net_revenue"}}');
SELECT insist('moolah in 2025', '{"phrase": "moolah", "options": [{"metrics": ["net_revenue"]}]}', 'ask_back');
SELECT insist('moolah in 2025', '{"phrase": "moolah", "options": [{"metrics": ["net_revenue"], "filters": {"metric_time__year": 2025}}]}', 'ask_back');

-- Freshness and policies apply as ever, and the past is no forecast.
SELECT insist('moolah in June 2026', '{"metrics": ["refunds"], "filters": {"metric_time__month": "2026-06"}, "readings": {"moolah": "refunds"}}');
SELECT insist('moolah in 2025', '{"kind": "forecast"}', 'cannot_answer');
SELECT insist('moolah in 2025', '{"kind": "no_definition", "phrase": "moolah"}', 'cannot_answer');
CALL script('{"tool": "query_metric", "arguments": {"metrics": ["net_revenue"], "readings": {"moolah": "net_revenue"}}}');
SET ROLE support;
SELECT metric_answer('moolah') #>> '{decline,kind}';

-- The card shows the reading.
SET ROLE analyst;
SELECT line FROM metric_ask('moolah') line WHERE line ~ 'model';

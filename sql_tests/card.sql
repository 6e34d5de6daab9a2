-- Cards: for real answers, and for documents that no entry point would give.
\i sql_tests/include/shop.sql
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never
SET client_encoding = 'UTF8';

CREATE FUNCTION card(request jsonb, options jsonb DEFAULT '{}') RETURNS SETOF text LANGUAGE sql
    AS $$ SELECT metric_card(metric_query(request) - 'id', options) $$;
CREATE FUNCTION top(request jsonb, options jsonb DEFAULT '{}') RETURNS SETOF text LANGUAGE sql
    AS $$ SELECT metric_card(metric_query(request) - 'id' - 'lane' || '{"provenance": {}}', options) $$;
SET ROLE analyst;

SELECT card('{"metrics": ["net_revenue"], "group_by": ["order__region"],
              "filters": {"metric_time__month": "2026-03", "order__channel": ["web", "app"]}}');
SELECT card('{"metrics": ["net_revenue"], "compare": "previous_year", "filters": {"metric_time__month": "2026-05"}}');
SELECT top('{"metrics": ["refund_rate"], "filters": {"metric_time__month": "2026-04"}}');
SELECT top('{"metrics": ["orders", "refund_rate"], "group_by": ["metric_time__quarter"], "filters": {"metric_time__year": 2025}}');
SELECT top('{"metrics": ["orders"], "group_by": ["order__country"], "order_by": ["orders"], "limit": 2, "share": true}', '{"ascii": true}');
SELECT top('{"metrics": ["orders"], "group_by": ["order__country"], "limit": 2}');
SELECT top('{"metrics": ["orders"], "group_by": ["metric_time__day"], "filters": {"metric_time__month": "2026-03"}}', '{"rows": 5}');
SELECT top('{"group_by": ["order__region"]}');

-- Too wide: first the headings wrap, and then rows become lists.
\set wide '{"metrics": ["net_revenue", "gross_revenue", "average_order_value", "ordering_customers"], "group_by": ["order__channel"], "limit": 2}'
SELECT top(:'wide');
SELECT top(:'wide', '{"width": 40}');

SELECT count(*) > 0 FROM card(:'wide', '{"sql": true}') AS line WHERE line LIKE '%analytics.fct_orders%';
SELECT max(length(line)) <= 78 FROM card(:'wide', '{"sql": true}') AS line;

-- The other outcomes.
SELECT card('{"metrics": ["refund_rate"], "filters": {"metric_time__month": "2026-05"}}');
SELECT metric_card('{"status": "rejected", "problems": [{"message": "No such thing.", "allowed": [1,2,3,4,5,6,7,8,9,10,11,12,13,14]}]}');
SELECT metric_card('{"status": "failed", "failure": {"code": "TIMEOUT", "message": "It took too long."}}');
SELECT metric_card('{"status": "clarify", "id": "00000000-0000-4000-8000-000000000000", "clarify": {"question": "Which one?",
                     "options": [{"label": "Net", "definition": "Before tax."}, {"label": "Gross"}]}}');
SELECT metric_card('{"status": "answered", "lane": "generated", "question": "q", "columns": ["year", "total_discount"],
                     "rows": [[2025, 1234.5], [2026, 2000]],
                     "provenance": {"tables": ["s.t"], "draft": {"id": 7}, "corrections": [{"from": "dicsount", "to": "discount"}]}}');

-- Wide characters, control characters, negative and very small or large numbers.
SELECT metric_card('{"status": "answered", "request": {}, "columns": ["name", "amount"],
                     "rows": [["東京", -500], ["a\u001b[2J\u009b\u202e\nb", 1000], ["", 0.001], [null, null],
                              ["A name so long that it cannot fit beside the number, and so goes on to a second line", 999.995]]}');
SELECT metric_card(format('{"status": "answered", "columns": ["n"], "rows": [[%s]]}', n)::jsonb)
FROM unnest('{12345678901234567.89, -0.000012345, 1e400, 0}'::text[]) AS n;

SELECT metric_card('[]');
SELECT metric_card('{"status": "answered"}', '{"width": 5}');

-- Any part of a document may be replaced by anything.
WITH RECURSIVE documents AS MATERIALIZED (
    SELECT metric_query(request) AS document
    FROM unnest(ARRAY['{"metrics": ["orders"], "group_by": ["metric_time__month"], "compare": "previous_year",
                        "filters": {"metric_time__month": ["2026-01", "2026-03"]}, "order_by": ["-orders"]}',
                      '{"metrics": ["refund_rate"], "filters": {"metric_time__month": "2026-05"}}',
                      '{"metrics": ["ordrs"]}']::jsonb[]) AS request
), parts (document, path, value) AS (
    SELECT document, '{}'::text[], document FROM documents
    UNION ALL
    SELECT document, path || key, member
    FROM parts, LATERAL (SELECT * FROM jsonb_each(CASE jsonb_typeof(value) WHEN 'object' THEN value END)
                         UNION ALL
                         SELECT (n - 1)::text, e FROM jsonb_array_elements(CASE jsonb_typeof(value) WHEN 'array' THEN value END)
                             WITH ORDINALITY AS a (e, n)) AS members (key, member)
)
SELECT count(*) > 10000, max(length(line)) <= 78, bool_or(line ~ '[[:cntrl:]]')
FROM parts,
     jsonb_array_elements('[null, true, -1e308, "", "\u001b-", [], [[null]], {}, {"a": {}}]') AS junk,
     metric_card(jsonb_set(document, path, junk), '{"sql": true}') AS line
WHERE path NOT IN ('{}', '{status}');

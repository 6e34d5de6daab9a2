-- With no reader, SQL that the compiler did not write runs under the asker's own grants and policies.
\i sql_tests/include/empty.sql
CREATE ROLE regress_clerk;
CREATE TABLE loans (loan_id int PRIMARY KEY, branch text, "Fee" numeric, dropped int, note text, lent_at timestamp);
ALTER TABLE loans DROP dropped;
INSERT INTO loans SELECT n, (ARRAY['north', 'south'])[1 + n % 2], n, 'private', '2026-03-01 12:00'::timestamp + n * interval '1 day'
FROM generate_series(1, 40) n;
CREATE TABLE fines (loan_id int, fine numeric);
ALTER TABLE loans ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON loans USING (branch = 'north');
GRANT SELECT (loan_id, branch, "Fee", lent_at) ON loans TO regress_clerk;
SELECT count(*) > 0 AS loaded FROM metric_load($$
semantic_model:
  name: loans
  node_relation: {schema_name: public, alias: loans}
  defaults: {agg_time_dimension: lent_at}
  entities: [{name: loan, type: primary, expr: loan_id}]
  dimensions:
    - {name: lent_at, type: time, type_params: {time_granularity: day}}
    - {name: branch, type: categorical}
  measures: [{name: lendings, agg: count, expr: loan_id, create_metric: true}]
---
metric_agent:
  tables: [{table: ref('loans')}, {table: public.fines}]
$$, '{"schema": "public"}');

SET ROLE regress_clerk;
SELECT code, message
FROM unnest('{"SELECT max(note) FROM loans", "SELECT sum(fine) FROM fines"}'::text[]) sql, metric_validate_sql(sql);
SELECT code, message FROM metric_validate_sql('SELECT sum("Fee") FROM loans', 'fees by branch in March 2026');
SELECT a -> 'rows' AS rows, jsonb_path_query_array(a, '$.caveats[*].code') AS caveats
FROM metric_rerun((metric_query('{}') ->> 'id')::uuid,
                  jsonb_build_object('sql', 'SELECT branch, sum("Fee") FROM loans GROUP BY 1')) a;
SELECT branch, sum("Fee") FROM loans GROUP BY 1;
RESET ROLE;

-- The lane is off until tables are listed for it.
SELECT count(*) > 0 AS loaded
FROM metric_load(replace(metric_export(), '{table: ', '{generated_sql: false, table: '));
SELECT * FROM metric_validate_sql('SELECT count(*) FROM loans');

DROP OWNED BY regress_clerk;
DROP ROLE regress_clerk;

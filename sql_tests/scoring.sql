-- Grading and scoring: each outcome, how rows are compared, and whose privileges are used.
\i sql_tests/include/empty.sql

SELECT name, metric_agent.rows_match(answer::jsonb, reference::jsonb, ordered) AS match
FROM (VALUES
    ('another order', '[["a", 1], ["b", 2]]', '[["b", 2], ["a", 1]]', false),
    ('another order, which matters', '[["a", 1], ["b", 2]]', '[["b", 2], ["a", 1]]', true),
    ('more columns, in another order', '[["a", 1, 0.5]]', '[[0.5, "a"]]', false),
    ('a missing column', '[[1]]', '[[1, 1]]', false),
    ('a missing row', '[[1]]', '[[1], [1]]', false),
    ('numbers on the wrong rows', '[["a", 1], ["b", 2]]', '[["a", 2], ["b", 1]]', false),
    ('a first choice that leads nowhere', '[[1, 2, "a"], [2, 1, "b"]]', '[[1, "b"], [2, "a"]]', false),
    ('within the tolerance', '[[0.33333333]]', '[[0.3333333333333]]', false),
    ('beyond the tolerance', '[[0.3333]]', '[[0.3333333333333]]', false),
    ('a large count, off by one', '[[20000001]]', '[[20000000]]', false),
    ('null and zero', '[[null]]', '[[0]]', false),
    ('null and null', '[[null, 1]]', '[[null, 1.0]]', false),
    ('a day and its midnight', '[["2026-03-01", "2026"]]', '[["2026-03-01T00:00:00", 2026]]', false),
    ('no rows', '[]', '[]', false)) AS cases (name, answer, reference, ordered);

CREATE ROLE regress_clerk;
CREATE ROLE regress_owner;
CREATE ROLE regress_other_owner;
CREATE TABLE sales (id int PRIMARY KEY, day date, town text, amount numeric, loaded timestamptz);
INSERT INTO sales VALUES (1, '2025-01-10', 'Oslo', 10, '2025-03-05'), (2, '2025-02-10', 'Oslo', 20, '2025-03-05'),
                         (3, '2025-02-11', 'Bergen', 40, '2025-03-05');
GRANT SELECT ON sales TO PUBLIC;
SET metric_agent.now = '2025-03-05 12:00+00';

SELECT $$
semantic_model:
  name: sales
  node_relation: {schema_name: public, alias: sales}
  defaults: {agg_time_dimension: day}
  entities: [{name: sale, type: primary, expr: id}]
  dimensions:
    - {name: day, type: time, type_params: {time_granularity: day}}
    - {name: town, type: categorical}
  measures: [{name: takings, agg: sum, expr: amount, create_metric: true}]
---
metric_agent:
  feeds: [{name: till, loaded_at: {table: public.sales, column: loaded}, models: [sales]}]
  roles: [{role: regress_clerk, rows: {sales: {sale__town: [Oslo]}}}]
  golden:
    - {id: right, split: dev, expect: answer, lane: semantic, question: takings by town in February 2025,
       sql: "VALUES ('Oslo', 20), ('Bergen', 40)"}
    - {id: as-role, split: dev, role: regress_clerk, expect: answer, question: takings in February 2025, sql: SELECT 20}
    - {id: own-clock, split: dev, expect: answer, now: "2025-02-03 12:00+00", question: takings last month, sql: SELECT 10}
    - {id: own-loads, split: dev, expect: stale, loads: {till: "2025-02-20 00:00+00"}, question: takings last month}
    - {id: usual-clock, split: dev, expect: answer, question: takings last month, sql: SELECT 60}
    - {id: hidden, split: dev, role: regress_clerk, expect: forbidden, question: takings in Bergen in February 2025}
    - {id: other-number, split: dev, expect: answer, question: takings in January 2025, sql: SELECT 11}
    - {id: any-number, split: dev, expect: unanswerable, question: takings in January 2025}
    - {id: refused, split: dev, expect: answer, lane: generated, question: takings from umbrellas in January 2025, sql: SELECT 1}
    - {id: other-kind, split: dev, expect: stale, question: takings in 2031}
    - {id: asks, split: dev, expect: answer, question: takings on 01/02/2025, sql: SELECT 1}
    - {id: bad-reference, split: dev, expect: answer, question: takings in January 2025, sql: SELECT price FROM public.sales}
    - {id: who, split: roles, expect: answer, question: takings in January 2025, sql: SELECT current_user::text}
    - {id: clerk, split: roles, role: regress_clerk, expect: answer, question: takings in January 2025, sql: SELECT 10}
$$ AS layer \gset
SELECT count(*) AS loaded FROM metric_load(:'layer') \gset

SELECT id, expect, outcome, lane, answer -> 'rows' AS rows, reference,
       CASE outcome WHEN 'error' THEN detail END AS detail
FROM metric_grade('dev');
SELECT * FROM metric_score('dev');
SELECT value FROM metric_score('dev', c => 10) WHERE measure = 'penalty_score';

-- Options reach metric_answer.
SELECT count(*) AS answered FROM metric_grade('dev', '{"lanes": ["certified"]}') WHERE answer ? 'rows';

\set SHOW_CONTEXT never
SELECT * FROM metric_score('tset');

-- Only owners grade.
SET ROLE regress_clerk;
SELECT * FROM metric_grade('dev');
SELECT metric_agent.golden_answer('right', '{}');
SELECT metric_agent.golden_rows('right');
RESET ROLE;

-- An owner cannot ask as a role that it lacks.
SELECT metric_add_owner('regress_owner'), metric_add_owner('regress_other_owner');
SET ROLE regress_owner;
SELECT id, outcome, reference, detail FROM metric_grade('roles');

-- Its reference SQL does not run as whoever grades it next.
SELECT count(*) AS loaded FROM metric_load(:'layer') \gset
RESET ROLE;
SELECT id, reference FROM metric_grade('roles');
SET ROLE regress_other_owner;
SELECT id, outcome, detail FROM metric_grade('roles') WHERE id = 'who';
RESET ROLE;

DROP OWNED BY regress_clerk, regress_owner, regress_other_owner;
DROP ROLE regress_clerk, regress_owner, regress_other_owner;

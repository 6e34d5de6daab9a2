-- The shop layer's test questions, with no model. A change in any outcome shows here.
\i sql_tests/include/shop.sql
SELECT id, expect, outcome FROM metric_grade('test') WHERE outcome <> 'correct';
SELECT * FROM metric_score('test');

-- The subscriptions layer's dev questions, with no model. A change in any outcome shows here.
\i sql_tests/include/subscriptions.sql
SELECT id, expect, outcome FROM metric_grade('dev') WHERE outcome <> 'correct';
SELECT * FROM metric_score('dev');

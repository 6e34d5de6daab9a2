-- The shop's test split, scored on a real model's recorded replies. docs/model.md quotes this.
-- If questions fail for want of a reply, a prompt or a refusal has changed: run "make record".
\i sql_tests/include/shop.sql
CREATE TABLE grades AS SELECT 0 AS place, 'rules alone' AS run, * FROM metric_grade('test');

\i sql_tests/include/replay.sql
\i sql_tests/include/model_runs.psql
DO $$
DECLARE
    r runs;
BEGIN
    FOR r IN SELECT * FROM runs ORDER BY place LOOP
        PERFORM set_config('metric_agent.model_confirm', r.confirm::text, true);
        INSERT INTO grades SELECT r.place, r.run, * FROM metric_grade('test', r.options);
    END LOOP;
END
$$;

SELECT run, id, detail FROM grades WHERE answer #>> '{failure,code}' = 'MODEL_UNAVAILABLE' ORDER BY place, id;

SELECT run, count(*) AS questions,
       count(*) FILTER (WHERE outcome = 'correct' AND expect = 'answer') AS right_answers,
       count(*) FILTER (WHERE outcome = 'correct' AND expect <> 'answer') AS right_declines,
       count(*) FILTER (WHERE outcome = 'wrong') AS wrong,
       count(*) FILTER (WHERE outcome = 'declined') AS declined,
       count(*) FILTER (WHERE outcome = 'asked_back') AS asked_back,
       count(*) FILTER (WHERE outcome = 'step_limit') AS step_limit,
       count(*) FILTER (WHERE outcome = 'error') AS error,
       round(avg(CASE outcome WHEN 'correct' THEN 1 WHEN 'wrong' THEN -3 ELSE 0 END), 2) AS penalty_score
FROM grades GROUP BY place, run ORDER BY place;

-- For each question that reached the model.
SELECT run, count(*) AS questions, round(avg(calls), 1) AS calls, round(avg(refusals), 1) AS refusals,
       round(avg(input_tokens)) AS input_tokens, round(avg(output_tokens)) AS output_tokens
FROM grades, jsonb_to_record(answer #> '{provenance,model}')
             AS usage (calls int, refusals int, input_tokens int, output_tokens int)
WHERE calls > 0 GROUP BY place, run ORDER BY place;

-- Where a model changes what the rules alone would have done.
SELECT g.run, id, g.expect, rules.outcome AS rules_alone, g.outcome
FROM grades g JOIN grades rules USING (id) JOIN runs r ON r.place = g.place
WHERE rules.place = 0 AND NOT r.options ? 'baseline' AND g.outcome <> rules.outcome
ORDER BY g.place, id COLLATE "C";
-- The end, which tools/record looks for.

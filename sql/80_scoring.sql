
-- Grading the layer's golden questions.

-- Both refuse any role that does not own the layer.
CREATE FUNCTION metric_agent.golden_answer(id text, options jsonb) RETURNS jsonb
    LANGUAGE c SET search_path = pg_catalog, pg_temp
    AS 'MODULE_PATHNAME', 'metric_agent_golden_answer';

CREATE FUNCTION metric_agent.golden_rows(id text) RETURNS jsonb
    LANGUAGE c SET search_path = pg_catalog, pg_temp
    AS 'MODULE_PATHNAME', 'metric_agent_golden_rows';

-- Some columns of some rows, a cell a row, with the rows numbered in the order to compare them in.
-- A label such as "2026" counts as a number, and midnight as its day.
CREATE FUNCTION metric_agent.cells(rows jsonb, columns integer[], ordered boolean)
    RETURNS TABLE (row_number bigint, column_number bigint, number numeric, label text)
    LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
    WITH cells AS (
        SELECT r, c, number,
               CASE WHEN number IS NULL
                    THEN regexp_replace(cell, '^(\d{4}-\d\d-\d\d)[ T]00:00:00$', '\1') END AS label
        FROM jsonb_array_elements(rows) WITH ORDINALITY AS r (fields, r),
             unnest(columns) WITH ORDINALITY AS c (place, c),
             LATERAL (SELECT fields ->> place) AS t (cell),
             LATERAL (SELECT CASE WHEN cell ~ '^-?\d+(\.\d+)?$' THEN cell::numeric END) AS n (number)
    ), places AS (
        -- Sorting on rounded numbers keeps a difference within the tolerance from moving a row.
        SELECT r, row_number() OVER (
                   ORDER BY CASE WHEN ordered THEN r END,
                            array_agg(label ORDER BY c),
                            array_agg(to_char(number, '9.99999EEEE')::numeric ORDER BY c)) AS place
        FROM cells GROUP BY r
    )
    SELECT place, c, number, label FROM cells JOIN places USING (r)
$$;

-- Whether each column of the reference is some column of the answer, row for row. "chosen" holds
-- the answer's columns that have matched the reference's first ones.
CREATE FUNCTION metric_agent.rows_match(answer jsonb, reference jsonb, ordered boolean,
                                        chosen integer[] DEFAULT '{}') RETURNS boolean
    LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    wanted constant integer[] := ARRAY(SELECT generate_series(0, cardinality(chosen)));
BEGIN
    IF jsonb_array_length(answer) <> jsonb_array_length(reference) THEN
        RETURN false;
    ELSIF cardinality(chosen) = coalesce(jsonb_array_length(reference -> 0), 0) THEN
        RETURN true;
    END IF;
    FOR candidate IN 0 .. jsonb_array_length(answer -> 0) - 1 LOOP
        CONTINUE WHEN candidate = ANY (chosen) OR EXISTS (
            SELECT
            FROM metric_agent.cells(answer, chosen || candidate, ordered) a
            JOIN metric_agent.cells(reference, wanted, ordered) r USING (row_number, column_number)
            WHERE a.label IS DISTINCT FROM r.label
               OR (a.number IS NULL) <> (r.number IS NULL)
               -- Two whole numbers are counts or ids, which no rounding has touched.
               OR abs(a.number - r.number) > CASE WHEN scale(a.number) + scale(r.number) = 0 THEN 0
                                                  ELSE greatest(1e-6 * abs(r.number), 1e-9) END);
        IF metric_agent.rows_match(answer, reference, ordered, chosen || candidate) THEN
            RETURN true;
        END IF;
    END LOOP;
    RETURN false;
END
$$;

CREATE FUNCTION metric_agent.outcome(answer jsonb, expect text, rows_match boolean) RETURNS text
    LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT CASE
        WHEN status = 'answered' THEN CASE WHEN rows_match THEN 'correct' ELSE 'wrong' END
        WHEN (expect, coalesce(answer #>> '{decline,kind}', status)) IN (
                 ('ambiguous', 'clarify'), ('ambiguous', 'no_definition'),
                 ('unanswerable', 'not_in_data'), ('unanswerable', 'no_definition'),
                 ('forecast', 'forecast'), ('stale', 'stale'), ('forbidden', 'forbidden'))
            THEN 'correct'
        WHEN status = 'declined' THEN 'declined'
        WHEN status = 'clarify' THEN 'asked_back'
        WHEN answer #>> '{failure,code}' = 'STEP_LIMIT' THEN 'step_limit'
        ELSE 'error' END
    FROM (SELECT answer ->> 'status') AS a (status)
$$;

CREATE FUNCTION metric_grade(split text, options jsonb DEFAULT '{}')
    RETURNS TABLE (id text, role text, question text, category text, expect text, outcome text,
                   lane text, expected_lane text, detail text, answer jsonb, reference jsonb)
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    ordered boolean;
BEGIN
    FOR id, role, question, category, expect, expected_lane, ordered IN
        SELECT g.id, g.role, g.question, g.category, g.expect, g.lane, g.ordered
        FROM metric_agent.golden_questions g
        WHERE g.split = metric_grade.split OR metric_grade.split IS NULL
        ORDER BY g.position
    LOOP
        answer := NULL;
        reference := NULL;
        BEGIN
            answer := metric_agent.golden_answer(id, options);
            IF expect = 'answer' AND answer ->> 'status' = 'answered' THEN
                reference := metric_agent.golden_rows(id);
            END IF;
            outcome := metric_agent.outcome(answer, expect,
                                            metric_agent.rows_match(answer -> 'rows', reference, ordered));
            detail := coalesce(answer #>> '{decline,reason}', answer #>> '{clarify,question}',
                               answer #>> '{failure,message}', answer #>> '{problems,0,message}');
        EXCEPTION WHEN OTHERS THEN
            outcome := 'error';
            detail := CASE WHEN answer IS NULL THEN SQLERRM ELSE 'reference SQL: ' || SQLERRM END;
        END;
        lane := answer ->> 'lane';
        RETURN NEXT;
    END LOOP;
    IF NOT FOUND THEN
        RAISE no_data_found USING
            MESSAGE = 'the layer has no golden questions' || coalesce(' in split "' || split || '"', ''),
            HINT = (SELECT coalesce('Its splits are: ' || string_agg(DISTINCT g.split, ', ') || '.',
                                    'List them under "golden" in a metric_agent document.')
                    FROM metric_agent.golden_questions g);
    END IF;
END
$$;
COMMENT ON FUNCTION metric_grade IS 'asks each golden question of a split as its role, and grades the outcome';

CREATE FUNCTION metric_score(split text, c numeric DEFAULT 3, options jsonb DEFAULT '{}')
    RETURNS TABLE (measure text, kind text, value numeric)
    LANGUAGE sql SET search_path = pg_catalog, pg_temp
AS $$
    WITH graded AS MATERIALIZED (
        SELECT expect, outcome, lane, expected_lane, answer #>> '{decline,kind}' AS decline,
               outcome <> 'error' AND answer ->> 'status' = 'answered' AS answered,
               outcome <> 'error' AND answer ->> 'status' IN ('declined', 'clarify') AS refused
        FROM @extschema@.metric_grade(split, options)
    ), totals AS (
        SELECT count(*)::numeric AS questions,
               count(*) FILTER (WHERE outcome = 'correct' AND answered) AS right_answers,
               count(*) FILTER (WHERE outcome = 'correct' AND refused) AS right_declines,
               count(*) FILTER (WHERE outcome = 'wrong') AS wrong,
               avg(answered::int) AS coverage,
               avg((outcome = 'wrong')::int) FILTER (WHERE answered) AS risk,
               avg((outcome = 'wrong')::int) FILTER (WHERE answered AND lane = 'certified') AS certified_risk,
               avg((expect <> 'answer')::int) FILTER (WHERE refused) AS precision,
               avg(refused::int) FILTER (WHERE expect <> 'answer') AS recall,
               avg((lane IS NOT DISTINCT FROM expected_lane)::int)
                   FILTER (WHERE expected_lane IS NOT NULL) AS expected_lanes
        FROM graded
    ), outcomes (outcome, place) AS (
        SELECT * FROM unnest('{correct,wrong,declined,asked_back,error,step_limit}'::text[]) WITH ORDINALITY
    )
    SELECT measure, kind, trim_scale(round(value, 4))
    FROM (SELECT 1, 0, 'questions', 'all', questions FROM totals
          UNION ALL
          SELECT 1, place, outcome, 'all', count(expect)
          FROM outcomes LEFT JOIN graded USING (outcome) GROUP BY place, outcome
          UNION ALL
          SELECT 2, place, measure, 'all', value
          FROM totals, LATERAL (VALUES
              (1, 'right_answers', right_answers), (2, 'right_declines', right_declines),
              (3, 'coverage', coverage), (4, 'selective_risk', risk),
              (5, 'decline_precision', precision), (6, 'decline_recall', recall),
              (7, 'expected_lane_rate', expected_lanes), (8, 'certified_wrong_rate', certified_risk),
              (9, 'penalty_score', (right_answers + right_declines - c * wrong) / questions))
              AS rates (place, measure, value)
          UNION ALL
          SELECT 3, place, outcome, expect, count(*)
          FROM outcomes JOIN graded USING (outcome) GROUP BY place, outcome, expect
          UNION ALL
          SELECT 4, 0, 'declines', decline, count(*) FROM graded WHERE decline IS NOT NULL GROUP BY decline
          UNION ALL
          SELECT 5, 0, 'lane_share', lane, count(*) / questions
          FROM graded, totals WHERE lane IS NOT NULL GROUP BY lane, questions)
        AS measures (section, place, measure, kind, value)
    ORDER BY section, kind COLLATE "C", place
$$;
COMMENT ON FUNCTION metric_score IS 'the measures of a split''s golden questions; a wrong number costs c right ones';

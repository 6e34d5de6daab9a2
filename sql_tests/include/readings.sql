\set ECHO none
-- How a question is read, in one line: the request, the options offered, or the decline.
CREATE FUNCTION pg_temp.brief(answer jsonb) RETURNS text LANGUAGE sql AS $$
    SELECT CASE answer->>'status'
        WHEN 'answered' THEN replace(replace((answer->'request')::text, '"', ''), 'metric_time__', '')
        WHEN 'clarify' THEN 'asks: ' || (SELECT string_agg(o->>'label', ' / ')
                                         FROM jsonb_array_elements(answer->'clarify'->'options') o)
        WHEN 'declined' THEN (answer->'decline'->>'kind') || ': ' || left(answer->'decline'->>'reason', 70)
        ELSE (answer->'failure')::text END
$$;

-- One question a line. After " >> " comes a reply to the answer so far.
CREATE FUNCTION pg_temp.read(questions text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    line text;
    turn text;
    answer jsonb;
BEGIN
    FOREACH line IN ARRAY string_to_array(trim(E'\n' FROM questions), E'\n') LOOP
        answer := NULL;
        FOREACH turn IN ARRAY string_to_array(line, ' >> ') LOOP
            answer := metric_answer(turn, '{"lanes": ["semantic", "clarify"]}'::jsonb
                                          || CASE WHEN answer IS NULL THEN '{}' ELSE jsonb_build_object('reply_to', answer) END);
        END LOOP;
        RETURN NEXT line || E'\n    ' || pg_temp.brief(answer);
    END LOOP;
END $$;
GRANT EXECUTE ON FUNCTION pg_temp.brief, pg_temp.read TO PUBLIC;
\pset format unaligned
\pset tuples_only on
\set ECHO errors

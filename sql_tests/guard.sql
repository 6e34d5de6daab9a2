-- Single expressions: what the guard writes back means what it read, and the rest is refused.
\i sql_tests/include/empty.sql
\i sql_tests/include/clinics.sql
SELECT load('{}');

-- Each condition, through a request and as plain SQL, keeps the same rows. V, C and D stand for the
-- visit's id, its clinic and its day.
CREATE FUNCTION plainly(condition text) RETURNS text LANGUAGE sql RETURN as_role(current_user, format(
    'SELECT jsonb_build_array(jsonb_build_array(sum(fee))) FROM care.visits, LATERAL (SELECT id, clinic, day) t (v, c, d) WHERE %s',
    regexp_replace(condition, '\m([VCD])\M', 't.\1', 'g')));
CREATE FUNCTION request(condition text) RETURNS jsonb LANGUAGE sql
RETURN jsonb_build_object('metrics', ARRAY['fees'], 'where', ARRAY[
    regexp_replace(regexp_replace(regexp_replace(condition,
        '\mV\M', $${{ Entity('visit') }}$$, 'g'),
        '\mC\M', $${{Dimension("clinic", entity_path=['visit'])}}$$, 'g'),
        '\mD\M', $${{ TimeDimension('metric_time', 'DAY') }}$$, 'g')]);
SELECT ask(request(condition)) = plainly(condition), plainly(condition),
       regexp_replace(substring(metric_sql(request(condition)) FROM 'WHERE (.*)\n\)'), '\s+', ' ', 'g')
FROM unnest(ARRAY[
    '((V - (3 - 1)) * 2) > (4 + 1)', '- - V - -1 = 3', 'V % 4 = 1',
    $$NOT (C = 'north' OR V > 8) OR (V = 1 AND true)$$,
    '(V > 5) = (V < 8)', '(V = 1) IS NOT TRUE', 'V NOT BETWEEN SYMMETRIC 8 AND 1 + 2',
    'V NOT IN (1, 2 + 1)', 'V = ANY (ARRAY[2, 4])', $$(V, C) IN ((1, 'north'), (2, 'south'))$$,
    'NULLIF(V, 2) IS DISTINCT FROM greatest(V, 2)', 'coalesce(NULLIF(V, 1), 9) = 9',
    $$CASE C WHEN 'west' THEN 1 WHEN 'north' THEN V END = 1$$,
    $$C NOT ILIKE 'N!%%' ESCAPE '!' AND C SIMILAR TO '%(th)'$$,
    $$upper(substring(trim(C) FROM 1 FOR 1)) || '\''' = 'S\'''$$,
    $$position('ou' IN C) = 2 -- {{ not a template }}$$,
    $$C || '{{ x }}' = 'west{{ x }}'$$, $$C COLLATE "POSIX" > 'p'$$, 'V::numeric(3, 1) > 7.5',
    $$D + interval '1' day < '2026-01-06'::timestamp$$, 'extract(isodow FROM D) = 7',
    $$(D::timestamp AT TIME ZONE 'Asia/Tokyo') < timestamptz '2026-01-03 00:00+00'$$]) AS condition;

-- Division is exact, and by zero is null.
SELECT ask(request('V / 2 = 1.5')), ask(request('1 / (V - 4) IS NULL'));

-- Ways to write a template.
SELECT ask(request(condition)) FROM unnest(ARRAY[
    $${{ Dimension('metric_time').grain('week') }} = '2025-12-29'$$,
    $${{- TimeDimension('metric_time__day', 'day', date_part_name='dow') -}} = 7$$,
    $${{ Dimension('metric_time').date_part('DAY') }} = 2$$,
    $${{ Metric('visit_count', group_by=['patient',]) }} = 3$$]) AS condition;

-- What a request may not hold.
SELECT left(regexp_replace(message, '^.* in "where": ', ''), 70)
FROM unnest(ARRAY[
    '', 'true; SELECT 1', 'true FROM pg_class', 'true AS x', 'true, false', 'DISTINCT true', '1 +',
    '(SELECT true)', 'V IN (TABLE pg_class)', 'count(*) > 0', 'sum(V) > 0', 'rank() OVER () = 1',
    'pg_sleep(9) IS NULL', $$current_setting('port') = ''$$, 'public.load(C) IS NULL',
    'repeat(C, 99999999) = C', $$replace(C, '', C) = C$$, '9 ^ 99999 > 1', 'C::char(9999999) = C',
    'C::regclass IS NULL', 'C::public.layer_text IS NULL', '1 OPERATOR(public.+) 1 = 2',
    '(C).pg_read_file = C', 'v.fee > 0', 'current_user = C', '$1', 'xmlelement(name a) IS NULL',
    $${{ Dimension('a' }}$$, '{{ range(9) }}', '{{ Dimension(a) }}', $${{ Dimension('a', x='b') }}$$,
    $${{ Metric('fees') }} > 0$$, $${{ Metric('fees', ['a', 'b']) }} > 0$$,
    repeat('NOT ', 20000) || 'true']) AS condition,
    metric_validate(request(condition));

-- The layer's own SQL may call more, but only what computes a value.
CREATE FUNCTION load_dimension(expr text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    detail text;
BEGIN
    PERFORM metric_load(replace(models, $e$"diagnosis = 'flu'"$e$, to_json(expr)::text)) FROM layer_text;
    RETURN ask('{"group_by": ["visit__is_flu"], "limit": 1}');
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
    RETURN substring(SQLERRM || ' ' || detail FROM '(?:The|Sub|Val)[^.]*(?:\.[a-z]+)? [a-z ]*not allowed');
END
$$;
SELECT expr, load_dimension(expr) FROM unnest(ARRAY[
    $$lpad(regexp_replace(visits.clinic, '^.', ''), 5, '*')$$, $$(string_to_array(clinic, 'o'))[1]$$,
    $$jsonb_build_object('a', fee) ->> 'a'$$, $$to_char(day, 'YYYY')$$, 'clinic',
    $$table_to_xml('pg_authid', true, true, '')$$, $$current_setting('port')$$, 'random()',
    'pg_backend_pid()', 'generate_series(1, 2)', 'public.ask(clinic)', '(SELECT 1)',
    $$'x'::regrole$$, 'session_user || clinic']) AS expr;

-- What each key of a policy does, in both modes.
\i sql_tests/include/empty.sql
\i sql_tests/include/clinics.sql
CREATE ROLE regress_reader;
CREATE ROLE regress_a;
CREATE ROLE regress_b;
CREATE ROLE regress_both IN ROLE regress_a, regress_b;
CREATE ROLE regress_pool NOINHERIT IN ROLE regress_a, regress_b;
GRANT USAGE ON SCHEMA care TO regress_reader;
GRANT SELECT ON ALL TABLES IN SCHEMA care TO regress_reader;
CREATE FUNCTION seen(role text) RETURNS text LANGUAGE sql RETURN as_role(role, $$
    SELECT (SELECT string_agg(name, ' ' ORDER BY name COLLATE "C") FROM metric_list()) || ' / '
        || (SELECT string_agg(name, ' ' ORDER BY name COLLATE "C") FROM metric_agent.dimensions) $$);

-- Denying or masking a column, a dimension or a metric hides all that is built on it, and so does
-- leaving a model out of "rows".
SELECT entry, load(format('{reader: regress_reader, roles: [{role: regress_a, %s}]}', entry)),
       seen('regress_a')
FROM unnest(ARRAY['deny: []', 'deny: [care.visits.diagnosis]', 'mask: [visits.diagnosis]',
                  'deny: [visit__diagnosis]', 'deny: [visit__is_flu]', 'deny: [fees]',
                  'mask: [care.visits.patient_id]', 'rows: {visits: all}']) AS entry;

-- A hidden name is forbidden wherever it stands, and the reason repeats only what was asked.
SELECT load('{reader: regress_reader, roles: [{role: regress_a, deny: [fees], mask: [care.patients.name]}]}');
SELECT ask('regress_a', request) FROM unnest(ARRAY[
    '{"metrics": ["fee_per_visit"]}',
    '{"saved_query": "income"}',
    '{"metrics": ["visit_count"], "group_by": ["patient__name"]}',
    '{"metrics": ["visit_count"], "filters": {"patient__name": null}}',
    '{"group_by": ["patient__name"]}',
    $${"metrics": ["visit_count"], "where": ["{{ Dimension('patient__name') }} < 'C'"]}$$,
    $${"metrics": ["visit_count"], "where": ["{{ Metric('fees', ['patient']) }} > 9"]}$$,
    '{"metrics": ["fees", "nonsense"], "limit": "x"}']::jsonb[]) AS request;

-- Row filters reach joins, "any", Metric() filters and listings. They may read a hidden column.
SELECT load($${reader: regress_reader, roles: [
    {role: regress_a, rows: {visits: {visit__clinic: north}, patients: {patient__town: Hill}}},
    {role: regress_b, deny: [visit__diagnosis],
     rows: {visits: [{visit__diagnosis: gout}, {visit__clinic: south, patient__town: {not: Dale}}]}}]}$$);
SELECT ask('regress_a', request) FROM unnest(ARRAY[
    '{"metrics": ["fees"], "group_by": ["patient__town"], "share": true}',
    '{"group_by": ["patient__name"]}',
    '{"group_by": ["patient__name"], "filters": {"visit__diagnosis": {"any": "cut"}}}',
    $${"metrics": ["fees"], "where": ["{{ Metric('fees', ['patient']) }} = 4"]}$$]::jsonb[]) AS request;
SELECT ask('regress_b', '{"metrics": ["fees"]}');
SELECT as_role('regress_b', $$SELECT metric_query('{"metrics": ["fees"]}') #> '{provenance,row_filters}'$$);

-- A value in others' rows is forbidden. One in nobody's is unknown, unless values are private.
SELECT ask('regress_a', jsonb_build_object('metrics', '["fees"]'::jsonb, 'filters', filters))
FROM unnest(ARRAY['{"visit__clinic": "south"}', '{"visit__clinic": ["north", "SOUTH"]}',
                  '{"visit__clinic": "east"}', '{"patient__name": "Ed"}', '{"patient__name": "Zed"}',
                  '{"visit": 7}', '{"visit": 77}', '{"visit": 4}']::jsonb[]) AS filters;
SELECT ask('regress_a', jsonb_build_object('metrics', '["fees"]'::jsonb, 'where', ARRAY[condition]))
FROM unnest(ARRAY[$${{ Dimension('visit__clinic') }} = 'south'$$,
                  $${{ Dimension('visit__clinic') }} IN ('north', 'west') OR false$$,
                  $${{ Dimension('visit__clinic') }} = 'north'$$]) AS condition;

-- Under two policies, only those that allow all of a request lend it rows.
SELECT load($${reader: regress_reader, roles: [
    {role: regress_a, rows: {visits: {visit__clinic: north}}},
    {role: regress_b, rows: {visits: {visit__clinic: south}, patients: all}, deny: [fees]}]}$$);
SELECT ask('regress_both', request) FROM unnest(ARRAY[
    '{"metrics": ["visit_count"], "group_by": ["visit__clinic"]}',
    '{"metrics": ["visit_count", "fees"], "group_by": ["visit__clinic"]}',
    '{"metrics": ["visit_count"], "filters": {"visit__clinic": "south"}}',
    '{"metrics": ["fees"], "filters": {"visit__clinic": "south"}}',
    '{"metrics": ["fees"], "group_by": ["patient__town"]}']::jsonb[]) AS request;

-- A role that does not inherit is covered only once it has switched.
SET SESSION AUTHORIZATION regress_pool;
SELECT ask('{"metrics": ["fees"]}');
BEGIN;
SET LOCAL ROLE regress_a;
SELECT ask('{"metrics": ["fees"]}');
COMMIT;
RESET SESSION AUTHORIZATION;

-- min_group: cut has 3 patients and flu 3, gout 1 and burn none. Nothing gives the last two away,
-- not even a mask on what is counted.
SELECT load($${reader: regress_reader, roles: [
    {role: regress_a, min_group: {entity: patient, size: 3}, mask: [care.visits.patient_id]},
    {role: regress_b, rows: {visits: {visit__clinic: north}}}]}$$);
SELECT ask('regress_a', '{"metrics": ["fees"], "group_by": ["visit__diagnosis"]}'::jsonb || more)
FROM unnest(ARRAY['{}', '{"share": true}', '{"having": {"fees": {"gt": 100}}}',
                  '{"order_by": ["-fees"], "limit": 1}', '{"metrics": []}',
                  '{"group_by": [], "filters": {"visit__diagnosis": "gout"}}',
                  '{"metrics": ["fees", "flu_visits"], "group_by": ["visit__clinic"]}']::jsonb[]) AS more;
SELECT as_role('regress_a', $$SELECT jsonb_path_query_array(metric_query('{"metrics": ["fees"]}'), '$.caveats.code')$$);
SELECT ask('regress_both', '{"metrics": ["fees"], "group_by": ["visit__diagnosis"]}');

-- Values from a table, by role or by whom a trusted service asks for. A change counts at once.
CREATE TABLE care.staff (login, clinic) AS
VALUES ('regress_both', 'north'), ('regress_both', 'west'), ('kim', 'south'), ('o''neil', 'west');
GRANT SELECT ON care.staff TO regress_reader;
SELECT load($${reader: regress_reader, roles: [
    {role: regress_a, rows: &staffed {visits: {visit__clinic: {lookup: {table: care.staff, key: login, value: clinic}}}}},
    {role: regress_pool, rows: *staffed, acts_on_behalf: true}]}$$);
SELECT ask('regress_both', '{"metrics": ["fees"]}');
SELECT ask('regress_a', '{"metrics": ["fees"]}');
DELETE FROM care.staff WHERE (login, clinic) = ('regress_both', 'west');
SELECT ask('regress_both', '{"metrics": ["fees"]}');
SELECT ask('regress_both', '{"metrics": ["fees"], "filters": {"visit__clinic": "west"}}');
SELECT ask('regress_both', '{"metrics": ["fees"], "on_behalf_of": "kim"}');
SELECT person, ask('regress_pool', jsonb_strip_nulls(jsonb_build_object(
           'metrics', '["fees"]'::jsonb, 'on_behalf_of', person)))
FROM unnest(ARRAY['kim', 'o''neil', ''') OR (''a'' = ''a', NULL]) AS person;
SELECT person, ask('regress_pool', jsonb_build_object('on_behalf_of', person)
                   || '{"metrics": ["fees"], "filters": {"visit__clinic": "south"}}')
FROM unnest(ARRAY['kim', 'o''neil']) AS person;
SELECT count(*) > 0 FROM metric_load(metric_export());
SELECT ask('regress_both', '{"metrics": ["fees"]}');

-- With no reader, grants and native policies apply as well, even those that read a setting.
SELECT load('{roles: [{role: regress_a}, {role: regress_b, rows: {visits: {visit__diagnosis: flu}}}]}');
SELECT ask('regress_a', '{"metrics": ["fees"]}');
GRANT USAGE ON SCHEMA care TO regress_a, regress_b;
GRANT SELECT ON care.visits TO regress_a, regress_b;
ALTER TABLE care.visits ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_clinic ON care.visits USING (clinic = current_setting('app.clinic'));
SELECT set_config('app.clinic', clinic, true), ask('regress_a', '{"metrics": ["fees"]}'),
       ask('regress_b', '{"metrics": ["fees"]}'),
       as_role('regress_a', $$SELECT "values" FROM metric_describe('fees') WHERE name = 'visit__clinic'$$)
FROM unnest(ARRAY['north', 'south']) AS clinic;
REVOKE SELECT ON care.visits FROM regress_a;
SELECT ask('regress_a', '{"metrics": ["fees"]}');
ALTER TABLE care.visits DISABLE ROW LEVEL SECURITY;

-- metric_check finds the ways round a policy.
GRANT regress_reader TO regress_a;
SELECT load($${reader: regress_reader, roles: [
    {role: regress_a, deny: [fees]},
    {role: regress_b, rows: {visits: {visit__clinic: North}}},
    {role: regress_gone, mask: [care.patients.name]}]}$$);
ALTER TABLE care.patients RENAME name TO full_name;
SELECT * FROM metric_check('policies');

-- A mistake in a policy stops the load.
SELECT load($${reader: regress_nobody, roles: [
    {role: regress_a, deny: [feez, visit__clinik, care.visits.fees, care.visit.fee]},
    {role: regress_b, min_group: {entity: patients, size: 2},
     rows: {visit: all, visits: {}, patients: [{visit__clinic: north}, {patient__twon: []}]}},
    {role: regress_both, rows: {visits: {visit__clinic: {like: n}, visit: {lookup: {table: care.staff}}}}}]}$$);

DROP OWNED BY regress_reader, regress_a, regress_b;
DROP ROLE regress_reader, regress_a, regress_b, regress_both, regress_pool;

\set ECHO none
-- Ten visits to three clinics, in local tables. Each fee is a power of two, so a total says which
-- rows went into it. load(text) loads the layer with that text as its metric_agent document.
CREATE SCHEMA care;
CREATE TABLE care.patients (id, name, town) AS
VALUES (1, 'Ann', 'Hill'), (2, 'Bo', 'Hill'), (3, 'Cy', 'Dale'), (4, 'Di', 'Dale'), (5, 'Ed', 'Port');
CREATE TABLE care.visits (id, patient_id, clinic, diagnosis, fee, day) AS
SELECT id, patient, clinic, diagnosis, 1 << (id - 1), date '2026-01-01' + id
FROM (VALUES (1, 1, 'north', 'flu'), (2, 2, 'north', 'flu'), (3, 3, 'north', 'flu'),
             (4, 1, 'north', 'cut'), (5, 3, 'south', 'flu'), (6, 4, 'south', 'cut'),
             (7, 5, 'south', 'cut'), (8, 5, 'west', 'gout'), (9, 5, 'west', 'gout'),
             (10, NULL, 'west', 'burn')) AS v (id, patient, clinic, diagnosis);
\set models `cat sql_tests/include/clinics.yaml`
CREATE TABLE layer_text AS SELECT :'models' AS models;
GRANT SELECT ON layer_text TO PUBLIC;
CREATE FUNCTION load(document text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM metric_load(models || E'\nmetric_agent: ' || document, '{"force": true}') FROM layer_text;
END
$$;
\set SHOW_CONTEXT never
\ir brief.sql

\i sql_tests/include/empty.sql
\i sql_tests/include/small_layer.psql

COPY (SELECT WHERE false) TO PROGRAM 'mkdir -p regress_layer && cd regress_layer && mkdir -p models target dbt_packages .git';
CREATE PROCEDURE save(path text, content bytea) LANGUAGE plpgsql AS $$
DECLARE
    object oid := lo_from_bytea(0, content);
BEGIN
    PERFORM lo_export(object, 'regress_layer/' || path);
END
$$;
CALL save('models/small.yml', convert_to(:'small', 'UTF8'));
CALL save('models/sales.sql', 'select {{ metric }}: 1');
CALL save('dbt_project.yml', 'metrics: {{ not yaml');
CALL save('target/small.yml', convert_to(:'small', 'UTF8'));
CALL save('models/semantic_manifest.json', '{"metrics": [{"name": "takings"}]}');
CALL save('dbt_packages/small.yml', convert_to(:'small', 'UTF8'));
CALL save('.git/small.yml', convert_to(:'small', 'UTF8'));

SELECT load(:'small') AS version \gset
SELECT * FROM metric_load_path('regress_layer');
SELECT version = :'version' FROM metric_agent.layer;
SELECT path FROM metric_agent.sources ORDER BY position;
SELECT count(*) > 0 FROM metric_load_path('regress_layer/models/small.yml');
SELECT * FROM metric_load_path('regress_layer/missing');
CALL save('models/latin.yaml', convert_to('metric: {label: Café}', 'LATIN1'));
SELECT * FROM metric_load_path('regress_layer');
CALL save('models/latin.yaml', convert_to(E'# Café\nmetric: {name: cups, label: Café, type: simple, type_params: {measure: amont}}', 'UTF8'));
SELECT * FROM metric_load_path('regress_layer');
CALL save('models/latin.yaml', convert_to('metric: {name: cups, label: Café, type: simple, type_params: {measure: amount}}', 'UTF8'));

-- An owner also needs the right to read the server's files.
CREATE ROLE regress_loader;
SELECT metric_add_owner('regress_loader');
SET ROLE regress_loader;
SELECT * FROM metric_load_path('regress_layer');
SELECT load(:'small') = :'version';
RESET ROLE;
DROP OWNED BY regress_loader;
DROP ROLE regress_loader;

-- Files are UTF-8 whatever the database's encoding.
CREATE DATABASE regress_latin TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C' STRATEGY file_copy;
\connect regress_latin
\encoding UTF8
CREATE EXTENSION metric_agent;
SELECT count(*) > 0 FROM metric_load_path('regress_layer');
SELECT label, octet_length(label) FROM metric_agent.metrics WHERE name = 'cups';
SELECT count(*) > 0 FROM metric_load(metric_export());
SELECT label, octet_length(label) FROM metric_agent.metrics WHERE name = 'cups';
\connect regress_front
DROP DATABASE regress_latin;
COPY (SELECT WHERE false) TO PROGRAM 'rm -r regress_layer';

\set ECHO none
-- A new database with the extension and nothing else.
\ir new_database.psql
CREATE EXTENSION metric_agent;
\set ECHO all

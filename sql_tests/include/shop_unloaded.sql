\set ECHO none
-- The shop's tables and roles, and the extension. The layer is in :layer, but is not loaded.
\ir shop_tables.psql
\set ECHO all

-- The tour that "make demo" gives. It then serves as psql's start-up file.
\set QUIET on
\pset tuples_only on
\pset format unaligned
\pset pager off
SET metric_agent.follow_up = on;
\set ECHO queries

SET ROLE analyst;
SELECT metric_ask('Net revenue by region last month');
\echo
SELECT metric_ask('What was our gross revenue in Q1 2026?');
\echo
SELECT metric_ask('What is the refund rate for May 2026?');
\echo
SET ROLE lead_apac;
SELECT metric_ask('How many orders came from Japan in 2025?');
\echo
SET ROLE lead_emea;
SELECT metric_ask('How many orders came from Japan in 2025?');
\echo
SET ROLE analyst;

\set ECHO none
\pset tuples_only off
\pset format aligned
\set QUIET off
\echo
\echo 'Ask your own with SELECT metric_ask(''...''); then follow up, as in ''and by channel?''.'
\echo 'SELECT name, definition FROM metric_list(); shows what there is to ask about.'
\echo 'The shop keeps running: "tools/shop psql" connects to it, and "make shop-down" removes it.'

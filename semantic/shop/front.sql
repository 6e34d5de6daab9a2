-- Sets up the shop's front database: its roles, and foreign tables for the warehouse.
-- Run it in psql with the variables host, port, dbname, user and password set for the warehouse.

SELECT format('CREATE ROLE %I', name)
FROM unnest(ARRAY['shop_reader', 'analyst', 'finance', 'marketing', 'support',
                  'lead_emea', 'lead_amer', 'lead_apac']) AS name
WHERE to_regrole(name) IS NULL
\gexec

CREATE EXTENSION postgres_fdw;
CREATE SERVER warehouse FOREIGN DATA WRAPPER postgres_fdw
    OPTIONS (host :'host', port :'port', dbname :'dbname', fetch_size '10000');
CREATE USER MAPPING FOR CURRENT_USER SERVER warehouse OPTIONS (user :'user', password :'password');
CREATE USER MAPPING FOR shop_reader SERVER warehouse OPTIONS (user :'user', password :'password');

-- A warehouse on a Unix socket asks for no password, which postgres_fdw allows only if told to.
SELECT $$ALTER USER MAPPING FOR shop_reader SERVER warehouse OPTIONS (password_required 'false')$$
WHERE :'host' LIKE '/%'
\gexec

CREATE SCHEMA analytics;
IMPORT FOREIGN SCHEMA analytics FROM SERVER warehouse INTO analytics;

-- Only the reader can touch the warehouse. Everyone else gets to it by asking.
GRANT USAGE ON SCHEMA analytics TO shop_reader;
GRANT SELECT ON ALL TABLES IN SCHEMA analytics TO shop_reader;

-- The shop's data ends on a fixed day, so "last month" needs a fixed clock.
SET metric_agent.now = '2026-07-02 09:00+00';
ALTER DATABASE :"DBNAME" SET metric_agent.now FROM CURRENT;


-- metric_draft_layer(): a first layer from a schema's tables. All of it runs as the caller, and
-- reads only what the caller could. Text goes into the YAML as JSON strings, which YAML accepts.

-- A name that a layer allows: "Order Date" and "orderDate" both become order_date. Accents go.
CREATE FUNCTION metric_agent.draft_name(written text) RETURNS text
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT CASE WHEN name ~ '^[a-z]' THEN name ELSE rtrim('column_' || name, '_') END
    FROM normalize(CASE getdatabaseencoding() WHEN 'UTF8' THEN written END, NFKD) AS decomposed,
         coalesce(regexp_replace(decomposed, '[\u0300-\u036f]', '', 'g'), written) AS plain,
         regexp_replace(plain COLLATE "C", '([a-z0-9])([A-Z])', '\1_\2', 'g') AS spaced,
         btrim(regexp_replace(lower(spaced), '[^a-z0-9]+', '_', 'g'), '_') AS name
$$;

-- A column whose name lost letters keeps them in a label.
CREATE FUNCTION metric_agent.draft_label(written text) RETURNS text
    LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
    AS $$ SELECT replace(written, '_', ' ') WHERE written !~ '^[[:ascii:]]*$' $$;

-- The same for an entity or a dimension, whose name cannot be a grain's.
CREATE FUNCTION metric_agent.draft_element_name(name text, prefix text) RETURNS text
    LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT CASE WHEN name
        ~ '^((nano|micro|milli)?second|minute|hour|day|week|month|quarter|year|metric_time)$'
                THEN prefix || '_' || name ELSE name END
$$;

-- Of several things that would get the same name, the later ones are numbered.
CREATE FUNCTION metric_agent.draft_numbered(name text, number bigint) RETURNS text
    LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
    AS $$ SELECT concat_ws('_', name, nullif(number, 1)) $$;

CREATE FUNCTION metric_agent.draft_singular(name text) RETURNS text
    LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT CASE WHEN name ~ '(^|_)people$' THEN left(name, -6) || 'person'
                WHEN name ~ '[^_]{2}ies$' THEN left(name, -3) || 'y'
                WHEN name ~ '(ss|x|ch|sh|tus)es$' THEN left(name, -2)
                WHEN name ~ '[^_su]s$' THEN left(name, -1)
                ELSE name END
$$;

-- A guessed key that repeats would multiply rows in a join, so every row is read to be sure.
CREATE FUNCTION metric_agent.draft_is_key(relation regclass, attribute name) RETURNS boolean
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    is_key boolean;
BEGIN
    EXECUTE format('SELECT count(*) = count(DISTINCT %I) FROM %s', attribute, relation) INTO is_key;
    RETURN is_key;
END
$$;

-- Whether a column's values are few and short enough to group by: from statistics, or a sample.
CREATE FUNCTION metric_agent.draft_is_category(relation regclass, attribute name) RETURNS boolean
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    most_values constant integer := 500;
    most_bytes constant integer := 60;
    is_category boolean;
BEGIN
    SELECT greatest(s.n_distinct, -s.n_distinct * c.reltuples) <= most_values
           AND s.avg_width <= most_bytes INTO is_category
    FROM pg_class c
    JOIN pg_namespace n ON n.oid = c.relnamespace
    JOIN pg_stats s ON (s.schemaname, s.tablename, s.attname) = (n.nspname, c.relname, attribute)
    WHERE c.oid = relation;
    IF NOT FOUND THEN
        EXECUTE format('SELECT count(DISTINCT v) <= $1 AND coalesce(avg(octet_length(v)), 0) <= $2
                        FROM (SELECT %I::text AS v FROM %s LIMIT 2000)
                            AS sample', attribute, relation)
            INTO is_category USING most_values, most_bytes;
    END IF;
    RETURN is_category;
END
$$;

CREATE TYPE metric_agent.draft_table AS (relation regclass, model text, entity text, key name);

CREATE FUNCTION metric_agent.draft_key(relation regclass, entity text) RETURNS name
    LANGUAGE sql SET search_path = pg_catalog, pg_temp
AS $$
    SELECT coalesce(
        (SELECT a.attname
         FROM pg_constraint k
         JOIN pg_attribute a ON (a.attrelid, a.attnum) = (k.conrelid, k.conkey[1])
         WHERE k.conrelid = relation AND k.contype = 'p' AND cardinality(k.conkey) = 1),
        (SELECT a.attname
         FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
         WHERE a.attrelid = relation AND a.attnum > 0 AND NOT a.attisdropped
           AND CASE WHEN metric_agent.draft_name(a.attname)
               ~ format('^(id|%s_(id|key|code))$', entity)
                         AND (t.typcategory IN ('N', 'S') OR t.oid = 'uuid'::regtype)
                    THEN metric_agent.draft_is_key(relation, a.attname) END
         ORDER BY a.attnum LIMIT 1))
$$;

-- A view of metric_create_view() reads the layer, so a layer over it would read itself.
CREATE FUNCTION metric_agent.draft_is_answer(relation regclass) RETURNS boolean
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT EXISTS (SELECT FROM pg_rewrite r
                   JOIN pg_depend d ON (d.classid, d.objid) = (r.tableoid, r.oid)
                   WHERE r.ev_class = relation AND d.refclassid = 'pg_proc'::regclass
                     AND d.refobjid = to_regproc('metric_agent.view_rows'))
$$;

CREATE FUNCTION metric_agent.draft_tables(namespace oid) RETURNS SETOF metric_agent.draft_table
    LANGUAGE sql SET search_path = pg_catalog, pg_temp
AS $$
    WITH named AS (
        SELECT c.oid, model, one, row_number() OVER (PARTITION BY one ORDER BY c.relname) AS number
        FROM pg_class c,
             regexp_replace(metric_agent.draft_name(c.relname), '^(fct|fact|dim|tbl)_(?=[a-z])', '')
                 AS model,
             metric_agent.draft_singular(model) AS one
        WHERE c.relnamespace = namespace AND NOT c.relispartition
          AND (c.relkind IN ('r', 'p', 'v', 'f') OR c.relkind = 'm' AND c.relispopulated)
          AND has_table_privilege(c.oid, 'SELECT')
          AND NOT EXISTS (SELECT FROM pg_depend d
                          WHERE (d.classid, d.objid, d.deptype) = (c.tableoid, c.oid, 'e'))
          AND NOT metric_agent.draft_is_answer(c.oid))
    SELECT oid, metric_agent.draft_numbered(model, number),
           metric_agent.draft_element_name(metric_agent.draft_numbered(one, number), 'each'),
           metric_agent.draft_key(oid, one)
    FROM named
$$;

-- The table whose key a column holds: by a foreign key, or else by its name and type.
CREATE FUNCTION metric_agent.draft_target(tables metric_agent.draft_table[], source pg_attribute)
    RETURNS regclass LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT t.relation
    FROM unnest(tables) t
    JOIN pg_attribute key ON (key.attrelid, key.attname) = (t.relation, t.key),
    LATERAL (SELECT bool_or(k.confrelid = t.relation AND k.confkey = ARRAY[key.attnum])
        AS is_declared
             FROM pg_constraint k
             WHERE k.conrelid = source.attrelid AND k.contype = 'f'
                 AND k.conkey = ARRAY[source.attnum]) fk
    WHERE t.relation <> source.attrelid
      AND coalesce(fk.is_declared,
                   metric_agent.draft_name(source.attname) ~ format('^%s_(id|key|code)$', t.entity)
                   AND (SELECT count(DISTINCT typcategory) = 1 FROM pg_type
                        WHERE oid IN (source.atttypid, key.atttypid)))
    ORDER BY t.model LIMIT 1
$$;

CREATE FUNCTION metric_agent.draft_is_personal(model text, name text) RETURNS boolean
    LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT name ~ '(^|_)(e?mail|phone|telephone|fax|ssn|social_security|passport|national_id|tax_id|'
                  'birth|birthday|birthdate|dob|address|addr|street|zip|zipcode|postal|postcode|ip|'
                  'lat|lon|lng|latitude|longitude|surname|username|nickname|bio|avatar|'
                  '(first|last|full|given|middle|maiden)_?name|password|token|secret|iban|'
                  'card_number|salary|gender|sex|ethnicity|religion|diagnosis)[0-9]?(_|$)'
        OR name ~ '^mobile$|(^|_)mobile_(no|number)$'
        OR (name ~ '^line_?[0-9]$' AND model ~ 'address')
        OR (name ~ '(^|_)(name|login)$' AND (model || '_' || name) ~
                '(customer|user|person|people|employee|member|contact|patient|client|student|staff|'
                'guest|owner|manager|author|driver|recipient|address)')
$$;

-- A price is not added up, but a total price is.
CREATE FUNCTION metric_agent.draft_is_amount(name text) RETURNS boolean
    LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT regexp_replace(name, 'total_price|price_total', 'total') !~
        '(^|_)(year|quarter|month|week|day|hour|minute|age|rate|ratio|percent|pct|avg|average|mean|'
        'median|min|max|unique|distinct|price|unit|per|score|rating|stars|rank|priority|level|number|'
        'no|code|status|type|version|position|balance)(_|$)'
$$;

CREATE TYPE metric_agent.draft_column AS (
    relation regclass,
    number smallint,
    attribute name,
    name text,
    use text, -- key, reference, personal, load, time, category, sum; or null
    target regclass,
    description text
);

CREATE FUNCTION metric_agent.draft_columns(tables metric_agent.draft_table[])
    RETURNS SETOF metric_agent.draft_column LANGUAGE sql SET search_path = pg_catalog, pg_temp
AS $$
    SELECT t.relation, a.attnum, a.attname,
           metric_agent.draft_numbered(name,
               row_number() OVER (PARTITION BY t.relation, name ORDER BY a.attnum)),
           CASE WHEN metric_agent.draft_is_personal(t.model, name) THEN 'personal'
                WHEN target IS NOT NULL AND base <> 'date'::regtype THEN 'reference'
                WHEN base IN ('timestamp'::regtype, 'timestamptz'::regtype)
                     AND name ~ '(^|_)(loaded|synced|ingested|extracted|batched|load_time)(_|$)'
                         THEN 'load'
                WHEN base IN ('date'::regtype, 'timestamp'::regtype, 'timestamptz'::regtype)
                    THEN 'time'
                WHEN a.attname = t.key THEN 'key'
                WHEN name ~ '(^|_)(id|key|uuid)$' THEN NULL
                WHEN y.typcategory IN ('B', 'E') THEN 'category'
                WHEN y.typcategory = 'S'
                    THEN CASE WHEN metric_agent.draft_is_category(t.relation, a.attname)
                        THEN 'category' END
                WHEN base = ANY ('{int2,int4,int8,numeric,float4,float8}'::regtype[])
                     AND metric_agent.draft_is_amount(name) THEN 'sum'
           END,
           target, col_description(t.relation, a.attnum)
    FROM unnest(tables) t
    JOIN pg_attribute a ON a.attrelid = t.relation AND a.attnum > 0 AND NOT a.attisdropped
    JOIN pg_type y ON y.oid = a.atttypid,
    metric_agent.draft_name(a.attname) AS name,
    metric_agent.draft_target(tables, a) AS target,
    LATERAL (SELECT coalesce(nullif(y.typbasetype, 0), y.oid) AS base) AS underlying
$$;

CREATE TYPE metric_agent.draft_entity AS (relation regclass, name text, type text, attribute name);

-- Two references from one table to another, such as a sender and a receiver, are named for their
-- columns, and the other table takes each name as a unique entity.
CREATE FUNCTION metric_agent.draft_entities(tables metric_agent.draft_table[],
                                            columns metric_agent.draft_column[])
    RETURNS SETOF metric_agent.draft_entity
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    WITH keyed AS (
        SELECT t.* FROM unnest(tables) t
        JOIN unnest(columns) c ON (c.relation, c.attribute) = (t.relation, t.key)
            AND c.use IN ('key', 'reference')
    ), proposed AS (
        SELECT c.relation, c.attribute, c.target, t.key, t.entity,
               CASE WHEN count(*) OVER (PARTITION BY c.relation, c.target) = 1 THEN t.entity
                    ELSE metric_agent.draft_element_name(regexp_replace(c.name, '_(id|key|code)$',
                        ''), t.entity)
               END AS name
        FROM unnest(columns) c JOIN keyed t ON t.relation = c.target
        WHERE c.use = 'reference'
    ), links AS (
        SELECT p.relation, p.attribute, p.target, p.key, p.entity,
               CASE WHEN p.name = p.entity THEN p.name
                    WHEN p.name IN (SELECT entity FROM unnest(tables))
                         OR EXISTS (SELECT FROM proposed q WHERE q.name = p.name
                             AND q.target <> p.target)
                        THEN p.name || '_' || p.entity
                    ELSE p.name END AS name
        FROM proposed p
    )
    SELECT relation, entity, 'primary', key FROM keyed
    UNION
    SELECT target, name, 'unique', key FROM links WHERE name <> entity
    UNION
    SELECT relation, name, 'foreign', min(attribute) FROM links GROUP BY relation, name
$$;

CREATE FUNCTION metric_agent.draft_entry(VARIADIC pairs text[]) RETURNS text
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT '{' || string_agg(pairs[i] || ': ' ||
                             CASE WHEN pairs[i] = 'type_params'
                                 OR pairs[i + 1] COLLATE "C" ~ '^[a-z_]+$'
                                       AND pairs[i + 1] NOT IN ('null', 'false', 'yes', 'no', 'on',
                                           'off')
                                  THEN pairs[i + 1]
                                  ELSE to_json(regexp_replace(pairs[i + 1], '[[:cntrl:]]', ' ',
                                      'g'))::text END,
                             ', ' ORDER BY i) || '}'
    FROM generate_series(1, cardinality(pairs), 2) AS i
    WHERE pairs[i + 1] IS NOT NULL
$$;

-- A YAML list under a key, or nothing if it has no entries.
CREATE FUNCTION metric_agent.draft_list(key text, entries text[]) RETURNS text
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT format(E'  %s:\n    - %s\n', key, array_to_string(entries, E'\n    - '))
    WHERE cardinality(entries) > 0
$$;

CREATE TYPE metric_agent.draft_measure AS (relation regclass, number integer, entry text);

-- A count for each table and a sum for each amount. A shared name gets its entity in front.
CREATE FUNCTION metric_agent.draft_measures(tables metric_agent.draft_table[],
                                            columns metric_agent.draft_column[])
    RETURNS SETOF metric_agent.draft_measure
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    WITH wanted AS (
        SELECT relation, entity, 0 AS number, 'count' AS agg, '1' AS expr,
               CASE model WHEN entity THEN model || '_count' ELSE model END AS name,
               format('The number of rows in %s.', relation) AS description, NULL AS label
        FROM unnest(tables)
        UNION ALL
        SELECT relation, t.entity, c.number, 'sum', quote_ident(c.attribute), c.name,
               concat_ws(' ', format('The sum of %s in %s.', c.attribute, relation), c.description),
               metric_agent.draft_label(c.attribute)
        FROM unnest(tables) t JOIN unnest(columns) c USING (relation)
        WHERE c.use = 'sum'
    ), prefixed AS (
        SELECT *, CASE WHEN agg = 'sum' AND count(*) OVER (PARTITION BY name) > 1
                       THEN entity || '_' || name ELSE name END AS full_name
        FROM wanted
    )
    SELECT relation, number, metric_agent.draft_entry(
        'name', metric_agent.draft_numbered(full_name, row_number() OVER rivals), 'agg', agg,
        'expr', expr, 'create_metric', 'true', 'label', label, 'description', description)
    FROM prefixed
    WINDOW rivals AS (PARTITION BY full_name ORDER BY name <> full_name, entity COLLATE "C")
$$;

-- Rows are counted on the time that looks most like their own event, and least like a later one.
-- The time of a row's last change is never taken: "last month" would be wrong, and look right.
CREATE FUNCTION metric_agent.draft_model(t metric_agent.draft_table,
    columns metric_agent.draft_column[],
                                         all_entities metric_agent.draft_entity[],
                                         measures metric_agent.draft_measure[])
    RETURNS text LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    WITH entities AS (
        SELECT * FROM unnest(all_entities) e WHERE e.relation = t.relation
    ), dimensions AS (
        SELECT c.*, CASE WHEN c.name IN (SELECT name FROM entities) THEN c.name || '_value'
                         ELSE metric_agent.draft_element_name(c.name, t.entity) END AS element
        FROM unnest(columns) c WHERE c.relation = t.relation AND c.use IN ('time', 'category')
    )
    SELECT concat(
        E'semantic_model:\n  name: ', to_json(t.model), E'\n',
        '  description: ' || to_json(regexp_replace(obj_description(t.relation, 'pg_class'),
            '[[:cntrl:]]', ' ', 'g')) || E'\n',
        '  node_relation: ', (SELECT metric_agent.draft_entry('schema_name',
            relnamespace::regnamespace::text,
                                                              'alias', quote_ident(relname))
                              FROM pg_class WHERE oid = t.relation), E'\n',
        (SELECT '  defaults: ' || metric_agent.draft_entry('agg_time_dimension', element) || E'\n'
         FROM dimensions WHERE use = 'time' AND name !~ 'updated|modified|deleted'
         ORDER BY name ~ 'expir|cancel|(^|_)(end|ended|due|last)(_|$)',
                  NOT starts_with(name, t.entity), number LIMIT 1),
        (SELECT '  primary_entity: ' || to_json(t.entity) || E'\n'
         WHERE NOT EXISTS (SELECT FROM entities WHERE type = 'primary')),
        metric_agent.draft_list('entities', ARRAY(
            SELECT metric_agent.draft_entry('name', name, 'type', type, 'expr',
                quote_ident(attribute))
            FROM entities ORDER BY type <> 'primary', name COLLATE "C")),
        metric_agent.draft_list('dimensions', ARRAY(
            SELECT metric_agent.draft_entry(
                       'name', element, 'type', CASE use WHEN 'time'
                           THEN 'time' ELSE 'categorical' END,
                       'expr', nullif(quote_ident(attribute), element),
                       'type_params', CASE use WHEN 'time' THEN '{time_granularity: day}' END,
                       'label', metric_agent.draft_label(attribute), 'description', description)
            FROM dimensions ORDER BY number)),
        metric_agent.draft_list('measures', ARRAY(
            SELECT entry FROM unnest(measures) WHERE relation = t.relation ORDER BY number)),
        (SELECT '  # Deleted rows are counted too, unless you filter on: '
            || string_agg(element, ', ' ORDER BY number) || E'\n'
         FROM dimensions WHERE name ~ '(^|_)deleted(_|$)'),
        (SELECT '  # Left out as personal: ' || string_agg(name, ', ' ORDER BY number) || E'\n'
         FROM unnest(columns) WHERE relation = t.relation AND use = 'personal'),
        (SELECT '  # Left out as neither a category nor an amount: '
            || string_agg(name, ', ' ORDER BY number) || E'\n'
         FROM unnest(columns) WHERE relation = t.relation AND use IS NULL))
$$;

CREATE FUNCTION metric_agent.draft_feeds(tables metric_agent.draft_table[],
    columns metric_agent.draft_column[])
    RETURNS text[] LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT ARRAY(
        SELECT DISTINCT ON (t.model COLLATE "C")
               format('{name: %s, models: [%1$s], loaded_at: %s}', to_json(t.model),
                      metric_agent.draft_entry('table', t.relation::text, 'column',
                          quote_ident(c.attribute)))
        FROM unnest(tables) t JOIN unnest(columns) c USING (relation)
        WHERE c.use = 'load'
        ORDER BY t.model COLLATE "C", c.number)
$$;

CREATE FUNCTION metric_draft_layer(schema name) RETURNS text
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
    namespace constant oid := (SELECT oid FROM pg_namespace WHERE nspname = schema);
    tables constant metric_agent.draft_table[] :=
        ARRAY(SELECT metric_agent.draft_tables(namespace));
    columns constant metric_agent.draft_column[] :=
        ARRAY(SELECT metric_agent.draft_columns(tables));
    entities constant metric_agent.draft_entity[] :=
        ARRAY(SELECT metric_agent.draft_entities(tables, columns));
    measures constant metric_agent.draft_measure[] :=
        ARRAY(SELECT metric_agent.draft_measures(tables, columns));
    zone constant text := substring(current_setting('timezone') FROM '^[A-Za-z]+/.*');
BEGIN
    IF namespace IS NULL THEN
        RAISE invalid_schema_name USING MESSAGE = format('schema "%s" does not exist', schema),
            HINT = 'Give the name as pg_namespace has it, without quotes.';
    ELSIF cardinality(tables) = 0 THEN
        RAISE undefined_table USING MESSAGE = format('schema "%s" has no table that you may read',
            schema),
            HINT = 'Grant SELECT on its tables, or bring in a warehouse''s with IMPORT FOREIGN SCHEMA.';
    END IF;
    RETURN concat(
        E'# A draft, guessed from names, types and keys. Read it before you trust its numbers:\n',
        E'# is each sum worth adding up, and is each model counted on the right time?\n',
        (SELECT string_agg(metric_agent.draft_model(t, columns, entities, measures), E'---\n'
                           ORDER BY t.model COLLATE "C")
         FROM unnest(tables) t),
        E'---\nmetric_agent:\n  time_zones: [', to_json(coalesce(zone, 'UTC')), E']\n',
        metric_agent.draft_list('feeds', metric_agent.draft_feeds(tables, columns)));
END
$$;
COMMENT ON FUNCTION metric_draft_layer(name)
    IS 'a first semantic layer for a schema''s tables, as YAML';


-- The loaded layer. Only metric_load() writes these tables, and it replaces every row. Roles and
-- warehouse tables are held by name, so that a dump restores anywhere. "position" orders each
-- table's rows. Grains are in lower case; a window is a count and a grain, standard or custom.

CREATE TABLE metric_agent.layer (
    position integer PRIMARY KEY CHECK (position = 0),
    version text NOT NULL,
    loaded_at timestamptz NOT NULL,
    loaded_by text NOT NULL,
    time_zones text[] NOT NULL CHECK (cardinality(time_zones) > 0),
    week_start text NOT NULL,
    date_order text CHECK (date_order IN ('dmy', 'mdy')),
    default_calendar text CHECK (default_calendar IN ('calendar', 'fiscal')),
    reader text
);
COMMENT ON TABLE metric_agent.layer IS 'the version and settings of the layer, if one is loaded';

CREATE TABLE metric_agent.models (
    position integer NOT NULL,
    name text PRIMARY KEY,
    label text,
    description text,
    synonyms text[],
    schema_name text NOT NULL,
    table_name text NOT NULL,
    primary_entity text
);
COMMENT ON TABLE metric_agent.models IS 'semantic models, each over one table or view';

CREATE TABLE metric_agent.entities (
    position integer NOT NULL,
    model text REFERENCES metric_agent.models,
    name text,
    label text,
    description text,
    synonyms text[],
    type text NOT NULL CHECK (type IN ('primary', 'unique', 'foreign', 'natural')),
    expr text NOT NULL,
    PRIMARY KEY (model, name)
);
COMMENT ON TABLE metric_agent.entities IS 'the keys that models join on';

CREATE TABLE metric_agent.dimensions (
    position integer NOT NULL,
    model text REFERENCES metric_agent.models,
    name text,
    label text,
    description text,
    synonyms text[],
    expr text NOT NULL,
    grain text, -- null for a categorical dimension
    is_default_time boolean NOT NULL,
    is_partition boolean NOT NULL,
    validity text CHECK (validity IN ('start', 'end')),
    private_values boolean NOT NULL,
    copy_of text,
    value_synonyms jsonb,
    PRIMARY KEY (model, name),
    CHECK (grain IS NOT NULL OR (NOT is_default_time AND validity IS NULL))
);
COMMENT ON TABLE metric_agent.dimensions IS 'what rows are grouped and filtered by';

CREATE TABLE metric_agent.metrics (
    position integer NOT NULL,
    name text PRIMARY KEY,
    label text,
    description text,
    synonyms text[],
    type text NOT NULL CHECK (type IN ('simple', 'ratio', 'derived', 'cumulative', 'conversion')),
    is_private boolean NOT NULL,
    filters text[],
    time_granularity text,
    expr text, -- what a simple metric aggregates, or a derived one computes

    -- Simple
    model text REFERENCES metric_agent.models,
    agg text CHECK (agg IN ('sum', 'sum_boolean', 'count', 'count_distinct', 'average', 'min',
                            'max', 'percentile')),
    agg_time_dimension text,
    percentile numeric CHECK (percentile > 0 AND percentile < 1),
    discrete_percentile boolean,
    non_additive_dimension text,
    window_choice text CHECK (window_choice IN ('min', 'max')),
    window_groupings text[],
    join_to_timespine boolean,
    fill_nulls_with bigint,

    -- Cumulative and conversion
    time_window text,
    grain_to_date text,
    period_agg text CHECK (period_agg IN ('first', 'last', 'average')),
    entity text,
    calculation text CHECK (calculation IN ('conversion_rate', 'conversions')),
    constant_properties jsonb,

    unit text,
    tags text[],
    not_for text[],
    settling_days integer NOT NULL CHECK (settling_days >= 0),
    event_time text,
    forward_looking boolean NOT NULL,
    same_as text, -- no foreign key: pg_dump warns of a table that refers to itself

    FOREIGN KEY (model, agg_time_dimension) REFERENCES metric_agent.dimensions,
    CHECK ((type = 'simple') = (model IS NOT NULL AND agg IS NOT NULL)),
    CHECK ((type IN ('simple', 'derived')) = (expr IS NOT NULL))
);
CREATE INDEX ON metric_agent.metrics (model, agg_time_dimension);
COMMENT ON TABLE metric_agent.metrics IS 'metrics, with their settling windows';

CREATE TABLE metric_agent.metric_inputs (
    position integer NOT NULL,
    metric text REFERENCES metric_agent.metrics,
    input text NOT NULL REFERENCES metric_agent.metrics,
    alias text NOT NULL,
    filters text[],
    offset_window text,
    offset_to_grain text,
    PRIMARY KEY (metric, position)
);
CREATE INDEX ON metric_agent.metric_inputs (input);
COMMENT ON TABLE metric_agent.metric_inputs IS 'the metrics that other metrics are built on';

CREATE TABLE metric_agent.time_spines (
    position integer NOT NULL,
    grain text PRIMARY KEY,
    schema_name text NOT NULL,
    table_name text NOT NULL,
    column_name text NOT NULL
);
COMMENT ON TABLE metric_agent.time_spines IS 'tables with a row for every period of a grain';

CREATE TABLE metric_agent.custom_grains (
    position integer NOT NULL,
    name text PRIMARY KEY,
    spine text NOT NULL REFERENCES metric_agent.time_spines,
    column_name text NOT NULL
);
COMMENT ON TABLE metric_agent.custom_grains IS 'grains that a column of a time spine labels';

CREATE TABLE metric_agent.feeds (
    position integer NOT NULL,
    name text PRIMARY KEY,
    loaded_at jsonb, -- an array of {schema_name, table_name, column} or {query}
    is_static boolean NOT NULL,
    append_only boolean NOT NULL,
    CHECK (is_static = (loaded_at IS NULL))
);
COMMENT ON TABLE metric_agent.feeds
    IS 'the loads that fill the warehouse, and where each is logged';

CREATE TABLE metric_agent.feed_mappings (
    position integer NOT NULL,
    model text PRIMARY KEY REFERENCES metric_agent.models,
    feed text NOT NULL REFERENCES metric_agent.feeds
);
COMMENT ON TABLE metric_agent.feed_mappings IS 'the feed that each model follows';

CREATE TABLE metric_agent.terms (
    position integer PRIMARY KEY,
    phrases text[] NOT NULL,
    means jsonb,
    decline text,
    reason text,
    CHECK ((means IS NULL) <> (decline IS NULL))
);
COMMENT ON TABLE metric_agent.terms IS 'phrases that stand for part of a request, or are declined';

CREATE TABLE metric_agent.saved_queries (
    position integer NOT NULL,
    name text PRIMARY KEY,
    label text,
    description text,
    synonyms text[],
    request jsonb NOT NULL
);
COMMENT ON TABLE metric_agent.saved_queries IS 'named requests';

CREATE TABLE metric_agent.policies (
    position integer PRIMARY KEY,
    role text NOT NULL,
    rows jsonb,
    deny text[],
    mask text[],
    min_group_entity text,
    min_group_size integer CHECK (min_group_size > 0),
    generated_sql boolean NOT NULL,
    acts_on_behalf boolean NOT NULL,
    CHECK ((min_group_entity IS NULL) = (min_group_size IS NULL))
);
COMMENT ON TABLE metric_agent.policies IS 'what each role, and its members, may see';

CREATE TABLE metric_agent.golden_questions (
    position integer NOT NULL,
    id text PRIMARY KEY,
    split text NOT NULL,
    role text,
    question text NOT NULL,
    expect text NOT NULL
        CHECK (expect IN ('answer', 'ambiguous', 'unanswerable', 'forecast', 'stale', 'forbidden')),
    sql text,
    category text,
    lane text,
    ordered boolean NOT NULL,
    now timestamptz,
    loads jsonb -- load times by feed
);
COMMENT ON TABLE metric_agent.golden_questions IS 'questions with known outcomes, for grading';

CREATE TABLE metric_agent.sections (
    position integer PRIMARY KEY,
    kind text NOT NULL, -- its key in the metric_agent document
    name text,
    body jsonb NOT NULL,
    UNIQUE (kind, name)
);
COMMENT ON TABLE metric_agent.sections IS 'entries of the other lists in the metric_agent document';

CREATE TABLE metric_agent.sources (
    position integer PRIMARY KEY,
    path text, -- null for text that came with no file's name
    body text NOT NULL
);
COMMENT ON TABLE metric_agent.sources
    IS 'the files as loaded, kept for searching; no part of the version';

CREATE FUNCTION metric_agent.layer_changed() RETURNS trigger
    LANGUAGE c SET search_path = pg_catalog, pg_temp
    AS 'MODULE_PATHNAME', 'metric_agent_layer_changed';
REVOKE ALL ON FUNCTION metric_agent.layer_changed() FROM PUBLIC;

-- The triggers fire always, so that logical replication reaches backends' caches too.
DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY['layer', 'models', 'entities', 'dimensions', 'metrics',
        'metric_inputs', 'time_spines', 'custom_grains', 'feeds', 'feed_mappings', 'terms',
        'saved_queries', 'policies', 'golden_questions', 'sections', 'sources']
    LOOP
        EXECUTE pg_catalog.format('CREATE TRIGGER layer_changed
            AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON metric_agent.%1$I
            EXECUTE FUNCTION metric_agent.layer_changed();
            ALTER TABLE metric_agent.%1$I ENABLE ALWAYS TRIGGER layer_changed', name);
        PERFORM pg_catalog.pg_extension_config_dump(
            pg_catalog.format('metric_agent.%I', name)::pg_catalog.regclass, '');
    END LOOP;
END
$$;

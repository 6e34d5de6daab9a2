
-- What the metric-agent program asks of the server beyond the public functions.

-- A metric means its SQL, with its unit and settling window. Some compile only by time.
CREATE FUNCTION metric_agent.metric_meaning(metric metric_agent.metrics) RETURNS jsonb
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    request jsonb := jsonb_build_object('metrics', ARRAY[metric.name]);
    meaning constant jsonb := jsonb_build_object('unit', metric.unit, 'settling window', metric.settling_days);
BEGIN
    IF EXISTS (SELECT FROM @extschema@.metric_validate(request)) THEN
        request := request || '{"group_by": ["metric_time"]}';
    END IF;
    RETURN meaning || jsonb_build_object('outcome', 'valid', 'SQL', md5(@extschema@.metric_sql(request)));
EXCEPTION WHEN OTHERS THEN
    RETURN meaning || jsonb_build_object('outcome', 'error');
END
$$;

-- A question means its outcome, request and SQL. Generated SQL varies by itself, so it is left out.
-- One that is not golden is asked as the caller.
CREATE FUNCTION metric_agent.question_meaning(golden_id text, question text) RETURNS jsonb
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    options constant jsonb := '{"lanes": ["certified", "semantic"]}';
    answer jsonb;
BEGIN
    answer := CASE WHEN golden_id IS NULL THEN @extschema@.metric_answer(question, options)
                   ELSE metric_agent.golden_answer(golden_id, options) END;
    RETURN jsonb_build_object('outcome', coalesce(answer #>> '{decline,kind}', answer ->> 'lane', answer ->> 'status'),
                              'request', answer -> 'request', 'SQL', md5(answer #>> '{provenance,sql}'));
EXCEPTION WHEN OTHERS THEN
    RETURN jsonb_build_object('outcome', 'error');
END
$$;

-- The samples of an earlier layer's blocks are asked too: people go on asking when a block has gone.
CREATE FUNCTION metric_agent.meanings(earlier jsonb DEFAULT '{}') RETURNS jsonb
    LANGUAGE sql SET search_path = pg_catalog, pg_temp
AS $$
    WITH samples (question) AS (
        SELECT unnest(questions) FROM @extschema@.metric_blocks() WHERE EXISTS (TABLE metric_agent.layer)
        UNION
        SELECT value ->> 'sample' FROM jsonb_each(earlier) WHERE value ? 'sample'
    )
    SELECT coalesce(jsonb_object_agg(subject, meaning), '{}')
    FROM (SELECT 'metric ' || name, metric_agent.metric_meaning(m)
          FROM metric_agent.metrics AS m WHERE NOT is_private
          UNION ALL
          SELECT format('question %s (%s)', id, question), metric_agent.question_meaning(id, question)
          FROM metric_agent.golden_questions
          UNION ALL
          SELECT format('sample question (%s)', question),
                 metric_agent.question_meaning(NULL, question) || jsonb_build_object('sample', question)
          FROM samples) AS meanings (subject, meaning)
$$;

CREATE FUNCTION metric_agent.changed_meanings(before jsonb) RETURNS SETOF text
    LANGUAGE sql SET search_path = pg_catalog, pg_temp
AS $$
    SELECT CASE
        WHEN b.value IS NULL THEN 'added: ' || key
        WHEN a.value IS NULL THEN 'removed: ' || key
        WHEN b.value -> 'outcome' <> a.value -> 'outcome'
            THEN format('changed: %s: %s, was %s', key, a.value ->> 'outcome', b.value ->> 'outcome')
        ELSE format('changed: %s: its %s', key,
                    (SELECT string_agg(part, ' and ') FROM jsonb_object_keys(a.value) AS part
                     WHERE a.value -> part IS DISTINCT FROM b.value -> part)) END
    FROM jsonb_each(before) AS b FULL JOIN jsonb_each(metric_agent.meanings(before)) AS a USING (key)
    WHERE a.value <> b.value OR (a.value IS DISTINCT FROM b.value AND starts_with(key, 'metric '))
    ORDER BY key COLLATE "C"
$$;

CREATE FUNCTION metric_agent.mcp_tools() RETURNS jsonb
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT jsonb_agg(jsonb_build_object('name', name, 'description', description,
                                        'inputSchema', input_schema,
                                        'outputSchema', '{"type": "object"}'::jsonb,
                                        'annotations', '{"readOnlyHint": true}'::jsonb))
    FROM jsonb_to_recordset('[{
        "name": "ask",
        "description": "Answers a business question in plain words with governed numbers, a question back, or the reason why not.",
        "input_schema": {
            "type": "object", "required": ["question"], "additionalProperties": false,
            "properties": {
                "question": {"type": "string"},
                "reply_to": {"type": "string", "description": "The id of the answer that this follows up on, or whose option it chooses."}}}
    }]' || @extschema@.metric_tools()) AS tool (name text, description text, input_schema jsonb)
$$;

-- Null for an unknown tool. The options are the operator's, and an agent cannot replace them.
CREATE FUNCTION metric_agent.mcp_call(params jsonb, options jsonb) RETURNS jsonb
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    arguments constant jsonb := coalesce(nullif(params -> 'arguments', 'null'), '{}');
BEGIN
    IF NOT metric_agent.mcp_tools() @> jsonb_build_array(jsonb_build_object('name', params -> 'name')) THEN
        RETURN NULL;
    ELSIF params ->> 'name' <> 'ask' THEN
        RETURN @extschema@.metric_tool(params ->> 'name', arguments, options);
    ELSIF jsonb_typeof(arguments -> 'question') IS DISTINCT FROM 'string'
            OR arguments - '{question,reply_to}'::text[] <> '{}' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'ask takes "question", and perhaps "reply_to", as strings';
    END IF;
    RETURN @extschema@.metric_answer(arguments ->> 'question', (arguments - 'question') || options);
END
$$;

GRANT EXECUTE ON FUNCTION metric_agent.mcp_tools, metric_agent.mcp_call TO PUBLIC;

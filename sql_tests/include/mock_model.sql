\set ECHO none
-- After CALL script(reply, ...), a mock model gives those scripted replies in turn, and then the
-- last one again. The mock ends with psql. build/last_model_request.json has what it was last sent.
\set mock `exec python3 sql_tests/include/mock_model.py $PPID build/last_model_request.json`
SET mock.address = :'mock';
CREATE FUNCTION script_url(VARIADIC steps json[]) RETURNS text LANGUAGE sql
RETURN concat_ws('/', current_setting('mock.address'), gen_random_uuid(),
                 encode(convert_to(to_json(steps)::text, 'UTF8'), 'hex'), 'v1');
CREATE PROCEDURE script(VARIADIC replies json[]) LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    SELECT set_config('metric_agent.model_url', script_url(VARIADIC replies), false),
           set_config('metric_agent.model_name', 'scripted', false),
           set_config('metric_agent.model_calls_per_hour', '0', false);
END;
-- On a busy machine, even a mock can be slow enough for a notice.
SET client_min_messages = warning;
\set ECHO all

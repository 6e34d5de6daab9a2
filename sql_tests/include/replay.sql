\set ECHO none
-- Replays a real model's replies. Under "make record", those that are missing come from the model.
\set recording recordings/smollm2-1.7b-instruct
\set url ''
\set name ''
\set output ''
\getenv recording RECORDING
\getenv url RECORD_URL
\getenv name RECORD_NAME
\getenv output RECORD_OUTPUT
-- The server may be unable to read the checkout, so it gets a copy.
\lo_import :recording/shop.jsonl
SELECT lo_export(:LASTOID, 'regress_replay.jsonl') AS exported \gset
SET metric_agent.model_replay = 'regress_replay.jsonl';
SET metric_agent.model_url = :'url';
SET metric_agent.model_name = :'name';
SET metric_agent.model_record = :'output';
SET metric_agent.model_parameters = '{"max_tokens": 200}';
SET metric_agent.model_timeout = '30min';
SET metric_agent.model_calls_per_hour = 0;
SET client_min_messages = warning;
\set ECHO all

# Loads take turns. Askers never wait for one, and see it from its commit on.

setup
{
    CREATE TABLE public.things AS SELECT 1 AS n;
    CREATE FUNCTION load(metric text) RETURNS boolean LANGUAGE sql AS $$
        SELECT count(*) > 0 FROM metric_load(format(E'semantic_model:\n name: things\n model: public.things\n'
            ' measures:\n - name: %s\n   agg: sum\n   expr: n\n   create_metric: true', metric))
    $$;
    SELECT load('original');
}

teardown { DROP TABLE things; DROP FUNCTION load; }

session a
step a_begin { BEGIN; }
step a_load { SELECT load('from_a'); }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_load { SELECT load('from_b'); }

session asker
step ask { SELECT name, metric_query(jsonb_build_object('metrics', ARRAY[name])) -> 'rows' AS rows FROM metric_list(); }

permutation ask a_begin a_load ask a_commit ask
permutation a_begin a_load ask a_rollback ask
permutation a_begin a_load b_load ask a_commit ask

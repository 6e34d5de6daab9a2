# What one connection changes binds another at its next call, even inside a transaction.

setup
{
    CREATE ROLE regress_team;
    CREATE ROLE regress_asker IN ROLE regress_team;
    CREATE ROLE regress_reader;
    CREATE TABLE public.fees (id, clinic, fee, day) AS
    VALUES (1, 'north', 1, current_date), (2, 'south', 2, current_date);
    GRANT SELECT ON public.fees TO regress_reader;
    CREATE PROCEDURE load(policy text) LANGUAGE sql AS $$
        SELECT metric_load(concat_ws(E'\n',
            'semantic_model:',
            '  name: fees',
            '  node_relation:', '    schema_name: public', '    alias: fees',
            '  defaults:', '    agg_time_dimension: day',
            '  entities: [' || json_build_object('name', 'visit', 'type', 'primary', 'expr', 'id') || ']',
            '  dimensions:',
            '  - name: clinic', '    type: categorical',
            '  - name: day', '    type: time', '    type_params:', '      time_granularity: day',
            '  measures:',
            '  - name: fee', '    agg: sum', '    create_metric: true',
            '---',
            'metric_agent:',
            '  reader: regress_reader',
            '  roles:',
            '  - role: regress_team', policy))
    $$;
    CALL load(NULL);
}

teardown
{
    DROP PROCEDURE load;
    DROP OWNED BY regress_team, regress_asker, regress_reader;
    DROP TABLE public.fees;
    DROP ROLE regress_team, regress_asker, regress_reader;
}

session asker
setup { SET ROLE regress_asker; BEGIN ISOLATION LEVEL REPEATABLE READ; }
step ask
{
    SELECT coalesce(a ->> 'rows', a #>> ARRAY['decline', 'kind'], a #>> ARRAY['failure', 'code']) AS answer
    FROM metric_query(jsonb_build_object('metrics', ARRAY['fee'])) a;
}
teardown { ROLLBACK; RESET ROLE; }

session admin
step begin { BEGIN; }
step commit { COMMIT; }
step revoke_role { REVOKE regress_team FROM regress_asker; }
step revoke_table { REVOKE SELECT ON public.fees FROM regress_reader; }
step narrow { CALL load(E'    rows:\n      fees:\n        visit__clinic: south'); }
step deny { CALL load('    deny: [fee]'); }
step add_owner { SELECT metric_add_owner('regress_asker'); }
step remove_owner { SELECT metric_remove_owner('regress_asker'); }

permutation ask revoke_role ask
permutation ask revoke_table ask
permutation ask begin narrow ask commit ask deny ask
permutation deny add_owner ask remove_owner ask

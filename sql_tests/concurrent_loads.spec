# Two loads at once take turns, the later one wins whole, and askers wait for neither.

setup
{
    CREATE TABLE sales (id int PRIMARY KEY, day date, amount int);
    INSERT INTO sales VALUES (1, '2025-01-10', 10), (2, '2025-01-11', 20);
    CREATE FUNCTION load(agg text) RETURNS boolean
    RETURN (SELECT count(*) > 0 FROM metric_load(format('
        semantic_model:
          name: sales
          node_relation:
            schema_name: public
            alias: sales
          defaults:
            agg_time_dimension: day
          primary_entity: sale
          dimensions:
            - name: day
              type: time
              type_params:
                time_granularity: day
          measures:
            - name: takings
              agg: %1$s
              expr: amount
              create_metric: true
            - name: only_with_%1$s
              agg: count
              expr: id
              create_metric: true', agg)));
    SELECT load('sum');
}

teardown { DROP FUNCTION load; DROP TABLE sales; }

session first
step first_load { BEGIN; SELECT load('min'); }
step first_commit { COMMIT; }
step first_rollback { ROLLBACK; }

session second
step second_snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM sales; }
step second_load { SELECT load('max'); }
step second_commit { COMMIT; }

session asker
step ask
{
    SELECT metric_query(jsonb_build_object('metrics', ARRAY['takings'])) -> 'rows' AS rows,
           (SELECT string_agg(name, ', ') FROM metric_list()) AS metrics;
}

permutation ask first_load second_load ask first_commit ask
permutation first_load second_load first_rollback ask
permutation first_load ask first_rollback ask

# A load under an older snapshot cannot see what it must replace.
permutation second_snapshot first_load second_load first_commit second_commit ask

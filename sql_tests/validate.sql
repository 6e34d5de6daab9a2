-- Every problem with a request comes back at once, with what would be allowed.
\i sql_tests/include/small.sql

SELECT show('{"metrics": ["sales", "sale_cuont"], "group_by": ["item__colour", "sale__knid"],
              "filters": {"sale__kind": "wbe", "metric_time__day": "2025-03"},
              "order_by": ["-profit"], "limit": 0, "top": 3}');
SELECT code FROM metric_validate('{"metrics": ["nothing"], "filters": {"sale__kind": "wbe"}}');
SELECT count(*) FROM metric_validate('{"metrics": ["sales"], "filters": {"sale__kind": "WEB"}}');

-- Shapes
SELECT show('[]');
SELECT show('{}');
SELECT show('{"metrics": [1], "group_by": {}, "filters": [], "ties": "all", "share": "yes", "closing": 1}');
SELECT show('{"metrics": ["sales", "sales"], "min_max_only": true, "saved_query": "by_knid"}');
SELECT show('{"group_by": ["sale__kind"], "compare": "previous_year"}');

-- Joins. Stores and towns refer to each other, and the cycle does no harm.
SELECT show('{"metrics": ["sales"], "group_by": ["town__title"]}');
SELECT show('{"metrics": ["on_hand"], "group_by": ["stock__counted_on__hour", "sale__kind__month"]}');
SELECT show('{"metrics": ["sales"], "group_by": ["sale__kind__month", "metric_time__fortnight"]}');

-- Tests of values
SELECT show('{"metrics": ["sales"], "filters": {"sale__kind": {"gt": 5, "like": "w%"}, "sale__size": {"lt": "big"},
                                                "store": [], "sales": {"gt": 1}, "buyer": "one"},
              "having": {"items": 1, "sales": {"gte": "many"}}}');

-- Periods
SELECT show('{"metrics": ["sales"], "filters": {"metric_time__month": "2025-03-09", "metric_time__week": "2025-03-05",
                                                "metric_time__day": "03/04/2025", "metric_time__year": {"last": 0},
                                                "metric_time__day_of_week": "Caturday"}}');
SELECT show('{"metrics": ["sales"], "filters": {"metric_time__day": "2025-02-30"}}');
SELECT show('{"metrics": ["sales"], "start_time": "2025-03-02", "end_time": "2025-03-01"}');
SELECT show('{"group_by": ["metric_time__day"]}');

-- What needs a time, or must add up
SELECT show('{"metrics": ["month_ago", "two_day_sales"]}');
SELECT show('{"metrics": ["running"], "group_by": ["metric_time__extract_dow"]}');
SELECT show('{"metrics": ["sales"], "compare": "previous_period"}');
SELECT show('{"metrics": ["buyers"], "group_by": ["store"], "share": {"of": "sale__kind"}}');
SELECT show('{"metrics": ["buyers"], "group_by": ["store"], "share": true}');

-- where
SELECT show($${"metrics": ["sales"], "where": ["sales > 5", "kind = 'web'", "(SELECT true)",
               "{{ Dimension('item__colour') }} = 'red'", "{{ Metric('month_ago', ['buyer']) }} > 1"]}$$);

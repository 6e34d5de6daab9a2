-- Each kind of metric and analysis, on the rows listed in include/small.sql.
\i sql_tests/include/small.sql

-- A parent's total is not repeated for each child, and null keys from two tables meet.
SELECT show('{"metrics": ["sales", "items"], "group_by": ["sale__kind"]}');
-- Rows that join to nothing stay, in the null group, unless a filter leaves them out.
SELECT show('{"metrics": ["sales"], "group_by": ["store__town__title"]}');
SELECT show('{"metrics": ["sales"], "filters": {"store__town__title": {"not": "North"}}}');
SELECT show('{"metrics": ["sales"], "group_by": ["store__town__title"], "filters": {"store__town__title": "West"}}');
-- Across a one-to-many join, sale 1 counts once for its two red items.
SELECT show('{"metrics": ["sales"], "filters": {"item__colour": {"any": ["red"]}}}');
SELECT show('{"metrics": ["sales"], "filters": {"item__colour": {"not": {"any": "red"}}}}');
-- Division is exact and survives zero; a real is summed without losing digits.
SELECT show('{"metrics": ["items_each"], "group_by": ["sale__sold_on__month"]}');
SELECT show('{"metrics": ["weight", "last_sale", "high_sale", "items"]}');
-- A validity window picks the tier that held on the day.
SELECT show('{"metrics": ["sales"], "group_by": ["buyer__tier"]}');
-- Only buyer 1 has more than two sales, whatever period is asked for.
SELECT show('{"metrics": ["regulars_sales"], "filters": {"metric_time__month": "2025-03"}}');
-- Names longer than an identifier stay apart.
SELECT show('{"metrics": ["sales_to_customers_who_came_back_within_a_year_of_their_first_visit_gross",
                          "sales_to_customers_who_came_back_within_a_year_of_their_first_visit_net"],
              "group_by": ["store"], "limit": 1,
              "order_by": ["sales_to_customers_who_came_back_within_a_year_of_their_first_visit_net"]}');
SELECT show('{"saved_query": "by_kind", "where": "sale__kind <> ''till''"}');

-- A timestamptz is Berlin time whatever the connection says; clocks went forward on March 30.
SET timezone = 'America/Los_Angeles';
SELECT show('{"metrics": ["sales"], "group_by": ["sale__paid_at__hour"]}');
SELECT show('{"metrics": ["sales"], "filters": {"sale__paid_at__day": "2025-03-30"}}');
RESET timezone;
SELECT show('{"metrics": ["sales"], "group_by": ["metric_time__day_of_week"]}');
SELECT show('{"metrics": ["sales"], "filters": {"metric_time__month": {"last": 3}}}');
SELECT show('{"metrics": ["sales"], "group_by": ["metric_time__month"], "start_time": "2025-02-15", "end_time": "2025-03-01"}');

-- With no spine in the layer, one is generated.
SELECT show('{"metrics": ["sales_or_0"], "group_by": ["metric_time__month"]}');
SELECT show('{"metrics": ["two_day_sales"], "group_by": ["metric_time__day"], "filters": {"metric_time__month": "2025-03"}}');
SELECT show('{"metrics": ["running"], "group_by": ["metric_time__month"]}');
SELECT show('{"metrics": ["running"], "filters": {"metric_time__month": "2025-02"}}');
SELECT show('{"metrics": ["since_month_start"], "group_by": ["metric_time__day"], "filters": {"metric_time__day": "2025-03-30"}}');
-- A month's offset covers the whole earlier month, its 31st too.
SELECT show('{"metrics": ["month_ago"], "group_by": ["metric_time__month"]}');

-- Each store's latest count; and, closing, the last day's, on which store 2 has none.
SELECT show('{"metrics": ["on_hand"], "filters": {"metric_time__month": "2025-02"}}');
SELECT show('{"metrics": ["on_hand"], "group_by": ["store"], "filters": {"metric_time__month": "2025-02"}, "closing": true}');
SELECT show('{"metrics": ["on_hand"], "group_by": ["store"], "filters": {"metric_time__month": "2025-01"}, "share": true}');
SELECT show('{"metrics": ["on_hand"], "group_by": ["metric_time__month"], "share": true}');
SELECT show('{"metrics": ["two_day_sales"], "filters": {"metric_time__month": "2025-03"}, "closing": true, "compare": "previous_period"}');
-- One day needs no "closing".
SELECT show('{"metrics": ["two_day_sales"], "filters": {"metric_time__day": "2025-03-31"}}');

SELECT show('{"metrics": ["sales"], "group_by": ["sale__kind"], "filters": {"metric_time__month": "2025-03"}, "compare": "previous_period", "order_by": ["-sales"]}');
SELECT show('{"metrics": ["buyers"], "group_by": ["metric_time__month"], "compare": "previous_bucket"}');
-- March 30 and 31 have no counterpart in February.
SELECT show('{"metrics": ["sales"], "group_by": ["metric_time__day"], "filters": {"metric_time__month": "2025-03"}, "compare": "previous_period"}');
SELECT show('{"metrics": ["sales"], "group_by": ["sale__kind"], "share": true, "null_groups": "drop", "having": {"sales": {"gt": 7}}}');
SELECT show('{"metrics": ["sales"], "group_by": ["metric_time__month"], "filters": {"sale__kind": "web"}, "share": {"of": "sale__kind"}}');
SELECT show('{"metrics": ["sales"], "group_by": ["sale__kind"], "order_by": ["-sales"], "limit": 1}');
SELECT show('{"metrics": ["sales"], "group_by": ["sale__kind"], "order_by": ["-sales"], "limit": 1, "ties": "include"}');

SELECT show('{"group_by": ["sale__kind"], "filters": {"sale__size": {"gte": 7, "lt": 30}}}');
SELECT show('{"group_by": ["sale__sold_on__week"], "min_max_only": true}');

-- People read the SQL on the card.
SELECT metric_sql('{"metrics": ["items_each", "regulars_sales"], "group_by": ["store__town__title"],
                    "filters": {"metric_time__quarter": "2025-Q1", "sale__kind": ["web", "o''clock"]},
                    "order_by": ["-items_each"], "limit": 3}');

"""The fixed suite: each case as a question, a request, plain SQL and a MetricFlow query."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Case:
    name: str
    question: str
    request: dict[str, Any]
    sql: str
    days: tuple[str, str] | None = None  # MetricFlow's time constraint
    metricflow: dict[str, Any] = field(default_factory=dict)  # where it differs from the request
    role: str = "analyst"
    shortcut: str = ""  # SQL that is right only by a fact about the rows, which no layer states


ROLLUPS = """
metric_agent:
  rollups:
    - name: regional
      metrics: [net_revenue, orders, refund_rate, trailing_demand]
      group_by: [order__region]
    - {name: national, metrics: [net_revenue], group_by: [order__region, order__country]}
    - {name: categories, metrics: [units_sold], group_by: [order__region, product__category]}
    - {name: products, metrics: [line_net_revenue], group_by: [product__product_name]}
"""

# MetricFlow has no comparison but a metric with an offset.
METRICFLOW_EXTRAS = """
metric:
  name: net_revenue_previous
  type: derived
  type_params:
    expr: earlier
    metrics: [{name: net_revenue, alias: earlier, offset_window: 1 year}]
"""

MARCH = {"metric_time__month": "2026-03"}
MARCH_DAYS = ("2026-03-01", "2026-03-31")
YEAR = {"metric_time__year": 2025}
YEAR_DAYS = ("2025-01-01", "2025-12-31")


def not_cancelled(first: str, last: str) -> str:
    """Hashes only the few cancelled orders, which is right if every row of f has an order."""
    return f"""f.order_date_local BETWEEN '{first}' AND '{last}' AND NOT EXISTS (
        SELECT FROM analytics.fct_orders o
        WHERE o.order_id = f.order_id AND status = 'cancelled'
          AND o.order_date_local BETWEEN '{first}' AND '{last}')"""


SUITE = [
    Case(
        "a total",
        "net revenue of all time",
        {"metrics": ["net_revenue"]},
        "SELECT sum(net_revenue_eur) FROM analytics.fct_orders WHERE status <> 'cancelled'",
    ),
    Case(
        "a month by region",
        "net revenue by region in March 2026",
        {"metrics": ["net_revenue"], "group_by": ["order__region"], "filters": MARCH},
        """SELECT region, sum(net_revenue_eur) FROM analytics.fct_orders
           WHERE order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND status <> 'cancelled'
           GROUP BY 1""",
        MARCH_DAYS,
    ),
    Case(
        "a fiscal quarter",
        "net revenue in the third fiscal quarter of FY26",
        {"metrics": ["net_revenue"], "filters": {"metric_time__fiscal_quarter": "2026-Q3"}},
        """SELECT sum(net_revenue_eur) FROM analytics.fct_orders
           WHERE order_date_local BETWEEN '2025-08-01' AND '2025-10-31'
             AND status <> 'cancelled'""",
        metricflow={
            "where_constraints": [
                "{{ TimeDimension('metric_time', 'fiscal_quarter') }} = '2026-Q3'"
            ]
        },
    ),
    Case(
        "a three-table join",
        "units sold by region and category in March 2026",
        {
            "metrics": ["units_sold"],
            "group_by": ["order__region", "product__category"],
            "filters": MARCH,
        },
        """SELECT region, category, sum(units)
           FROM (SELECT region, product_id, sum(quantity) AS units
                 FROM analytics.fct_order_lines l JOIN analytics.fct_orders o USING (order_id)
                 WHERE l.order_date_local BETWEEN '2026-03-01' AND '2026-03-31'
                   AND o.order_date_local BETWEEN '2026-03-01' AND '2026-03-31'
                   AND status <> 'cancelled'
                 GROUP BY 1, 2) AS sold
           JOIN analytics.dim_products USING (product_id) GROUP BY 1, 2""",
        MARCH_DAYS,
    ),
    Case(
        "a top five",
        "top 5 products by line net revenue in 2025",
        {
            "metrics": ["line_net_revenue"],
            "group_by": ["product__product_name"],
            "filters": YEAR,
            "order_by": ["-line_net_revenue"],
            "limit": 5,
        },
        """SELECT product_name, amount
           FROM (SELECT product_id, sum(net_amount_eur) AS amount
                 FROM analytics.fct_order_lines l JOIN analytics.fct_orders o USING (order_id)
                 WHERE l.order_date_local BETWEEN '2025-01-01' AND '2025-12-31'
                   AND o.order_date_local BETWEEN '2025-01-01' AND '2025-12-31'
                   AND status <> 'cancelled'
                 GROUP BY 1 ORDER BY 2 DESC LIMIT 5) AS best
           JOIN analytics.dim_products USING (product_id)""",
        YEAR_DAYS,
        shortcut=f"""
            SELECT product_name, amount
            FROM (SELECT product_id, sum(net_amount_eur) AS amount FROM analytics.fct_order_lines f
                  WHERE {not_cancelled(*YEAR_DAYS)}
                  GROUP BY 1 ORDER BY 2 DESC LIMIT 5) AS best
            JOIN analytics.dim_products USING (product_id)""",
    ),
    Case(
        "several fact tables",
        "refund rate by month in 2025",
        {"metrics": ["refund_rate"], "group_by": ["metric_time__month"], "filters": YEAR},
        """SELECT date_trunc('month', day::timestamp)::date, sum(refunded) / sum(gross)
           FROM (SELECT order_date_local AS day, sum(gross_revenue_eur) AS gross
                 FROM analytics.fct_orders
                 WHERE order_date_local BETWEEN '2025-01-01' AND '2025-12-31'
                   AND status <> 'cancelled'
                 GROUP BY 1) AS sold
           LEFT JOIN (SELECT r.order_date_local AS day, sum(amount_eur) AS refunded
                      FROM analytics.fct_refunds r JOIN analytics.fct_orders o USING (order_id)
                      WHERE r.order_date_local BETWEEN '2025-01-01' AND '2025-12-31'
                        AND o.order_date_local BETWEEN '2025-01-01' AND '2025-12-31'
                        AND status <> 'cancelled'
                      GROUP BY 1) AS refunds USING (day)
           GROUP BY 1""",
        YEAR_DAYS,
        shortcut=f"""
            SELECT date_trunc('month', day::timestamp)::date, sum(refunded) / sum(gross)
            FROM (SELECT order_date_local AS day, sum(gross_revenue_eur) AS gross
                  FROM analytics.fct_orders
                  WHERE order_date_local BETWEEN '2025-01-01' AND '2025-12-31'
                    AND status <> 'cancelled'
                  GROUP BY 1) AS sold
            LEFT JOIN (SELECT order_date_local AS day, sum(amount_eur) AS refunded
                       FROM analytics.fct_refunds f WHERE {not_cancelled(*YEAR_DAYS)}
                       GROUP BY 1) AS refunds USING (day)
            GROUP BY 1""",
    ),
    Case(
        "a distinct count",
        "ordering customers by region in 2025",
        {"metrics": ["ordering_customers"], "group_by": ["order__region"], "filters": YEAR},
        """SELECT region, count(DISTINCT customer_id) FROM analytics.fct_orders
           WHERE order_date_local BETWEEN '2025-01-01' AND '2025-12-31'
           GROUP BY 1""",
        YEAR_DAYS,
        # Naming the regions spares a sort by them.
        shortcut="""
            SELECT regions.*
            FROM (SELECT count(DISTINCT customer_id) FILTER (WHERE region = 'AMER') AS amer,
                         count(DISTINCT customer_id) FILTER (WHERE region = 'APAC') AS apac,
                         count(DISTINCT customer_id) FILTER (WHERE region = 'EMEA') AS emea
                  FROM analytics.fct_orders
                  WHERE order_date_local BETWEEN '2025-01-01' AND '2025-12-31') AS counts,
                 LATERAL (VALUES ('AMER', amer), ('APAC', apac), ('EMEA', emea)) AS regions""",
    ),
    Case(
        "a cumulative",
        "trailing demand by day in March 2026",
        {"metrics": ["trailing_demand"], "group_by": ["metric_time__day"], "filters": MARCH},
        """SELECT * FROM (
               SELECT l.order_date_local AS day,
                      sum(sum(quantity)) OVER (ORDER BY l.order_date_local
                                               RANGE interval '27 days' PRECEDING)
               FROM analytics.fct_order_lines l JOIN analytics.fct_orders o USING (order_id)
               WHERE l.order_date_local BETWEEN '2026-02-02' AND '2026-03-31'
                 AND o.order_date_local BETWEEN '2026-02-02' AND '2026-03-31'
                 AND status <> 'cancelled'
               GROUP BY 1) AS trailing_units
           WHERE day >= '2026-03-01'""",
        MARCH_DAYS,
        shortcut=f"""
            SELECT * FROM (
                SELECT order_date_local AS day,
                       sum(sum(quantity)) OVER (ORDER BY order_date_local
                                                RANGE interval '27 days' PRECEDING)
                FROM analytics.fct_order_lines f WHERE {not_cancelled("2026-02-02", "2026-03-31")}
                GROUP BY 1) AS trailing_units
            WHERE day >= '2026-03-01'""",
    ),
    Case(
        "a comparison",
        "net revenue by month and region in March 2026, year on year",
        {
            "metrics": ["net_revenue"],
            "group_by": ["metric_time__month", "order__region"],
            "filters": MARCH,
            "compare": "previous_year",
        },
        """SELECT date '2026-03-01', region,
                  sum(net_revenue_eur) FILTER (WHERE order_date_local >= '2026-03-01'),
                  sum(net_revenue_eur) FILTER (WHERE order_date_local < '2026-03-01')
           FROM analytics.fct_orders
           WHERE (order_date_local BETWEEN '2026-03-01' AND '2026-03-31'
                  OR order_date_local BETWEEN '2025-03-01' AND '2025-03-31')
             AND status <> 'cancelled'
           GROUP BY 2""",
        MARCH_DAYS,
        {"metric_names": ["net_revenue", "net_revenue_previous"]},
    ),
    Case(
        "a filtered role",
        "net revenue by country in 2025",
        {"metrics": ["net_revenue"], "group_by": ["order__country"], "filters": YEAR},
        """SELECT country, sum(net_revenue_eur) FROM analytics.fct_orders
           WHERE order_date_local BETWEEN '2025-01-01' AND '2025-12-31'
             AND region = 'EMEA' AND status <> 'cancelled'
           GROUP BY 1""",
        YEAR_DAYS,
        {"where_constraints": ["{{ Dimension('order__region') }} = 'EMEA'"]},
        role="lead_emea",
    ),
]

TINY = Case(
    "a tiny query",
    "net revenue on March 9, 2026",
    {"metrics": ["net_revenue"], "filters": {"metric_time__day": "2026-03-09"}},
    """SELECT sum(net_revenue_eur) FROM analytics.fct_orders
       WHERE order_date_local = '2026-03-09' AND status <> 'cancelled'""",
)

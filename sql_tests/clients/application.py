"""An application on psycopg, whose users share one server connection through PgBouncer."""

import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import psycopg
from psycopg.types.json import Jsonb

POOL = sys.argv[1]
REGIONS = {"lead_emea": "EMEA", "lead_amer": "AMER", "lead_apac": "APAC"}


# The example in docs/applications.md.
def ask(
    connection: psycopg.Connection, role: str, question: str, reply_to: str | None = None
) -> dict[str, Any]:
    with connection.transaction():
        connection.execute("SELECT set_config('role', %s, true)", [role])
        return connection.execute(
            "SELECT metric_answer(%s, %s)", [question, Jsonb({"reply_to": reply_to})]
        ).fetchone()[0]


def connect() -> psycopg.Connection:
    return psycopg.connect(POOL, autocommit=True, prepare_threshold=None)


def expected(role: str, month: str) -> list[Any]:
    with psycopg.connect() as direct:
        return direct.execute(
            "SELECT count(*), sum(net_revenue_eur) FILTER (WHERE status <> 'cancelled')"
            " FROM analytics.fct_orders"
            " WHERE region = %s AND to_char(order_date_local, 'YYYY-MM') = %s",
            [REGIONS[role], month],
        ).fetchone()


def converse(role: str) -> int:
    march, april = expected(role, "2026-03"), expected(role, "2026-04")
    request = Jsonb(
        {"metrics": ["orders", "net_revenue"], "filters": {"metric_time__month": "2026-03"}}
    )
    with connect() as connection:
        for _ in range(20):
            answer = ask(connection, role, "orders in March 2026")
            assert answer["rows"] == [[march[0]]], answer
            assert ask(connection, role, "and in April 2026?", answer["id"])["rows"] == [[april[0]]]
            with connection.transaction():
                connection.execute("SELECT set_config('role', %s, true)", [role])
                typed = connection.execute(
                    "SELECT * FROM metric_rows(%s) AS answer(n bigint, eur numeric)", [request]
                )
                assert typed.fetchall() == [march]
        return connection.execute("SELECT pg_backend_pid()").fetchone()[0]


with ThreadPoolExecutor() as users:
    assert len(set(users.map(converse, REGIONS))) == 1, "the users did not share a backend"

with connect() as connection:
    # Neither a role nor its receipts outlast its transaction.
    assert connection.execute("SELECT current_user").fetchone() == ("regress_application",)
    theirs = ask(connection, "lead_emea", "orders in March 2026")["id"]
    try:
        ask(connection, "lead_amer", "and in April 2026?", theirs)
    except psycopg.errors.NoDataFound:
        pass
    else:
        sys.exit("one role replied to another's answer")

    try:
        connection.execute(
            """SELECT * FROM metric_rows('{"metrics": ["orders"]}') AS answer(n bigint)"""
        )
    except psycopg.Error as error:
        assert error.sqlstate == "MA105", error
    else:
        sys.exit("the application's own role was answered")

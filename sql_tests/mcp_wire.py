#!/usr/bin/env python3
"""The MCP server's handling of what a well-behaved client never sends, and of cancels."""

import json
import os
import subprocess
import time
from typing import Any

Json = dict[str, Any]

META = "io.modelcontextprotocol/"
CURRENT = {META + "protocolVersion": "2026-07-28", META + "clientCapabilities": {}}
ORDERS = {"name": "ask", "arguments": {"question": "orders in March 2026"}, "_meta": CURRENT}

subprocess.run(["psql", "-Xq", "-f", "sql_tests/include/shop.sql"], check=True, capture_output=True)
os.environ["PGDATABASE"] = "regress_front"
server = subprocess.Popen(["metric-agent", "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def sql(statement: str) -> str:
    return subprocess.check_output(["psql", "-XAtq", "-c", statement], text=True).strip()


def wait_until(condition: str) -> None:
    deadline = time.monotonic() + 20
    while sql(f"SELECT {condition}") != "t":
        assert time.monotonic() < deadline, condition


def send(message: Json | bytes) -> None:
    line = (
        message
        if isinstance(message, bytes)
        else json.dumps({"jsonrpc": "2.0", **message}).encode()
    )
    server.stdin.write(line + b"\n")
    server.stdin.flush()


def exchange(message: Json | bytes) -> Json:
    send(message)
    return json.loads(server.stdout.readline())


def error_code(message: Json | bytes) -> int:
    return exchange(message)["error"]["code"]


for line in (b"{", b'{"id": 1} x', b'"\xff"', b"[" * 100_000, b'"' + b"x" * 5_000_000 + b'"'):
    assert error_code(line) == -32700, line[:20]
for line in (
    b"[]",
    b"3",
    b'{"id": 1}',
    b'{"id": null, "method": "ping"}',
    b'{"id": {}, "method": "ping"}',
):
    assert error_code(line) == -32600, line
assert error_code({"id": 1, "method": "tools/list"}) == -32602
assert error_code({"id": 1, "method": "tools/list", "params": 3}) == -32602
assert error_code({"id": 1, "method": "ping", "params": {"_meta": CURRENT}}) == -32601
assert error_code({"id": 1, "method": "tools/call", "params": {"_meta": CURRENT}}) == -32602
future = {"_meta": {**CURRENT, META + "protocolVersion": "2099-01-01"}}
refusal = exchange({"id": "a", "method": "server/discover", "params": future})
assert (refusal["id"], refusal["error"]["code"]) == ("a", -32022)
assert refusal["error"]["data"] == {"supported": ["2026-07-28"], "requested": "2099-01-01"}

# An agent cannot choose on whose behalf it asks.
for arguments in ({"question": "orders", "on_behalf_of": "x"}, {"question": "\0"}, [], {}):
    assert exchange(
        {"id": 2, "method": "tools/call", "params": {**ORDERS, "arguments": arguments}}
    )["result"]["isError"]

# A cancel stops the statement, and its request gets no reply.
locker = subprocess.Popen(
    ["psql", "-Xq", "-d", "regress_warehouse"], stdin=subprocess.PIPE, text=True
)
print("BEGIN; LOCK analytics.fct_orders;", file=locker.stdin, flush=True)
wait_until(
    "EXISTS (SELECT FROM pg_locks WHERE mode = 'AccessExclusiveLock' AND locktype = 'relation')"
)
send({"id": 3, "method": "tools/call", "params": ORDERS})
wait_until("EXISTS (SELECT FROM pg_locks WHERE NOT granted)")
send({"method": "notifications/cancelled", "params": {"requestId": 3}})
assert exchange({"id": 4, "method": "tools/list", "params": {"_meta": CURRENT}})["id"] == 4
locker.communicate()

# A connection that the database closed is opened again.
sql(
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
    " WHERE application_name = 'metric-agent'"
)
answer = exchange({"id": 5, "method": "tools/call", "params": ORDERS})["result"][
    "structuredContent"
]
count = sql(
    "SELECT count(*) FROM analytics.fct_orders"
    " WHERE order_date_local BETWEEN '2026-03-01' AND '2026-03-31'"
)
assert answer["rows"] == [[int(count)]]

assert server.communicate()[0] == b""
assert server.returncode == 0

# The operator's --on-behalf-of holds for the metric tools too, and their arguments cannot undo it.
sql("CREATE ROLE regress_agent; CREATE TABLE leads AS SELECT 'kim' AS login, 'APAC' AS region")
sql(
    "GRANT SELECT ON leads TO shop_reader; SELECT metric_load(metric_export() || E'\\n---\\n"
    "metric_agent: {roles: [{role: regress_agent, acts_on_behalf: true, rows: {orders:"
    " {order__region: {lookup: {table: public.leads, key: login, value: region}}}}}]}')"
)
server = subprocess.Popen(
    ["metric-agent", "mcp", "--on-behalf-of", "kim"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    env=os.environ | {"PGOPTIONS": "-c role=regress_agent"},
)


def query(**arguments: object) -> Json:
    params = {"name": "query_metric", "arguments": arguments, "_meta": CURRENT}
    return exchange({"id": 6, "method": "tools/call", "params": params})["result"]


count = sql("SELECT count(*) FROM analytics.fct_orders WHERE region = 'APAC'")
assert query(metrics=["orders"])["structuredContent"]["rows"] == [[int(count)]]
assert query(metrics=["orders"], on_behalf_of="lee")["isError"]
server.communicate()
sql("DROP ROLE regress_agent")

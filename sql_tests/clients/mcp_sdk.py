"""metric-agent mcp, with the official SDK as its client, in both generations of the protocol."""

import asyncio
import json
import os
import sys

import psycopg
from mcp import Client, MCPError, StdioServerParameters

ORDERS = """SELECT count(*) FROM analytics.fct_orders
            WHERE region = 'EMEA' AND order_date_local BETWEEN %s AND %s"""


def orders(first_day: str, last_day: str) -> int:
    with psycopg.connect() as connection:
        return connection.execute(ORDERS, (first_day, last_day)).fetchone()[0]


async def converse(mode: str, version: str) -> None:
    server = StdioServerParameters(
        command="metric-agent", args=["mcp"], env={**os.environ, "PGOPTIONS": "-c role=lead_emea"}
    )
    async with Client(server, mode=mode) as client:
        assert client.protocol_version == version, client.protocol_version
        tools = [tool.name for tool in (await client.list_tools()).tools]
        assert tools[0] == "ask" and "query_metric" in tools, tools

        result = await client.call_tool("ask", {"question": "orders in March 2026"})
        answer = result.structured_content
        assert not result.is_error and answer == json.loads(result.content[0].text)
        assert answer["rows"] == [[orders("2026-03-01", "2026-03-31")]]
        assert answer["provenance"]["role"] == "lead_emea"

        result = await client.call_tool(
            "ask", {"question": "and in April 2026?", "reply_to": answer["id"]}
        )
        assert result.structured_content["rows"] == [[orders("2026-04-01", "2026-04-30")]]

        result = await client.call_tool("ask", {"question": "orders in APAC"})
        assert not result.is_error and result.structured_content["decline"]["kind"] == "forbidden"

        result = await client.call_tool("list_metrics")
        assert not result.is_error and "net_revenue" in json.dumps(result.structured_content)
        result = await client.call_tool(
            "query_metric", {"metrics": ["orders"], "filters": {"metric_time__year": 2025}}
        )
        assert result.structured_content["rows"] == [[orders("2025-01-01", "2025-12-31")]], result
        assert (await client.call_tool("query_metric", {"metrics": ["ordrs"]})).is_error

        try:
            await client.call_tool("absent")
        except MCPError as error:
            assert error.code == -32602
        else:
            sys.exit("an unknown tool was no error")


asyncio.run(converse("auto", "2026-07-28"))
asyncio.run(converse("legacy", "2025-11-25"))

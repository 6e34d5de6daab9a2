"""MetricFlow, as a contender. As a program, it starts cold, compiles one query and
prints its peak memory in bytes.

Usage: rival.py MANIFEST_JSON METRIC DAY
"""

import importlib
import json
import logging
import resource
import sys
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace
from typing import Any


def find(module: str, name: str) -> Any:  # noqa: ANN401
    """Imports late, so that the linters need no MetricFlow and a cold start loads only its own."""
    return getattr(importlib.import_module(module), name)


def manifest_json(layer: str) -> str:
    """What dbt would write for a layer's files."""
    documents = [d for d in find("yaml", "safe_load_all")(layer) if d and "metric_agent" not in d]
    text = find("yaml", "safe_dump_all")(documents)
    parsing = "metricflow_semantic_interfaces.parsing"
    file = find(f"{parsing}.objects", "YamlConfigFile")(filepath="layer.yaml", contents=text)
    parse = find(
        f"{parsing}.dir_to_model", "parse_yaml_files_to_validation_ready_semantic_manifest"
    )
    # Besides enums, only the parser's notes on where it read things are not JSON already.
    manifest = parse([file]).semantic_manifest.dict()
    return json.dumps(manifest, default=lambda other: getattr(other, "value", None))


class MetricFlow:
    def __init__(self, manifest: str) -> None:
        logging.disable(logging.WARNING)
        parsed = find(
            "metricflow_semantic_interfaces.implementations.semantic_manifest",
            "PydanticSemanticManifest",
        ).parse_raw(manifest)
        lookup = find(
            "metricflow_semantics.model.semantic_manifest_lookup", "SemanticManifestLookup"
        )
        renderer = find("metricflow.sql.render.postgres", "PostgresSQLSqlPlanRenderer")
        client = SimpleNamespace(
            sql_engine_type=find("metricflow.protocols.sql_client", "SqlEngine").POSTGRES,
            sql_plan_renderer=renderer(),
        )
        self.engine = find("metricflow.engine.metricflow_engine", "MetricFlowEngine")(
            lookup(parsed), client
        )
        self.request = find("metricflow.engine.metricflow_engine", "MetricFlowQueryRequest")

    def sql(
        self, request: dict[str, Any], days: tuple[str, str] | None, changes: dict[str, Any]
    ) -> str:
        arguments = {
            "metric_names": request["metrics"],
            "group_by_names": request.get("group_by"),
            "order_by_names": request.get("order_by"),
            "limit": request.get("limit"),
            "time_constraint_start": days and datetime.fromisoformat(days[0]),
            "time_constraint_end": days and datetime.fromisoformat(days[1]),
        }
        explained = self.engine.explain(self.request.create(**(arguments | changes)))
        return str(explained.sql_statement.sql)


if __name__ == "__main__":
    path, metric, day = sys.argv[1:]
    MetricFlow(Path(path).read_text()).sql({"metrics": [metric]}, (day, day), {})
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024)

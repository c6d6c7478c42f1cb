"""The tables of the datasets' lines, with a typed column for each key of their shape.

`typed_records` holds the records. The view `records` adds `line`, the same record as JSON. Likewise for
`evidence` and `skipped`. An optional key that a line lacks is stored, and so exported, as null.
"""

import json
from functools import cache
from typing import Any

from duckdb import DuckDBPyConnection
from pydantic import TypeAdapter

from raisebook.dataset.evidence import Evidence, Skipped
from raisebook.dataset.record import Record

SHAPES: dict[str, type] = {"records": Record, "evidence": Evidence, "skipped": Skipped}

_SCALARS = {"string": "VARCHAR", "integer": "INTEGER", "number": "DOUBLE", "boolean": "BOOLEAN"}


@cache
def column_types(shape: type) -> dict[str, str]:
    schema = TypeAdapter[Any](shape).json_schema()
    return {key: _sql_type(value, schema.get("$defs", {})) for key, value in schema["properties"].items()}


def column_names(name: str) -> str:
    return ", ".join(f'"{key}"' for key in column_types(SHAPES[name]))


def fit_tables(connection: DuckDBPyConnection) -> None:
    """Makes again each table whose shape has changed, keeping its rows. Call this in a transaction."""
    query = "SELECT table_name, comment FROM duckdb_tables() WHERE database_name = current_database()"
    made_from = dict(connection.execute(query).fetchall())
    for name, shape in SHAPES.items():
        types = json.dumps(column_types(shape))
        if made_from.get(f"typed_{name}") == types:
            continue
        columns = {"repo": "VARCHAR", "sha": "VARCHAR", **column_types(shape)}
        definitions = ", ".join(
            f'"{key}" {kind}{" USING COMPRESSION zstd" if kind == "VARCHAR" else ""}'
            for key, kind in columns.items()
        )
        # In format 1, `records` was itself a table of repo, sha and line.
        connection.execute(f"""
            CREATE TABLE refitted ({definitions});
            INSERT INTO refitted BY NAME
                SELECT {key_columns(name)}, unnest(from_json(line, '{types}')) FROM {name};
            DROP {"TABLE" if name in made_from else "VIEW"} {name};
            DROP TABLE IF EXISTS typed_{name};
            ALTER TABLE refitted RENAME TO typed_{name};
            COMMENT ON TABLE typed_{name} IS '{types}';
            CREATE VIEW {name} AS
                SELECT *, to_json(struct_pack({column_names(name)})) AS line FROM typed_{name};
        """)


def key_columns(name: str) -> str:
    """The columns that say which dataset a line is of, and that the line does not have itself."""
    return ", ".join(key for key in ("repo", "sha") if key not in column_types(SHAPES[name]))


def _sql_type(schema: dict[str, Any], definitions: dict[str, Any]) -> str:
    match schema:
        case {"$ref": reference}:
            return _sql_type(definitions[reference.rpartition("/")[2]], definitions)
        case {"anyOf": [only, {"type": "null"}]}:
            return _sql_type(only, definitions)
        case {"items": item}:
            return _sql_type(item, definitions) + "[]"
        case {"properties": keys}:
            fields = (f'"{key}" {_sql_type(value, definitions)}' for key, value in keys.items())
            return f"STRUCT({', '.join(fields)})"
    return _SCALARS.get(schema.get("type", ""), "JSON")  # An open mapping or a mixed union stays JSON.

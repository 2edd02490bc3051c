"""Generate the page's types and Python's objects from the serde types of the crate `app`.

    python scripts/schema.py

Run it after changing a request or an answer. It needs the page's packages: `npm --prefix web ci`.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import python_answers

ROOT = Path(__file__).resolve().parent.parent
TYPESCRIPT = ROOT / "web/node_modules/openapi-typescript/bin/cli.js"
# Parts of requests that answers hold too, with every field. Each gets a second type for requests.
ALSO_ANSWERS = ["PositionText", "TimeControl"]


def output_of(command: Sequence[str | Path], text: str = "") -> str:
    done = subprocess.run(
        command, cwd=ROOT, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=False
    )
    if done.returncode != 0:
        sys.exit(f"error: {' '.join(map(str, command))} failed")
    return done.stdout


def is_nullable(field: dict[str, Any]) -> bool:
    return "null" in field.get("type", []) or any(map(is_nullable, field.get("oneOf", [])))


def require_nullable(schema: dict[str, Any]) -> None:
    """An answer writes its nulls out, though utoipa calls such fields optional."""
    for part in schema.get("allOf", []) + schema.get("oneOf", []):
        require_nullable(part)
    # Only requests refuse unknown fields.
    if "properties" in schema and schema.get("additionalProperties") is not False:
        nullable = [name for name, field in schema["properties"].items() if is_nullable(field)]
        schema["required"] = sorted({*schema.get("required", []), *nullable})


def openapi(built: Path | None) -> dict[str, Any]:
    command = ["cargo", "run", "--quiet", "--package", "kifune-server", "--example", "openapi"]
    document: dict[str, Any] = json.loads(output_of([built] if built else command))
    for schema in document["components"]["schemas"].values():
        require_nullable(schema)
    return document


def with_optional_defaults(schemas: dict[str, Any]) -> dict[str, Any]:
    """A request may leave out a field that has a default, though the generator would require it."""
    copies = {f"{name}Request": schemas[name] for name in ALSO_ANSWERS}
    changed = {}
    for name, schema in {**schemas, **copies}.items():
        if schema.get("additionalProperties") is False and name not in ALSO_ANSWERS:
            text = re.sub(f'/({"|".join(ALSO_ANSWERS)})"', r'/\1Request"', json.dumps(schema))
            changed[name] = json.loads(text)
            for field in changed[name]["properties"].values():
                if isinstance(default := field.pop("default", None), str) and default:
                    field["description"] = f"{field.get('description', '')}\n@default {default}"
    return dict(sorted({**schemas, **changed}.items()))


def page_types(document: dict[str, Any]) -> str:
    if not TYPESCRIPT.exists():
        sys.exit("error: openapi-typescript is missing; run npm --prefix web ci")
    options = ["--root-types", "--root-types-no-schema-prefix"]
    components = {"schemas": with_optional_defaults(document["components"]["schemas"])}
    types_only = {**document, "paths": {}, "components": components}
    return output_of(["node", TYPESCRIPT, *options], json.dumps(types_only))


def outputs(document: dict[str, Any]) -> dict[str, str]:
    return {
        "web/src/schema.d.ts": page_types(document),
        "python/kifune/_answers.py": python_answers.generate(document),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description="Generate the page's and Python's types.")
    parser.add_argument("--check", action="store_true", help="fail if a file is out of date")
    parser.add_argument("--built", type=Path, help="the example `openapi`, to spare building it")
    arguments, status = parser.parse_args(), 0
    for name, text in outputs(openapi(arguments.built)).items():
        path = ROOT / name
        if not arguments.check:
            path.write_text(text, encoding="utf-8", newline="\n")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            print(f"error: {name} is out of date; run python scripts/schema.py", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())

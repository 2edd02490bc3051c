"""Write the app as a folder that any static host can serve, from any path.

    python scripts/static_site.py FOLDER

It first builds the npm package, as scripts/wasm/build.py does. docs/site.md has the rest.
"""

import argparse
import base64
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "web/src"
WORKER = "service-worker.js"
ESBUILD = ROOT / "web/node_modules/esbuild"
ON_DEMAND = re.compile(r"/engine/(hex\.safetensors|puzzles-hex\.bin|LICENSE.*)$")
VERSION_FOLDER = re.compile(r"app-[0-9a-f]{12}")
# The package's files that no page of the site loads.
UNUSED = re.compile(r"\.d\.ts$|(^|/)node\.js$|^element")
POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; "
    "connect-src 'self' blob:; base-uri 'none'; form-action 'self'"
)


def read_folder(folder: Path) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    return {name: data for name, data in files.items() if not UNUSED.search(name)}


def integrity(data: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(data).digest()).decode()


def minified(sources: Path, names: list[str], **options: object) -> dict[str, bytes]:
    """Comments and long names would be half of what these scripts and styles transfer."""
    if not ESBUILD.exists():
        sys.exit("error: esbuild is missing; run npm --prefix web ci")
    with tempfile.TemporaryDirectory() as output:
        places = {"absWorkingDir": str(sources.resolve()), "outbase": ".", "outdir": output}
        form = {"format": "esm", "minify": True, "charset": "utf8", "logLevel": "warning"}
        settings = json.dumps({"entryPoints": names, **places, **form, **options})
        script = "require('esbuild').buildSync(JSON.parse(process.argv[1]))"
        subprocess.run(["node", "--eval", script, settings], cwd=ROOT / "web", check=True)
        return read_folder(Path(output))


def app_files(package: Path) -> dict[str, bytes]:
    """The page, with its modules as one, and the package in its folder `engine`."""
    page, engine = read_folder(PAGE), read_folder(package)
    styles = [name for name in page if name.endswith(".css")]
    page = {name: data for name, data in page.items() if not name.endswith(".js")}
    page |= minified(PAGE, ["main.js", *styles], bundle=True, external=["./engine/index.js"])
    engine |= minified(package, [name for name in engine if name.endswith(".js")])
    return page | {f"engine/{name}": data for name, data in engine.items()}


def start_page(source: str, folder: str) -> str:
    """The server's page, marked as static, with its files in the version's folder."""
    page = re.sub(r'\b(href|src)="(?!#)', rf'\1="{folder}/', source)
    policy = f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    links = [
        '<link rel="manifest" href="manifest.webmanifest">',
        '<link rel="apple-touch-icon" href="icon-192.png">',
        f'<link rel="modulepreload" href="{folder}/engine/index.js">',
    ]
    page = page.replace("<html ", '<html data-backend="wasm" ', 1)
    page = page.replace("<title>", f"{policy}\n  <title>", 1)
    return page.replace("</head>", "".join(f"  {link}\n" for link in links) + "</head>", 1)


def site_files(package: Path) -> dict[str, bytes]:
    """In the order in which they are best uploaded."""
    app, shell = app_files(package), read_folder(ROOT / "web/site")
    del shell["tsconfig.json"]
    sources = {**app, **shell, "this script": Path(__file__).read_bytes()}
    hashes = json.dumps({name: integrity(data) for name, data in sources.items()})
    folder = "app-" + hashlib.sha256(hashes.encode()).hexdigest()[:12]

    page, worker = app.pop("index.html").decode(), shell.pop(WORKER)
    files = {f"{folder}/{name}": data for name, data in app.items()} | shell
    kept = {name: integrity(data) for name, data in files.items()}
    on_demand = {name: kept.pop(name) for name in files if ON_DEMAND.search(name)}
    listing = json.dumps({"folder": folder, "files": kept, "onDemand": on_demand}, indent=0)
    return files | {
        "index.html": start_page(page, folder).encode(),
        WORKER: f"self.SITE = {listing};\n\n".encode() + worker,
    }


def earlier_versions(output: Path) -> list[Path]:
    """Refuses a folder that holds something else, whose index.html would be lost."""
    found = list(output.iterdir()) if output.exists() else []
    versions = [path for path in found if VERSION_FOLDER.fullmatch(path.name)]
    if not versions and any(not path.name.startswith(".") for path in found):
        sys.exit(f"error: {output} is neither empty nor an earlier copy of the site")
    return versions


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the app as static files.")
    parser.add_argument("folder", type=Path, help="a new or empty one, or an earlier site")
    parser.add_argument("--package", type=Path, help="a js/dist that is built already")
    arguments = parser.parse_args()
    output, package = arguments.folder, arguments.package or ROOT / "js/dist"
    earlier = earlier_versions(output)
    if not arguments.package:
        subprocess.run([sys.executable, ROOT / "scripts/wasm/build.py"], check=True)
    if not (package / "kifune.wasm").exists():
        sys.exit(f"error: {package} has no kifune.wasm; run python scripts/wasm/build.py")
    files = site_files(package)
    for version in earlier:
        shutil.rmtree(version)
    for name, data in files.items():
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        (output / name).write_bytes(data)
    print(f"Wrote {len(files)} files to {output}", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")

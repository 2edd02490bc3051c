// Packs the package, installs it outside the checkout, and runs the tests on that copy.
//
//     node js/tests/run.js [FILE...]

import { execSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TESTS = fileURLToPath(new URL(".", import.meta.url));
const PACKAGE = join(TESTS, "..");

if (!existsSync(join(PACKAGE, "dist/kifune.wasm"))) {
  console.error("error: the package is not built; run python scripts/wasm/build.py");
  process.exit(1);
}
const project = mkdtempSync(join(tmpdir(), "kifune-project-"));
try {
  const npm = (/** @type {string} */ words) => execSync(`npm ${words}`, { cwd: project });
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  const tarball = npm(`pack --silent "${PACKAGE}"`).toString().trim();
  npm(`install --silent --offline --no-audit --no-fund ./${tarball}`);
  const all = readdirSync(TESTS).filter((name) => name.endsWith(".test.js"));
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
  const { status } = spawnSync(process.execPath, ["--test", "--test-concurrency=1", ...chosen], {
    cwd: TESTS,
    env: { ...process.env, KIFUNE_PROJECT: project },
    stdio: "inherit",
  });
  process.exitCode = status ?? 1;
} finally {
  rmSync(project, { recursive: true });
}

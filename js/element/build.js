// Bundles the element, with the modules and style sheets that it shares with the page, into
// dist/element.js. `scripts/wasm/build.py` runs it.

import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

/** @type {typeof import("../../web/node_modules/esbuild/lib/main.js")} */
const { build } = createRequire(new URL("../../web/", import.meta.url))("esbuild");

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

await build({
  absWorkingDir: here("../.."),
  entryPoints: [here("index.js")],
  outfile: here("../dist/element.js"),
  bundle: true,
  format: "esm",
  charset: "utf8",
  plugins: [
    {
      name: "kifune",
      setup({ onResolve, onLoad }) {
        // The engine stays in its own files, from which it finds its workers and its module.
        const entry = { path: "./index.js", external: true };
        onResolve({ filter: /^\.\.\/src\/index\.js$/ }, () => entry);
        onLoad({ filter: /\.css$/ }, async ({ path }) => {
          const sheet = await build({
            entryPoints: [path],
            bundle: true,
            minify: true,
            write: false,
          });
          return { contents: sheet.outputFiles[0].text, loader: "text" };
        });
      },
    },
  ],
});

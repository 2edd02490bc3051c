// The module, and the files that it asks for when it first needs them. `scripts/wasm/build.py` puts
// them here. A bundler finds each by this exact form of `new URL`.

/** @type {Record<string, URL>} */
export const FILES = {
  "kifune.wasm": new URL("./kifune.wasm", import.meta.url),
  "hex.safetensors": new URL("./hex.safetensors", import.meta.url),
  "book-openings.bin": new URL("./book-openings.bin", import.meta.url),
  "puzzles-freestyle.bin": new URL("./puzzles-freestyle.bin", import.meta.url),
  "puzzles-standard.bin": new URL("./puzzles-standard.bin", import.meta.url),
  "puzzles-renju.bin": new URL("./puzzles-renju.bin", import.meta.url),
  "puzzles-hex.bin": new URL("./puzzles-hex.bin", import.meta.url),
};

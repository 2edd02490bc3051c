// The tests of play, analysis and puzzles again, on the static site, with its host stopped after
// the first visit.

process.env.KIFUNE_BACKEND = "wasm";
for (const name of ["play", "analysis", "coach"]) await import(`./${name}.test.js`);

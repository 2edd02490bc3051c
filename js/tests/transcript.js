// A script of requests, good and bad, for the server and the package to answer alike.

/** What depends on the clock, or on the machine. */
const UNSTEADY = /(_ms|per_second|^nps|^searches)$/;
const GOMOKU = { moves: "h8 h9 i8 i9 j8", nodes: 2_000 };
const HEX = { game: "hex", size: 5, moves: "a3 c4", nodes: 30 };
const TODAY = "2027-01-31";

/**
 * Each request with its status, headers and body. `routes` are tried too, with nothing filled in.
 * @param {typeof fetch} fetch
 * @param {[method: string, path: string][]} routes
 */
export async function transcript(fetch, routes) {
  const lines = [];
  const send = async (method, path, body, isSteady = path !== "backup" || method !== "GET") => {
    const isPlain = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(`/api/${path}`, {
      method,
      body: isPlain ? body : JSON.stringify(body),
    });
    const [type, losses] = ["content-type", "kifune-losses"].map((name) =>
      response.headers.get(name),
    );
    const bytes = new Uint8Array(await response.arrayBuffer());
    const text = new TextDecoder().decode(bytes);
    const value = type === "application/json" && text ? JSON.parse(text) : bytes;
    const shown = value === bytes ? text.replaceAll(/\d{4}-\d\d-\d\d/g, "DATE") : value;
    const answer = isSteady ? shown : undefined;
    lines.push({ request: `${method} ${path}`, status: response.status, type, losses, answer });
    return value;
  };
  const api = {
    send,
    get: (path) => send("GET", path),
    post: (path, body) => send("POST", path, body),
  };
  for (const part of [questions, games, studies, book, puzzles, characters, refusals])
    await part(api);
  for (const [method, path] of routes) {
    const filled = path.replace("{track}/{set}", "renju/imported").replace(/\{\w+\}/, "none");
    // An empty request would start a game by chance, or a search by the clock.
    const body =
      { games: { seed: 1 } }[filled] ?? (filled.startsWith("analysis") ? GOMOKU : undefined);
    await send(method, filled, method === "POST" ? body : undefined);
  }
  const ids = new Map();
  const number = (id) => ids.get(id) ?? ids.set(id, `ID${ids.size}`).get(id);
  const steady = JSON.stringify(lines, (key, value) => (UNSTEADY.test(key) ? undefined : value));
  return JSON.parse(steady.replaceAll(/\b[0-9a-f]{32}\b/g, number));
}

async function questions({ post }) {
  await post("analysis", { moves: "h8 i9 f6", rule: "renju", nodes: 20_000, lines: 3, heat: true });
  await post("analysis", { moves: "h8 i9", level: "casual", seed: 2 ** 40 });
  await post("analysis/why-not", { ...GOMOKU, point: "a1" });
  await post("analysis/fifth-moves", {
    rule: "renju",
    moves: "h8 h9 i9 g7",
    lines: 2,
    nodes: 2_000,
  });
  await post("analysis/solve", { moves: "h8 a1 i8 a3 j8 a5", mode: "vcf", nodes: 2_000 });
  await post("analysis/forbidden", { moves: "h8 a1 i8 a3 g9 a5 g10 a7" });
  await post("analysis/eval", { moves: "h8" });
  await post("analysis", { game: "hex", moves: "c2 f6", nodes: 30, lines: 2, heat: true });
  await post("analysis", { ...HEX, level: "novice", seed: 3 });
  await post("analysis/why-not", { ...HEX, point: "a1" });
  await post("analysis/solve", { ...HEX, nodes: 100_000 });
  await post("analysis/review", HEX);
  for (const route of ["eval", "connections"])
    await post(`analysis/${route}`, { ...HEX, nodes: null });
  await post("position", { rule: "renju", moves: "h8 h9 i9" });
}

async function games({ get, post, send }) {
  let game;
  const act = async (route, fields) => {
    const answer = await post(`games/${game.id}/${route}`, { revision: game.revision, ...fields });
    if (answer.id) game = answer;
  };
  game = await post("games", { level: "novice", seed: 7, name: "하나", language: "ko" });
  await act("moves", { point: "h8" });
  await act("moves", { point: "h9" });
  await act("reply");
  await act("moves", { point: "h8" });
  await act("moves", { point: "a1", revision: 0 });
  await act("take-back");
  await act("resign", { language: "ja" });
  await get(`games/${game.id}/level`);
  await get(`games/${game.id}/export?format=psq`);
  // A rematch has a seed of its own, so only its status can be compared.
  game = await send("POST", `games/${game.id}/rematch`, { revision: game.revision }, false);
  await send("DELETE", `games/${game.id}`);
  await get(`games/${game.id}`);

  game = await post("games", { level: "novice", seed: 1, moves: "a1 h8 a3 i8 a5 j8" });
  await act("moves", { point: "a7" });
  await act("check");
  game = await post("games", { level: "beginner", seed: 2, opening: "swap2", colour: "white" });
  await act("reply");
  await act("choice", { choice: "black" });
  game = await post("games", { game: "hex", size: 5, level: "club", seed: 3 });
  await act("moves", { point: "c3" });
  await act("reply");
  await get("games?result=unfinished&limit=2");
  await get("games/export?game=hex");
}

async function studies({ get, post, send }) {
  const file = "(;GM[4]SZ[15]PB[木船]C[a note];B[hh];W[hi](;B[ih])(;B[gg]C[好手]))";
  const { id } = await post("studies/import?title=%E6%A3%8B%20%26+more&rule=renju", file);
  const edits = [{ type: "play", node: 3, moves: "a1 j8" }];
  const { node } = await post(`studies/${id}/edits`, { revision: 0, edits });
  await post("analysis/review", { study: { id, node: node.node ?? node }, nodes: 500 });
  await get(`studies/${id}/review?node=3`);
  await post(`studies/${id}/undo`, { revision: 1 });
  await get(`studies/${id}?node=2&through=4`);
  await get(`studies/${id}/export?format=moves`);
  await post("studies/import", await get(`studies/${id}/export?format=lib`));
  await post("studies", { title: "Hex", position: { game: "hex", moves: "c2 swap" } });
  await get("studies");
  await send("DELETE", `studies/${id}`);
}

async function book({ get, post }) {
  const position = { moves: "h8" };
  await post("book/import?name=games.txt", "h8h9i9\nh8g8g9\nh8i9j9\n");
  await post("book/comment", { position, comment: "The centre." });
  await post("analysis", { ...position, nodes: 5_000, keep: true });
  await post("book", position);
  await post("book", { rule: "renju", moves: "h8 h9" });
  await post("book/games", { position, limit: 2 });
  await get("book/games/1");
  await post("book/games/2/study", {});
}

async function puzzles({ get, post }) {
  let view;
  const act = async (route, fields) => {
    const answer = await post(`puzzles/${route}`, {
      revision: view.revision,
      today: TODAY,
      ...fields,
    });
    if (!answer.error) view = answer;
  };
  view = await get(`puzzles/gomoku/rated?today=${TODAY}`);
  await act("gomoku/rated/next", { seed: 5, kind: "vcf" });
  await act("gomoku/rated/hint");
  await act("gomoku/rated/hint");
  await act("gomoku/rated/moves", { point: view.attempt.hint.point });
  await act("gomoku/rated/solution");
  view = await get(`puzzles/renju/rated?today=${TODAY}`);
  await act("renju/rated/next", { seed: 5, kind: "forbidden" });
  await act("renju/rated/marks", { points: [] });

  const position = { moves: "h8 a1 i8 a3 j8 a5 o15" };
  await post("puzzles/mistakes", { position, cause: "misses_win", today: TODAY });
  view = await get(`puzzles/gomoku/mistakes?today=${TODAY}`);
  await act("gomoku/mistakes/next");
  // This schedules the puzzle, with a library that reads the clock.
  await act("gomoku/mistakes/solution");
  await post(`puzzles/import?today=${TODAY}`, await get("puzzles/gomoku/mistakes/export"));
  await act("gomoku/mistakes/remove");
}

async function characters({ get, post, send }) {
  const files = {
    "mo.toml": btoa('version = 2\n[name]\nen = "Mo"\n[pictures]\nidle = "mo.svg"\n'),
  };
  await post("characters", { files });
  files["mo.svg"] = btoa('<svg xmlns="http://www.w3.org/2000/svg"/>');
  await post("characters", { files });
  await post("games", { character: "mo", seed: 1 });
  await post("games", { character: "gen", seed: 1, level: 35 });
  await post("backup", await get("backup"));
  await send("DELETE", "characters/mo");
}

async function refusals({ get, post, send }) {
  const bodies = ["[]", "{", '{"move": 1}', '{"size": "big"}', "{} {}", " ".repeat(70_000)];
  for (const body of [...bodies, Uint8Array.of(0x7b, 0xff), '\ufeff{"moves": "h8 h8"}']) {
    await post("analysis", body);
  }
  await post("analysis", { time_ms: 60_001 });
  await post("analysis/solve", { question: "review" });
  await post("analysis/defences", HEX);
  await post("games", { rule: "chess" });
  await post("studies/import", Uint8Array.of(0, 1, 2));
  await post("puzzles/import", "x".repeat((4 << 20) + 1));
  await post("puzzles/mistakes", { position: {}, cause: "misses_win", today: "3001-01-01" });
  const paths = ["games?limit=0", "games?limit=many", "games?colour=red", "games/%ff", "games/"];
  for (const path of [...paths, "puzzles/chess/rated", "book/games/x", "nothing", "analysis"]) {
    await get(path);
  }
  await send("DELETE", "games/export");
  await send("HEAD", "games");
}

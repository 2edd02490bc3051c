// Where the page runs. `scripts/static_site.py` marks the copy that it writes.

export const IS_STATIC = document.documentElement.dataset.backend === "wasm";
/** Such as `/games/kifune/`. Two copies on one host keep their data apart by it. */
export const HOME = location.pathname.replace(/[^/]*$/, "");

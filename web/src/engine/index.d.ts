// `scripts/static_site.py` puts the npm package in this folder.
export * from "../../../js/src/index.js";

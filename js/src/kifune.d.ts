export * from "./index.js";
export type * from "./schema.js";

// The build puts the generated file itself in this one's place.
export * from "../../web/src/schema.js";

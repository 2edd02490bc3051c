// The glue that the build writes for `crates/wasm/src/exports.rs`.

/** What the module calls. */
export interface Host {
  nowMs(): number;
  random(bytes: Uint8Array): void;
  isStopped(): boolean;
  progress(json: string): void;
  forBook(text: string): void;
  shippedFile(name: string): Uint8Array;
  panicked(message: string): void;
  getRow(key: string): string | undefined;
  listRows(prefix: string): string[];
  putRow(key: string, value: string): void;
  deleteRow(key: string): void;
}

/** An `Outcome` as JSON, and its bytes. */
export type Packed = [string, Uint8Array];

export interface Exports {
  initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
  begin(method: string, path: string, body: Uint8Array, load: string): Packed;
  search(method: string, path: string, body: Uint8Array, state: Uint8Array): Packed;
  finish(state: Uint8Array): Packed;
  keep(text: string): Packed;
  bench(depth?: number): Packed;
  forget(): void;
}

/** Each call gives glue for one new instance. */
export default function glue(host: Host): Exports;

// What passes between the package's threads. A request takes up to three steps: it begins in the
// worker that has the store, searches in another worker, and finishes in the first again.

export interface Request {
  method: string;
  /** From `/api/` on, with its query. */
  path: string;
  body: Uint8Array;
}

export interface Answer {
  next: "answer";
  status: number;
  headers: Record<string, string>;
  bytes: Uint8Array<ArrayBuffer>;
}

/** Each has a queue of its own. */
export type Purpose = "play" | "brief" | "long";

/** Where it is no answer, `bytes` is the state that the next step goes on from. */
export type Outcome =
  | Answer
  | { next: "search"; purpose: Purpose; deadline_ms: number; bytes: Uint8Array }
  | { next: "finish"; bytes: Uint8Array };

/** A flag in shared memory, or an address that stops answering. */
export type StopToken = Int32Array | string;

export type Task =
  | { step: "begin"; request: Request; load: string }
  | { step: "search"; request: Request; state: Uint8Array; stop: StopToken; deadline_ms: number }
  | { step: "finish"; state: Uint8Array }
  | { step: "keep"; text: string }
  | { step: "bench"; depth?: number };

export interface Setup {
  module: WebAssembly.Module;
  /** Only for the worker that has the store. */
  store?: { name?: string };
}

export type ToWorker =
  { setup: Setup } | { id: number; task: Task; file?: [name: string, bytes: Uint8Array] };

export type FromWorker =
  | { id: number; outcome: Outcome | { next: "load"; name: string }; memoryBytes: number }
  | { id: number; progress: string }
  | { id: number; isDeaf: true }
  | { id: number; forBook: string };

export interface Port {
  post(message: ToWorker): void;
  /** Whether the worker keeps a Node process from exiting. */
  hold(isHeld: boolean): void;
  end(): void;
}

export interface Platform {
  cores: number;
  compile(address: URL): Promise<WebAssembly.Module>;
  read(address: URL): Promise<Uint8Array>;
  /** On a disk, it must be a plain file that no link takes out of the character's `folder`. */
  readPicture(address: URL, folder: URL): Promise<Uint8Array>;
  /** Relative to the page, or in Node to the working folder. */
  resolve(address: string): URL;
  spawn(onMessage: (message: FromWorker) => void, onError: (cause: unknown) => void): Port;
}

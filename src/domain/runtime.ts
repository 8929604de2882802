export interface Clock {
  /** Epoch milliseconds. */
  now(): number;
  /** Rejects with the signal's reason when it aborts. */
  sleep(milliseconds: number, signal: AbortSignal): Promise<void>;
}

export interface Log {
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

export type Environment = Readonly<Record<string, string | undefined>>;

/** One table of a database that every window and CLI process shares. */
export interface Records<T> {
  get(key: string): Promise<T | undefined>;
  all(): Promise<Map<string, T>>;
  /** Locks, reloads, changes and saves. Returning undefined deletes the record. */
  update(key: string, change: (current: T | undefined) => T | undefined): Promise<T | undefined>;
}

export interface Disposable {
  dispose(): void | Promise<void>;
}

/** Owns a group of resources and releases them newest first, carrying on past a failure. */
export class DisposableStore implements Disposable {
  private readonly items: Disposable[] = [];

  /** Lends a store to `build`, and releases what it gathered if it fails half way. */
  static async build<T>(build: (owned: DisposableStore) => Promise<T>): Promise<T> {
    const owned = new DisposableStore();
    try {
      return await build(owned);
    } catch (error) {
      await owned.dispose();
      throw error;
    }
  }

  add<T extends Disposable>(item: T): T {
    this.items.push(item);
    return item;
  }

  async dispose(): Promise<void> {
    const errors: unknown[] = [];
    for (const item of this.items.splice(0).reverse()) {
      try {
        await item.dispose();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw new AggregateError(errors, 'Some resources could not be released.');
  }
}

export type Subscribe<T> = (listener: (event: T) => void) => { dispose(): void };

export class Emitter<T = void> {
  private readonly listeners = new Set<(event: T) => void>();

  readonly subscribe: Subscribe<T> = (listener) => {
    this.listeners.add(listener);
    return { dispose: () => void this.listeners.delete(listener) };
  };

  emit(event: T): void {
    for (const listener of [...this.listeners]) listener(event);
  }
}

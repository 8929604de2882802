/** Bounds how many tasks use the processor at once, so that they do not time each other out. */
export class Turns {
  private readonly waiting: (() => void)[] = [];

  constructor(private free: number) {}

  async during<T>(work: () => Promise<T>): Promise<T> {
    await this.take((resume) => this.waiting.push(resume));
    return work().finally(() => this.give());
  }

  /** Lends the caller's turn while it waits, and takes it back ahead of tasks that have not begun. */
  async lending<T>(waiting: Promise<T>): Promise<T> {
    this.give();
    return waiting.finally(() => this.take((resume) => this.waiting.unshift(resume)));
  }

  private async take(queue: (resume: () => void) => void): Promise<void> {
    if (this.free > 0) this.free--;
    else await new Promise<void>(queue);
  }

  private give(): void {
    const next = this.waiting.shift();
    if (next) next();
    else this.free++;
  }
}

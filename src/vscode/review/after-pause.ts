import type { Disposable } from '../../domain/lifecycle';

const PAUSE_MILLISECONDS = 300;

/** Work that waits for a pause in typing, unless it is needed sooner. */
export class AfterPause implements Disposable {
  private timer?: NodeJS.Timeout;
  private done: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly work: () => Promise<unknown>,
    private readonly warn: (error: unknown) => void,
  ) {}

  schedule(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.now(), PAUSE_MILLISECONDS);
  }

  now(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const [earlier, started] = [this.done, this.work().catch(this.warn)];
    this.done = earlier.then(() => started);
  }

  /** Starts what is scheduled before it returns, and resolves when all work so far is done. */
  async flush(): Promise<void> {
    if (this.timer) this.now();
    await this.done;
  }

  dispose(): Promise<void> {
    return this.flush();
  }
}

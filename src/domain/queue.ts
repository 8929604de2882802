/** Runs work one piece at a time, in the order it was given. A failure reaches only its own caller. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.last.then(work);
    this.last = result.catch(() => {});
    return result;
  }

  /** Resolves when everything given so far has ended. */
  async drained(): Promise<void> {
    await this.last;
  }
}

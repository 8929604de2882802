import { createInterface } from 'node:readline/promises';
import colors from 'picocolors';
import type { Disposable } from '../domain/lifecycle';

const TICK_MILLISECONDS = 500;
const CLEAR_LINE = '\r\x1b[2K';

/** The user's side of the CLI: lines of output, one line of status below them, and questions. */
export class Terminal implements Disposable {
  private readonly ticker?: NodeJS.Timeout;
  private readonly hungUp = new AbortController();
  private statusShown = false;
  private asking = false;

  constructor(
    private readonly output: NodeJS.WriteStream,
    status: () => string,
  ) {
    if (process.stderr.isTTY)
      this.ticker = setInterval(() => this.showStatus(status()), TICK_MILLISECONDS).unref();
  }

  print(text: string | undefined): void {
    if (!text) return;
    this.showStatus('');
    this.output.write(`${text}\n`);
  }

  /** Undefined when the user presses Ctrl+C or Ctrl+D, or when `signal` aborts. */
  async ask(
    question: string,
    {
      history = [],
      completions = [],
      signal,
    }: { history?: string[]; completions?: string[]; signal?: AbortSignal } = {},
  ): Promise<string | undefined> {
    this.showStatus('');
    this.asking = true;
    const lines = createInterface({
      input: process.stdin,
      output: process.stderr,
      history: [...history],
      completer: (line: string): [string[], string] => [
        completions.filter((each) => line && each.startsWith(line)),
        line,
      ],
    });
    const closed = new Promise<undefined>((resolve) => lines.once('close', () => resolve(undefined)));
    try {
      const answer = await Promise.race([
        lines
          .question(question, { signal: AbortSignal.any([this.hungUp.signal, ...(signal ? [signal] : [])]) })
          .catch(() => undefined),
        closed,
      ]);
      if (answer === undefined) process.stderr.write('\n');
      return answer;
    } finally {
      lines.close();
      this.asking = false;
    }
  }

  /** Ends the open question, and every later one, without an answer. */
  hangUp(): void {
    this.hungUp.abort();
  }

  dispose(): void {
    clearInterval(this.ticker);
    this.showStatus('');
  }

  private showStatus(text: string): void {
    if (this.asking || (!text && !this.statusShown)) return;
    process.stderr.write(CLEAR_LINE + (text && colors.dim(text.slice(0, process.stderr.columns - 1))));
    this.statusShown = text !== '';
  }
}

import { createInterface, type Interface, type Key } from 'node:readline';
import colors from 'picocolors';
import type { Disposable } from '../domain/lifecycle';

const TICK_MILLISECONDS = 500;
const CLEAR_LINE = '\r\x1b[2K';
const BRACKETED_PASTE = { on: '\x1b[?2004h', off: '\x1b[?2004l' };

/** A line, or all the lines of a paste. They count as one until Enter is pressed after them. */
function readMessage(lines: Interface, signal: AbortSignal): Promise<string | undefined> {
  const typed: string[] = [];
  let pasting = false;
  const onKey = (_text: string, { name }: Key) => {
    if (name === 'paste-start' || name === 'paste-end') pasting = name === 'paste-start';
  };
  const close = () => lines.close();
  return new Promise<string | undefined>((resolve) => {
    if (signal.aborted) return resolve(undefined);
    signal.addEventListener('abort', close);
    process.stdin.on('keypress', onKey);
    lines.on('close', () => resolve(undefined));
    lines.on('line', (line) => {
      typed.push(line);
      // A terminal that does not mark a paste delivers it in one piece.
      if (!pasting) setImmediate(() => resolve([...typed, ...(lines.line ? [lines.line] : [])].join('\n')));
    });
    lines.prompt();
  }).finally(() => {
    signal.removeEventListener('abort', close);
    process.stdin.off('keypress', onKey);
  });
}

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
      prompt: question,
      history: [...history],
      completer: (line: string): [string[], string] => [
        completions.filter((each) => line && each.startsWith(line)),
        line,
      ],
    });
    const ended = AbortSignal.any([this.hungUp.signal, ...(signal ? [signal] : [])]);
    process.stderr.write(BRACKETED_PASTE.on);
    try {
      const answer = await readMessage(lines, ended);
      if (answer === undefined) process.stderr.write('\n');
      return answer;
    } finally {
      process.stderr.write(BRACKETED_PASTE.off);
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

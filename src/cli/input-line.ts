import {
  clearScreenDown,
  createInterface,
  cursorTo,
  type Interface,
  type Key,
  moveCursor,
} from 'node:readline';

const BRACKETED_PASTE = { on: '\x1b[?2004h', off: '\x1b[?2004l' };

export interface LineOptions {
  history?: string[];
  completions?: string[];
  /** What the line holds to begin with. */
  draft?: string;
  /** What is typed is not shown. */
  hidden?: boolean;
}

/** `interrupted` is Ctrl+C, `ended` Ctrl+D. `text` is what had been typed by then. */
export interface LineOutcome {
  kind: 'entered' | 'interrupted' | 'ended' | 'withdrawn';
  text: string;
}

/** One line that the user edits at the foot of the terminal. A paste counts as one until Enter is pressed after it. */
export class InputLine {
  private readonly lines: Interface;
  private readonly entered: string[] = [];

  constructor(
    private readonly prompt: string,
    private readonly options: LineOptions,
  ) {
    const { history = [], completions = [], hidden } = options;
    this.lines = createInterface({
      input: process.stdin,
      // Without an output readline still edits the line, and draws nothing.
      ...(hidden ? { terminal: true } : { output: process.stderr }),
      prompt,
      history: [...history],
      completer: (line: string): [string[], string] => [
        completions.filter((each) => line && each.startsWith(line)),
        line,
      ],
    });
  }

  /** Once only. A line that `signal` withdraws leaves no trace on the screen. */
  async read(signal: AbortSignal): Promise<LineOutcome> {
    const { lines, entered } = this;
    let pasting = false;
    let finish = (_kind: LineOutcome['kind']) => {};
    const finished = new Promise<LineOutcome['kind']>((resolve) => (finish = resolve));
    const withdraw = () => finish(entered.length > 0 && !pasting ? 'entered' : 'withdrawn');
    const onKey = (_text: string, { name }: Key) => {
      if (name === 'paste-start' || name === 'paste-end') pasting = name === 'paste-start';
    };
    signal.addEventListener('abort', withdraw);
    process.stdin.on('keypress', onKey);
    lines.on('close', () => finish('ended'));
    lines.on('SIGINT', () => finish('interrupted'));
    lines.on('line', (line) => {
      entered.push(line);
      // A terminal that does not mark a paste delivers it in one piece.
      if (!pasting) setImmediate(finish, 'entered');
    });
    process.stderr.write(BRACKETED_PASTE.on);
    this.draw();
    lines.write(this.options.draft?.replaceAll('\n', ' ') ?? '');

    const kind = await finished;
    const text = [...entered, ...(lines.line ? [lines.line] : [])].join('\n');
    if (kind === 'withdrawn') this.erase();
    else if (kind !== 'entered' || lines.line || this.options.hidden) process.stderr.write('\n');
    process.stderr.write(BRACKETED_PASTE.off);
    process.stdin.off('keypress', onKey);
    signal.removeEventListener('abort', withdraw);
    lines.close();
    return { kind, text };
  }

  setPrompt(prompt: string): void {
    if (prompt === this.lines.getPrompt()) return;
    this.lines.setPrompt(prompt);
    this.lines.prompt(true);
  }

  /** Lets `write` print above the line, which keeps what was typed. */
  printAbove(write: () => void): void {
    const rows = this.erase();
    write();
    // readline goes up this many rows before it draws.
    process.stderr.write('\n'.repeat(rows));
    this.draw();
  }

  private draw(): void {
    if (this.options.hidden) process.stderr.write(this.prompt);
    else this.lines.prompt(true);
  }

  private erase(): number {
    const { rows } = this.lines.getCursorPos();
    moveCursor(process.stderr, 0, -rows);
    cursorTo(process.stderr, 0);
    clearScreenDown(process.stderr);
    return rows;
  }
}

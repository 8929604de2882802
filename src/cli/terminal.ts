import { setTimeout } from 'node:timers/promises';
import colors from 'picocolors';
import type { Disposable } from '../domain/lifecycle';
import { Queue } from '../domain/queue';
import { InputLine, type LineOptions, type LineOutcome } from './input-line';

const TICK_MILLISECONDS = 500;
/** Long enough for the terminal to hand over what it has buffered. */
const DRAIN_MILLISECONDS = 30;
const MAX_STATUS_IN_PROMPT = 40;
const CLEAR_LINE = '\r\x1b[2K';
const PROMPT = colors.bold('> ');

/** The user's side of the CLI: lines of output, and below them one line of status or of input. */
export class Terminal implements Disposable {
  private readonly ticker?: NodeJS.Timeout;
  private readonly hungUp = new AbortController();
  private readonly turns = new Queue();
  private input?: { line: InputLine; prompt(): string };
  /** Aborted when a question needs the line that `listen` holds. */
  private listening?: AbortController;
  /** A message that was begun and not entered. */
  private draft = '';
  private statusShown = false;

  constructor(
    private readonly output: NodeJS.WriteStream,
    private readonly status: () => string,
  ) {
    if (process.stderr.isTTY) this.ticker = setInterval(() => this.tick(), TICK_MILLISECONDS).unref();
  }

  print(text: string | undefined, output = this.output): void {
    if (!text) return;
    const write = () => output.write(`${text}\n`);
    this.showStatus('');
    if (this.input) this.input.line.printAbove(write);
    else write();
  }

  /** Undefined when the user presses Ctrl+C or Ctrl+D, or when `signal` aborts. */
  async ask(question: string, signal?: AbortSignal, options: LineOptions = {}): Promise<string | undefined> {
    this.listening?.abort();
    const { kind, text } = await this.read(() => question, options, signal ? [signal] : []);
    return kind === 'entered' ? text : undefined;
  }

  /** Undefined when the user leaves. Ctrl+C on a line with text only clears it. */
  async askForMessage(options: LineOptions): Promise<string | undefined> {
    const { kind, text } = await this.read(() => PROMPT, { ...options, draft: this.draft }, []);
    this.draft = '';
    if (kind === 'interrupted' && text) return '';
    return kind === 'entered' ? text : undefined;
  }

  /** Takes a message beside the status line. Undefined once `signal` aborts or the input ends. */
  async listen(signal: AbortSignal): Promise<string | undefined> {
    const prompt = () => `${colors.dim(this.status().slice(0, MAX_STATUS_IN_PROMPT))} ${PROMPT}`;
    while (!signal.aborted && !this.hungUp.signal.aborted) {
      this.listening = new AbortController();
      const { kind, text } = await this.read(prompt, { draft: this.draft }, [signal, this.listening.signal]);
      this.draft = kind === 'entered' ? '' : text;
      if (kind === 'entered') return text;
      if (kind === 'ended') break;
      // While a line is being edited, the terminal sends no signal of its own.
      if (kind === 'interrupted') process.emit('SIGINT', 'SIGINT');
    }
    return undefined;
  }

  /** Throws away what was typed while nothing was asked, and says whether there was any. */
  async dropTypeAhead(): Promise<boolean> {
    let found = false;
    const drop = () => (found = true);
    process.stdin.setRawMode(true).on('data', drop).resume();
    await setTimeout(DRAIN_MILLISECONDS);
    process.stdin.off('data', drop).pause().setRawMode(false);
    return found;
  }

  /** Ends the open question, and every later one, without an answer. */
  hangUp(): void {
    this.hungUp.abort();
  }

  dispose(): void {
    clearInterval(this.ticker);
    this.showStatus('');
  }

  private read(prompt: () => string, options: LineOptions, signals: AbortSignal[]): Promise<LineOutcome> {
    const signal = AbortSignal.any([this.hungUp.signal, ...signals]);
    return this.turns.run(async () => {
      if (signal.aborted) return { kind: 'withdrawn', text: options.draft ?? '' };
      this.showStatus('');
      this.input = { line: new InputLine(prompt(), options), prompt };
      return this.input.line.read(signal).finally(() => (this.input = undefined));
    });
  }

  private tick(): void {
    if (this.input) this.input.line.setPrompt(this.input.prompt());
    else this.showStatus(this.status());
  }

  private showStatus(text: string): void {
    if (!text && !this.statusShown) return;
    process.stderr.write(CLEAR_LINE + (text && colors.dim(text.slice(0, process.stderr.columns - 1))));
    this.statusShown = text !== '';
  }
}

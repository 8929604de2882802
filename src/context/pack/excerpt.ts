import type { LineRange } from '../../domain/actions';
import type { ShownFile } from '../../domain/context';
import { printable } from '../../domain/phrases';
import { countMasked } from '../../domain/secret-files';
import { countTokens, takeTokens } from '../budget/tokens';
import { type Span, splitLines } from '../index/chunks';
import { ownerOf } from './owner';

const JOINED_GAP_LINES = 12;
const NEARLY_WHOLE = 0.88;
/** What one more range takes in the line that says what is missing, and what its words take. */
const MARK_TOKENS = { range: 6, words: 12 };

/** The lines of one file that a prompt shows. They are counted from 0 here, with `to` after the last. */
export class Excerpt {
  readonly lines: string[];
  private readonly shown: Uint8Array;
  private readonly fence: string;
  private readonly frameTokens: number;
  /** The start of a line that is too long to show. */
  private clipped: { line: number; text: string } | undefined;
  private empty = true;
  private tokens = 0;
  private shownLines = 0;

  constructor(
    readonly path: string,
    readonly text: string,
    private readonly why: string,
    private readonly isNumbered = false,
  ) {
    this.lines = splitLines(text);
    this.shown = new Uint8Array(this.lines.length);
    const longest = (text.match(/^ {0,3}`{3,}/gm) ?? []).reduce(
      (most, run) => Math.max(most, run.trim().length),
      2,
    );
    this.fence = '`'.repeat(longest + 1);
    const last = this.lines.length;
    this.frameTokens =
      countTokens(this.frame(`lines ${last}-${last} of ${last}`, '')) + 1 + MARK_TOKENS.range;
  }

  get isEmpty(): boolean {
    return this.empty;
  }

  get all(): Span {
    return { from: 0, to: this.lines.length };
  }

  /** The tokens that showing `span` would add, with the headers that it needs or saves. Exact only up to `limit`. */
  costOf({ from, to }: Span, limit: number): number {
    const touched = this.runs(1, Math.max(0, from - 1), Math.min(this.lines.length, to + 1)).length;
    const frames = this.lines.length === 0 ? Number(this.empty) : 1 - touched;
    return this.runs(0, from, to).reduce(
      (sum, run) => sum + countTokens(`${this.textOf(run)}\n`, limit - sum),
      frames * this.frameTokens +
        (this.empty ? MARK_TOKENS.words : 0) +
        (this.shows(from - 1) || this.shows(from) ? 0 : countTokens(this.placeOf(from))),
    );
  }

  /** Shows `span` if it fits in `tokens`, and says what it took. */
  add(span: Span, tokens: number): number | undefined {
    const cost = this.costOf(span, tokens);
    if (cost > tokens) return undefined;
    for (const { from, to } of this.runs(0, span.from, span.to)) this.shownLines += to - from;
    this.shown.fill(1, span.from, span.to);
    this.empty = false;
    this.tokens += cost;
    return cost;
  }

  /** Like `add`, but closes short gaps beside `span`, and finishes a file that is nearly whole: both read better. */
  addJoined({ from, to }: Span, tokens: number): number | undefined {
    const above = this.runs(1, Math.max(0, from - JOINED_GAP_LINES - 1), from).at(-1);
    const [below] = this.runs(1, to, Math.min(this.lines.length, to + JOINED_GAP_LINES + 1));
    const joined = { from: above?.to ?? from, to: below?.from ?? to };
    const cost = this.add(joined, tokens) ?? this.add({ from, to }, tokens);
    if (cost === undefined) return undefined;
    const nearlyWhole = this.shownLines >= NEARLY_WHOLE * this.lines.length;
    return cost + ((nearlyWhole && this.add(this.all, Math.min(tokens - cost, this.tokens / 4))) || 0);
  }

  /** Like `addJoined`, for a piece with a gap: both of its ends, or neither. */
  addPiece({ from, to, gap }: Span & { gap?: Span }, tokens: number): number | undefined {
    if (!gap) return this.addJoined({ from, to }, tokens);
    const ends = [
      { from, to: gap.from },
      { from: gap.to, to },
    ];
    if (ends.reduce((sum, end) => sum + this.costOf(end, tokens), 0) > tokens) return undefined;
    return ends.reduce((sum, end) => sum + (this.add(end, tokens - sum) ?? 0), 0);
  }

  /** Shows as much of the start of `span` as fits, even if that is only a part of its first line. */
  addStart({ from, to }: Span, tokens: number): number {
    const start = takeTokens(
      this.textOf({ from, to }),
      tokens - 2 * this.frameTokens - MARK_TOKENS.words,
      'start',
    );
    const wholeLines = start.split('\n').length - 1;
    if (wholeLines > 0) return this.add({ from, to: from + wholeLines }, tokens) ?? 0;
    if (start === '' || this.clipped || this.shown[from]) return 0;
    this.clipped = { line: from, text: start };
    this.empty = false;
    const cost = countTokens(start) + 2 * this.frameTokens;
    this.tokens += cost;
    return cost;
  }

  shows(line: number): boolean {
    return this.shown[line] === 1;
  }

  get isWhole(): boolean {
    return !this.empty && this.shownLines === this.lines.length;
  }

  /** `isPlain` leaves out all that a whole file needs no word about. */
  render(isPlain = false): { text: string; file: ShownFile } {
    const total = this.lines.length;
    const runs = this.runs(1, 0, total);
    const whole = this.isWhole;
    const extent = total > 0 ? `whole file, lines 1-${total}` : 'empty file';
    const blocks = whole
      ? [this.frame(isPlain ? undefined : extent, this.textOf(this.all))]
      : runs.map((run) =>
          this.frame(
            `lines ${run.from + 1}-${run.to} of ${total}${this.placeOf(run.from)}`,
            this.textOf(run),
          ),
        );
    if (this.clipped && !this.shows(this.clipped.line)) {
      const { line, text } = this.clipped;
      const cut = `cut to ${text.length} of its ${this.lines[line]?.length} characters`;
      blocks.push(this.frame(`line ${line + 1} of ${total}, ${cut}`, text));
    }
    const missing = this.runs(0, 0, total).map(({ from, to }) =>
      to > from + 1 ? `${from + 1}-${to}` : `${to}`,
    );
    if (runs.length > 0 && !whole) blocks.push(`[not shown: lines ${missing.join(', ')}]`);
    const text = blocks.join('\n');
    const lines = runs.map(({ from, to }): LineRange => [from + 1, to]);
    return {
      text,
      file: { path: this.path, lines, whole, why: this.why, tokens: this.tokens, masked: countMasked(text) },
    };
  }

  /** Lines from the middle of a class or a function say which, since its first line is not there to say so. */
  private placeOf(line: number): string {
    const owner = ownerOf(this.lines, line);
    return owner ? `, in ${owner}` : '';
  }

  private frame(extent: string | undefined, body: string): string {
    const header = extent ? `### ${printable(this.path)} (${extent})` : printable(this.path);
    return `${header}\n${this.fence}\n${body}\n${this.fence}`;
  }

  private textOf({ from, to }: Span): string {
    const lines = this.lines.slice(from, to);
    return (this.isNumbered ? lines.map((line, at) => line && `${from + at + 1}| ${line}`) : lines).join(
      '\n',
    );
  }

  private runs(state: 0 | 1, from: number, to: number): Span[] {
    const runs: Span[] = [];
    for (let at = from; at < to; at++) {
      if (this.shown[at] !== state) continue;
      const last = runs.at(-1);
      if (last?.to === at) last.to++;
      else runs.push({ from: at, to: at + 1 });
    }
    return runs;
  }
}

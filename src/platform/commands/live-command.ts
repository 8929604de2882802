import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { constants } from 'node:os';
import type { CommandRequest, CommandResult, CommandState, LiveCommand } from '../../domain/commands';
import { Emitter } from '../../domain/lifecycle';
import type { Clock } from '../../domain/runtime';
import { OutputBuffer } from './output-buffer';
import { killTree } from './process';
import { asksForSecret, questionIn, serverLikelihood, serverUrlIn } from './signs';

const TICK_MILLISECONDS = 100;
/** How long a command must be silent before each conclusion is drawn. */
const QUIET = { question: 1_000, likely: 500, possible: 3_000, never: Infinity, earlyOutput: 1_500 };
const EARLY_OUTPUT_MILLISECONDS = 4_000;
/** A command that has printed nothing for this long may be waiting for the end of its input, like `cat`. */
const MUTE_MILLISECONDS = 15_000;
/** What the shell left running can hold the pipes open, so after its exit they get only this many ticks. */
const DRAIN_TICKS = 4;
const MAX_QUESTION_CHARS = 1_000;
export const CANNOT_START = 127;

export class RunningCommand implements LiveCommand {
  private readonly outputs = new Emitter<string>();
  private readonly states = new Emitter<CommandState>();
  readonly onOutput = this.outputs.subscribe;
  readonly onState = this.states.subscribe;
  readonly startedAt: number;
  /** Resolves once it has ended or moved to the background. */
  readonly settled: Promise<CommandResult>;

  private readonly buffer = new OutputBuffer();
  private readonly ended = new AbortController();
  private current: CommandState;
  private lastActivity: number;
  private heardAnswer = false;
  /** Answers are not part of the output, so two questions may stand on one line of it. */
  private sinceAnswer = '';
  private url: string | undefined;
  private exit: { code: number; ticks: number } | undefined;
  private stopping: Promise<void> | undefined;

  constructor(
    readonly request: CommandRequest,
    private readonly child: ChildProcessWithoutNullStreams,
    private readonly clock: Clock,
    private readonly onSecret: (secret: string) => void,
  ) {
    this.startedAt = this.lastActivity = clock.now();
    this.current = this.freshLimit();
    this.settled = new Promise((resolve) =>
      this.onState((state) => {
        if (state.kind === 'running' || state.kind === 'asking') return;
        resolve({ state, output: this.output(), milliseconds: clock.now() - this.startedAt });
      }),
    );
    this.listen();
    if (!request.interactive) child.stdin.end();
    void this.watch();
  }

  get hasEnded(): boolean {
    return this.ended.signal.aborted;
  }

  state(): CommandState {
    return this.current;
  }

  output(): string {
    return this.buffer.text();
  }

  wantsSecret(): boolean {
    return asksForSecret(this.sinceAnswer);
  }

  type(text: string): void {
    if (!this.child.stdin.writable) return;
    if (this.wantsSecret()) this.onSecret(text.trim());
    this.child.stdin.write(text);
    this.heardAnswer = true;
    this.sinceAnswer = '';
    if (this.current.kind === 'asking' && text.includes('\n')) this.enter(this.freshLimit());
  }

  extend(): void {
    if (this.current.kind !== 'running') return;
    this.enter({ kind: 'running', deadline: this.current.deadline + this.request.timeoutSeconds * 1_000 });
  }

  detach(): void {
    if (!this.stopping) this.enter({ kind: 'background', url: this.url });
  }

  stop(): Promise<void> {
    return this.kill({ kind: 'stopped' });
  }

  private listen(): void {
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => this.print(text));
    }
    this.child.on('error', (error) => {
      this.print(`The command could not start in ${this.request.cwd}: ${error.message}\n`);
      this.finish({ kind: 'exited', exitCode: CANNOT_START });
    });
    this.child.on('exit', (code, signal) => {
      this.exit = { code: code ?? 128 + (signal ? constants.signals[signal] : 0), ticks: 0 };
    });
    this.child.on('close', () => this.finishExit());
  }

  private print(text: string): void {
    if (this.hasEnded) return;
    const previous = this.buffer.recent.slice(-200);
    this.buffer.append(text);
    this.url ??= serverUrlIn(previous + text.slice(0, 8_000));
    this.lastActivity = this.clock.now();
    this.heardAnswer = false;
    this.sinceAnswer = (this.sinceAnswer + text).slice(-MAX_QUESTION_CHARS);
    this.outputs.emit(text);
    if (this.current.kind === 'asking') this.enter(this.freshLimit());
    if (this.current.kind === 'background' && this.current.url !== this.url) this.detach();
  }

  private async watch(): Promise<void> {
    while (!this.hasEnded) {
      await this.clock.sleep(TICK_MILLISECONDS, this.ended.signal).catch(() => {});
      if (this.exit) {
        if (++this.exit.ticks > DRAIN_TICKS) this.finishExit();
      } else if (this.current.kind === 'running' && !this.stopping) this.review(this.current.deadline);
    }
  }

  private review(deadline: number): void {
    const now = this.clock.now();
    const quiet = now - this.lastActivity;
    const question = quiet >= QUIET.question ? this.openQuestion() : undefined;
    if (question) this.enter({ kind: 'asking', question });
    else if (this.belongsInBackground(now, quiet)) this.detach();
    else if (now >= deadline && !this.request.background) void this.kill({ kind: 'timed-out' });
    else if (quiet >= MUTE_MILLISECONDS && !this.buffer.recent && !this.heardAnswer) this.child.stdin.end();
  }

  private openQuestion(): string | undefined {
    return this.child.stdin.writable && !this.heardAnswer ? questionIn(this.buffer.recent) : undefined;
  }

  private belongsInBackground(now: number, quiet: number): boolean {
    if (this.request.foreground) return false;
    if (!this.request.background) return !!this.url && quiet >= QUIET[serverLikelihood(this.request.command)];
    if (now - this.startedAt >= EARLY_OUTPUT_MILLISECONDS) return true;
    return !!this.url || (this.buffer.recent !== '' && quiet >= QUIET.earlyOutput);
  }

  private freshLimit(): CommandState {
    return { kind: 'running', deadline: this.clock.now() + this.request.timeoutSeconds * 1_000 };
  }

  private async kill(outcome: CommandState): Promise<void> {
    if (!this.hasEnded) this.stopping ??= killTree(this.child).then(() => this.finish(outcome));
    await this.stopping;
  }

  private finishExit(): void {
    if (this.exit && !this.stopping) this.finish({ kind: 'exited', exitCode: this.exit.code });
  }

  private finish(state: CommandState): void {
    if (this.hasEnded) return;
    this.ended.abort();
    this.child.stdin.destroy();
    this.current = state;
    this.states.emit(state);
  }

  private enter(state: CommandState): void {
    if (this.hasEnded) return;
    this.current = state;
    this.states.emit(state);
  }
}

import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { constants } from 'node:os';
import type { CommandRequest, CommandResult, CommandState, LiveCommand } from '../../domain/commands';
import { END_OF_INPUT } from '../../domain/commands';
import { Emitter } from '../../domain/lifecycle';
import type { Clock } from '../../domain/runtime';
import { type Family, inspectFamily } from './family';
import { OutputBuffer } from './output-buffer';
import { killTree, leftGroup } from './process';
import {
  asksForSecret,
  questionIn,
  serverLikelihood,
  serverUrlIn,
  silentQuestionIn,
  startsJob,
} from './signs';

const TICK_MILLISECONDS = 100;
/** How long a command must be silent before each conclusion is drawn. */
const QUIET = { question: 1_000, likely: 500, possible: 3_000, never: Infinity, earlyOutput: 1_500 };
const EARLY_OUTPUT_MILLISECONDS = 4_000;
/** How long a command must have run before one that listens on a port is taken for a server, however much it prints. */
const LISTENING = { likely: 2_000, possible: 10_000, never: Infinity };
/** A command that has printed nothing for this long, and does nothing, may be waiting for input. */
const MUTE_MILLISECONDS = 15_000;
/** The process table is looked at less often as a command goes on. */
const LOOK_MILLISECONDS = { least: 500, most: 5_000 };
const UNSPOKEN = {
  reading: 'It is waiting for input.',
  idle: 'It has printed nothing, and may be waiting for input.',
};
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
  private answers = 0;
  private lastLook: number;
  /** The time limit that goes on while it is only guessed to be asking. */
  private guessedUntil: number | undefined;
  private printedInTime: string | undefined;

  constructor(
    readonly request: CommandRequest,
    private readonly child: ChildProcessWithoutNullStreams,
    private readonly clock: Clock,
    private readonly onSecret: (secret: string) => void,
  ) {
    this.startedAt = this.lastActivity = this.lastLook = clock.now();
    this.current = this.freshLimit();
    this.settled = new Promise((resolve) =>
      this.onState((state) => {
        if (state.kind === 'running' || state.kind === 'asking') return;
        resolve({
          state,
          output: this.printedInTime ?? this.output(),
          milliseconds: clock.now() - this.startedAt,
        });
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
    return asksForSecret(
      this.sinceAnswer,
      this.current.kind === 'asking' ? this.current.question : undefined,
    );
  }

  type(text: string): void {
    if (!this.child.stdin.writable) return;
    const isEnd = text === END_OF_INPUT;
    if (this.wantsSecret() && !isEnd) this.onSecret(text.trim());
    if (isEnd) this.child.stdin.end();
    else this.child.stdin.write(text);
    this.lastActivity = this.clock.now();
    this.answers++;
    this.heardAnswer = true;
    this.sinceAnswer = '';
    if (this.current.kind === 'asking' && (isEnd || text.includes('\n'))) this.enter(this.freshLimit());
  }

  extend(): void {
    if (this.current.kind !== 'running') return;
    this.enter({ kind: 'running', deadline: this.current.deadline + this.request.timeoutSeconds * 1_000 });
  }

  detach(): void {
    if (!this.stopping) this.enter({ kind: 'background', url: this.url, exitCode: this.exit?.code });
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
    this.child.on('close', () => this.mayHaveLeftJob() || this.finishExit());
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
      if (this.stopping || this.hasEnded) continue;
      if (this.exit) await this.reviewExit(++this.exit.ticks);
      else if (this.current.kind === 'running') await this.review(this.current.deadline);
      else if (this.current.kind === 'background') await this.findUrl();
      else if (this.clock.now() >= (this.guessedUntil ?? Infinity)) this.timeOut();
    }
  }

  private mayHaveLeftJob(): boolean {
    const { foreground, command } = this.request;
    return !foreground && startsJob(command) && leftGroup(this.child);
  }

  /** What the shell has started with `&` is a background job, for as long as any of it runs. */
  private async reviewExit(ticks: number): Promise<void> {
    if (ticks <= DRAIN_TICKS) return;
    if (!this.mayHaveLeftJob()) return this.finishExit();
    const family = await this.look(this.current.kind !== 'background');
    if (!family) return;
    if (!family.isAlive) return this.finishExit();
    this.takeUrl(family);
    const isDue = this.url || ticks * TICK_MILLISECONDS >= QUIET.earlyOutput;
    if (isDue && this.current.kind !== 'background') this.detach();
  }

  /** Undefined if the last look was too recent. */
  private async look(atOnce = false): Promise<Family | undefined> {
    const now = this.clock.now();
    const { least, most } = LOOK_MILLISECONDS;
    const pause = Math.min(most, Math.max(least, (this.lastLook - this.startedAt) / 4));
    if (this.child.pid === undefined || (!atOnce && now - this.lastLook < pause)) return undefined;
    this.lastLook = now;
    return inspectFamily(this.child.pid);
  }

  /** For a server that does not say where it listens. */
  private async findUrl(): Promise<void> {
    const isYoung = this.clock.now() - this.startedAt < this.request.timeoutSeconds * 1_000;
    if (!this.url && isYoung) this.takeUrl(await this.look());
  }

  private takeUrl(family: Family | undefined): void {
    if (this.url || family?.port === undefined) return;
    this.url = `http://localhost:${family.port}`;
    if (this.current.kind === 'background') this.detach();
  }

  private async review(deadline: number): Promise<void> {
    const now = this.clock.now();
    const quiet = now - this.lastActivity;
    const question = quiet >= QUIET.question ? this.openQuestion() : undefined;
    if (question) this.enter({ kind: 'asking', question });
    else if (this.belongsInBackground(now, quiet)) this.detach();
    else if (now >= deadline && !this.request.background) this.timeOut();
    else await this.reviewProcesses(deadline, quiet);
  }

  private async reviewProcesses(deadline: number, quiet: number): Promise<void> {
    const { command, foreground } = this.request;
    const { current, lastActivity } = this;
    const mayServe = !foreground && this.clock.now() - this.startedAt >= LISTENING[serverLikelihood(command)];
    const mayWait = this.child.stdin.writable && quiet >= QUIET.question;
    const family = mayServe || mayWait ? await this.look() : undefined;
    if (!family || this.current !== current || this.exit || this.stopping) return;
    if (mayServe && family.port !== undefined && (this.url || serverLikelihood(command) === 'likely')) {
      this.takeUrl(family);
      return this.detach();
    }
    if (!mayWait || !family.input || this.lastActivity !== lastActivity) return;
    const unshown = silentQuestionIn(command, this.answers);
    const isMute = quiet >= MUTE_MILLISECONDS && !this.buffer.recent;
    if (family.input === 'idle' && !unshown && !isMute) return;
    this.enter({ kind: 'asking', question: unshown ?? UNSPOKEN[family.input] });
    if (family.input === 'idle' && !unshown) this.guessedUntil = deadline;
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

  /** A runner that is being ended may report the tests that this ends as failed, so a check's result stops here. */
  private timeOut(): void {
    if (this.request.foreground) this.printedInTime = this.output();
    void this.kill({ kind: 'timed-out' });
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
    this.guessedUntil = undefined;
    this.current = state;
    this.states.emit(state);
  }
}

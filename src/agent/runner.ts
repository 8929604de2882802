import type { ApprovalAnswer } from '../domain/approval';
import { isAccepted } from '../domain/card-choices';
import { FreeCodeError, messageOf } from '../domain/errors';
import type { Disposable } from '../domain/lifecycle';
import { Queue } from '../domain/queue';
import { isIdle, isResting, type Phase, type Task, type WorkingPhase } from '../domain/task';
import { newId } from '../platform/hash';
import { auditAnswer, proceed } from './approval/answer';
import { awaitUser, pause } from './endings';
import { runLoop } from './loop';
import { renewAllowance } from './loop-guard';
import { beginWork, deliverInbox } from './messages';
import { abandon } from './phases/run-plan';
import type { TaskServices } from './ports';
import { ProgressView } from './progress-view';
import { GIVEN_UP } from './prompt/wording';
import { isCommand } from './steps';
import { offersTeamResult, settleTeamResult } from './team/conclusion';
import { keepTypedText, withTypedText } from './typed-text';

const READY: WorkingPhase = { kind: 'ready', cause: 'user' };

/** Owns one task's loop: starts it, interrupts it, and turns what the user does into its next phase. */
export class TaskRunner implements Disposable {
  readonly progress = new ProgressView();
  private loop?: { controller: AbortController; finished: Promise<void> };
  /** What the user does takes effect one thing at a time. */
  private readonly userActions = new Queue();

  constructor(
    readonly task: Task,
    readonly services: TaskServices,
  ) {}

  get isWorking(): boolean {
    return this.loop !== undefined;
  }

  /** Goes on from the stored phase, if that is not a resting one. */
  start(): void {
    if (this.loop || isResting(this.task.phase)) return;
    const controller = new AbortController();
    this.loop = { controller, finished: this.work(controller) };
  }

  /** Resolves when the task rests. */
  async settled(): Promise<void> {
    do {
      await this.userActions.drained();
      await this.loop?.finished;
      await this.userActions.drained();
    } while (this.loop);
  }

  /** While the task works, a message joins its next request. At rest, it sets the task going, with `first` if given. */
  write(text: string, first?: WorkingPhase): Promise<void> {
    return this.userActions.run(async () => {
      this.task.inbox.push({ id: newId(), text });
      if (isResting(this.task.phase)) return this.takeInbox(first);
      await this.services.save(this.task);
      await this.redirect();
    });
  }

  /** Empty text removes the message. */
  editQueued(id: string, text: string): Promise<void> {
    return this.userActions.run(async () => {
      const { inbox } = this.task;
      if (!inbox.some((message) => message.id === id))
        throw new FreeCodeError('conflict', 'That message has already been sent.');
      this.task.inbox = inbox.flatMap((message) =>
        message.id !== id ? [message] : text.trim() ? [{ id, text }] : [],
      );
      await this.services.save(this.task);
    });
  }

  /** Lets the next request leave without waiting for checks or for an answer to the card. */
  sendNow(): Promise<void> {
    return this.userActions.run(async () => {
      const { phase, inbox } = this.task;
      this.progress.current.release?.();
      if (phase.kind !== 'approving') return;
      if (inbox.length > 0) await this.takeInbox();
      else if (phase.next.kind === 'preparing') await this.enter(READY);
    });
  }

  /** Takes back the request that is out, and makes it again from the task as it is now. */
  askAnew(): Promise<void> {
    return this.userActions.run(async () => {
      if (!this.progress.current.request) return;
      await this.interrupt();
      this.start();
    });
  }

  answer(given: ApprovalAnswer): Promise<void> {
    return this.userActions.run(async () => {
      const { task } = this;
      const { phase } = task;
      if (phase.kind !== 'approving' || phase.approval.id !== given.approvalId) {
        throw new FreeCodeError('conflict', 'That approval is no longer pending.');
      }
      const note = given.note?.trim();
      if (note) task.inbox.push({ id: newId(), text: note });
      const answer = { ...given, accept: isAccepted(phase.approval, given) };
      await auditAnswer(this, phase, answer);
      if (offersTeamResult(task, phase)) {
        // With a note it is a question, after which the result is on offer again.
        if (!answer.accept && note) return this.enter(READY);
        settleTeamResult(this, answer.accept);
      }
      if (answer.accept || phase.next.kind !== 'running')
        return this.enter(await proceed(this, phase, answer));
      const { run } = phase.next;
      abandon(this, run, run.isMend ? GIVEN_UP.mendsRejected : GIVEN_UP.rejected, 'rejected');
      if (run.isMend && task.inbox.length === 0) return this.enter({ kind: 'verifying' });
      await this.enter(
        task.inbox.length > 0 ? READY : awaitUser('You rejected the plan. None of it was carried out.'),
      );
    });
  }

  /** What the user has typed into the card's files so far. It is kept if the card goes unanswered. */
  noteTyped(approvalId: string, typed: Record<string, string>): Promise<void> {
    return this.userActions.run(async () => {
      const { phase } = this.task;
      if (phase.kind !== 'approving' || phase.approval.id !== approvalId) return;
      phase.typed = typed;
      await this.services.save(this.task);
    });
  }

  stop(): Promise<void> {
    return this.userActions.run(async () => {
      await this.interrupt();
      const { phase } = this.task;
      if (isIdle(phase)) return;
      await this.enter(pause(this, 'user', 'Stopped.', await this.withoutPlan(phase, GIVEN_UP.stopped)));
    });
  }

  resume(): Promise<void> {
    return this.userActions.run(async () => {
      const { phase, turn } = this.task;
      renewAllowance(turn);
      if (phase.kind === 'paused') this.services.verification.forgetRuns();
      if (phase.kind === 'paused' && phase.cause === 'ceiling') turn.mostRequests = undefined;
      if (phase.kind === 'paused') await this.enter(phase.next);
      else this.start();
    });
  }

  /** Judges the last `done` again after the user has accepted something about it. Checks run only if the files have changed. */
  rejudge(): Promise<void> {
    return this.userActions.run(async () => {
      const { phase } = this.task;
      if (phase.kind === 'ended' && phase.result.status === 'done') await this.enter({ kind: 'verifying' });
    });
  }

  /** Ends the loop and leaves the stored phase as it is, so that the next start goes on from there. */
  dispose(): Promise<void> {
    return this.userActions.run(() => this.interrupt());
  }

  /** A request from the user waits for no command: one of the plan runs on in the background, a check is stopped. */
  private async redirect(): Promise<void> {
    const { phase } = this.task;
    this.progress.current.release?.();
    const run = phase.kind === 'running' && phase.run.started ? phase.run : undefined;
    const [step] = run?.steps ?? [];
    const command = this.services.commands.running().find(({ request }) => request.id === step?.id);
    if (run && command) {
      Object.assign(run, { skipCommands: true, status: 'continue', cause: 'user' });
      command.detach();
    } else if (phase.kind === 'verifying' || (step && isCommand(step))) {
      await this.interrupt();
      const now = this.task.phase;
      if (isResting(now)) return this.takeLateMessages();
      await this.withoutPlan(now, GIVEN_UP.wroteMeanwhile);
      await this.enter(READY);
    }
  }

  private async takeInbox(first: WorkingPhase = { kind: 'preparing' }): Promise<void> {
    const { task, services } = this;
    const { phase } = task;
    // A team run hands messages to its members. Leaving it would move the work to the real files unasked.
    if ('next' in phase && phase.next.kind === 'team') return this.enter(phase.next);
    services.verification.forgetRuns();
    if (phase.kind === 'ended' && phase.result.status === 'done') {
      await beginWork(task, services);
      await services.verification.beginWork();
    }
    if (phase.kind === 'approving') await this.withoutPlan(phase, GIVEN_UP.wroteInsteadOfApproving);
    if (phase.kind === 'paused') await this.withoutPlan(phase.next, GIVEN_UP.wroteInsteadOfResuming);
    await deliverInbox(this);
    await this.enter(phase.kind === 'approving' ? READY : first);
  }

  /** The phase to go on with once the steps still to run are given up. */
  private async withoutPlan(
    phase: Exclude<Phase, { kind: 'paused' | 'ended' }>,
    why: string,
  ): Promise<WorkingPhase> {
    const next = phase.kind === 'approving' ? phase.next : phase;
    if (next.kind !== 'running' || next.run.steps.length === 0) return next;
    await keepTypedText(
      this,
      withTypedText(next.run.steps, (phase.kind === 'approving' && phase.typed) || {}),
    );
    if (offersTeamResult(this.task, phase)) return { kind: 'offering' };
    abandon(this, next.run, why, 'skipped');
    return READY;
  }

  private async enter(phase: Phase): Promise<void> {
    await this.loop?.finished;
    this.task.phase = phase;
    await this.services.save(this.task).catch((error: unknown) => this.pauseOn(error));
    this.start();
  }

  private async interrupt(): Promise<void> {
    this.loop?.controller.abort();
    await this.loop?.finished;
  }

  private async work(controller: AbortController): Promise<void> {
    const { task, services, progress } = this;
    const span = services.tracer.start('invoke_agent FreeCode', {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': 'FreeCode',
      'gen_ai.conversation.id': task.id,
    });
    const { signal } = controller;
    await runLoop({ task, services, progress, span, signal }).catch((error: unknown) =>
      signal.aborted ? undefined : this.pauseOn(error),
    );
    const interrupted = signal.aborted;
    // Checks that were only running in case they were needed end with the loop.
    controller.abort();
    await services.verification.idle();
    span.set({ 'freecode.requests': task.turn.spend.requests, 'freecode.cost_usd': task.turn.spend.dollars });
    span.end(task.phase.kind === 'paused' ? task.phase.cause : undefined);
    this.loop = undefined;
    progress.clear();
    if (!interrupted)
      this.userActions
        .run(() => this.takeLateMessages())
        .catch((error) => services.log.error(messageOf(error)));
  }

  private async takeLateMessages(): Promise<void> {
    if (this.task.phase.kind === 'ended' && this.task.inbox.length > 0) await this.takeInbox();
  }

  private async pauseOn(error: unknown): Promise<void> {
    const { task, services } = this;
    services.log.error(error instanceof Error ? (error.stack ?? error.message) : String(error));
    const text = messageOf(error);
    // A card or a result that could not be saved still stands: to drop it would cost a request.
    if (isResting(task.phase)) services.emit({ type: 'error', text });
    else task.phase = pause(this, 'error', text, task.phase);
    await services.save(task).catch((failure) => services.log.error(messageOf(failure)));
  }
}

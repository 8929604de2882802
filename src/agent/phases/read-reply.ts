import { isFileAction } from '../../domain/actions';
import type { Decision } from '../../domain/policy';
import type { ParsedReply, ShownFile } from '../../domain/reply';
import type { StepEvent } from '../../domain/step-event';
import { goalOf, newPlanRun, type Phase, type StoredReply, type Task } from '../../domain/task';
import type { CallStep, Step } from '../../domain/tools';
import { parseReply } from '../../llm/reply/parse';
import { withApproval } from '../approval/ask';
import type { LoopContext } from '../context';
import { finish } from '../endings';
import { noteFailure } from '../loop-guard';
import { keepInView, tell, tellDryRun } from '../prompt/next-prompt';
import { kindOfTask } from '../prompt/task-kind';
import { IN_VIEW, TOLD } from '../prompt/wording';
import { lapseOf } from '../reply/lapses';
import { type Salvaged, salvage } from '../reply/salvage';
import { filesAsSeen } from '../reply/shown-files';
import { statusOf } from '../reply-status';
import { isAct, isCommand, pathsOf, stepEvent } from '../steps';
import { fail, fileOf, ruleOutDoomedSteps } from './rule-out';

type Context = LoopContext<
  | 'workspace'
  | 'toolbox'
  | 'verification'
  | 'permits'
  | 'outputs'
  | 'redactor'
  | 'scheduler'
  | 'compiler'
  | 'mode'
  | 'emit'
  | 'clock'
>;

const KEPT_MESSAGES = 3;
const MAX_FACTS_A_REPLY = 5;
const STEPS_DOWN = 'This model is now asked for whole files, the plain format';

/** Takes in all of a reply but its actions. */
async function takeInMessage(
  { task, services }: Context,
  stored: StoredReply,
  reply: ParsedReply,
): Promise<void> {
  const cutOff = reply.outcome === 'partial';
  await services.outputs.save(stored.id, await services.redactor.mask(stored.text));
  services.emit({ type: 'reply', stored, reply });
  if (reply.message)
    task.modelMessages = [...task.modelMessages, { to: task.messages.length, text: reply.message }].slice(
      -KEPT_MESSAGES,
    );
  task.plan = reply.plan ?? task.plan;
  task.summary = reply.summary ?? task.summary;
  if (!cutOff) return;
  // The scheduler has judged the cuts that it knew of: its own, and those that thinking caused.
  if (!stored.cutOff)
    await services.scheduler.noteCutOff(stored.providerId, await services.compiler.countTokens(stored.text));
  tell(task, stored.format === 'plain' ? TOLD.cutOffPlain : TOLD.cutOff(reply.cutAt, reply.actions.length));
}

const hasMiss = (steps: Step[]) =>
  steps.some((step) => step.kind === 'changes' && step.set.failures.length > 0);

/** The reply as it will be carried out, and what it tells of the model. */
async function understand({ task, services }: Context, stored: StoredReply, shown: ShownFile[]) {
  const { format, cutOff, providerId } = stored;
  const goal = goalOf(task);
  const wantsChange = kindOfTask(goal) !== 'question';
  const parsed = parseReply(stored.text, { cutOff, shown });
  const salvaged = await salvage(parsed, { workspace: services.workspace, shown, goal, format, wantsChange });
  const { reply, undoings } = salvaged;
  const lapse = reply.invalid.length === 0 ? lapseOf(reply, wantsChange) : undefined;
  const isMalformed = reply.actions.length === 0 && (reply.invalid.length > 0 || lapse === 'ignores-format');
  if (await services.scheduler.noteSlips(providerId, isMalformed ? 1 : undoings))
    reply.repairs.push(STEPS_DOWN);
  // The plain format has no status to give.
  const answers = format === 'plain' && !wantsChange && reply.outcome === 'text' && reply.message && !lapse;
  return { ...salvaged, lapse, reply: answers ? { ...reply, outcome: 'parsed' as const } : reply };
}

function tellWhatIsLeftOut(task: Task, { reply, contested, unplaced }: Salvaged): void {
  if (reply.setAside) tell(task, TOLD.setAside(reply.setAside));
  if (contested.length > 0) tell(task, TOLD.undoesItself(contested));
  task.turn.ranInPart = contested.length > 0;
  for (const path of unplaced) keepInView(task, { path }, IN_VIEW.editFailed);
}

async function prepareSteps({ task, services }: Context, reply: ParsedReply, seenWhole: Set<string>) {
  const { actions } = reply;
  // Held files wait for the rest of their set: alone they would be half a change.
  const first = actions.findIndex(isFileAction);
  if (first < 0 || task.held.length === 0) return services.toolbox.prepare(actions, seenWhole);
  const sentAgain = new Set(actions.map((action) => JSON.stringify(action)));
  const held = task.held.splice(0).filter((action) => !sentAgain.has(JSON.stringify(action)));
  const joined = await services.toolbox.prepare(actions.toSpliced(first, 0, ...held), seenWhole);
  // The model may have redone a held file in another way, and then its newer version stands.
  const redone = actions.filter(isFileAction).map(fileOf);
  const untouched = held.filter((action) => !redone.includes(fileOf(action)));
  if (!hasMiss(joined) || untouched.length === held.length) return joined;
  return services.toolbox.prepare(actions.toSpliced(first, 0, ...untouched), seenWhole);
}

/** Plan-only mode denies everything, so a command is judged as it would be in a real run. */
async function dryRunOf({ services }: Context, step: Step): Promise<StepEvent> {
  if (step.kind === 'changes')
    return stepEvent(step, 'skipped', {
      problems: step.set.failures.map(({ path, detail }) => `${path}: ${detail}`),
    });
  const denial = isCommand(step) && (await services.permits.whyDenied(step.title));
  return denial
    ? stepEvent(step, 'denied', { result: { ok: false, text: denial } })
    : stepEvent(step, 'skipped');
}

async function showDryRun(context: Context, steps: Step[], { text }: StoredReply): Promise<Phase> {
  const { task, services } = context;
  for (const step of steps) services.emit(await dryRunOf(context, step));
  task.previewed = steps.flatMap((step) => (step.kind === 'changes' ? [step.set] : []));
  tellDryRun(task, TOLD.dryRun(text));
  return finish(
    context,
    { status: 'done', verified: false, reason: 'Dry run: nothing was changed or run.', needsNoProof: true },
    { offers: ['ask-for-edits'] },
  );
}

/** A reply's facts are calls of `memory_add`, so the policy and the hooks have their say. */
function prepareFacts({ services }: Context, facts: string[]): Promise<CallStep[]> {
  const calls = facts
    .slice(0, MAX_FACTS_A_REPLY)
    .map((text) => ({ name: 'memory_add', arguments: { text } }));
  return Promise.all(calls.map((call) => services.toolbox.prepareCall(call)));
}

/** Turns a stored reply into a judged plan. */
export async function readReply(context: Context, stored: StoredReply): Promise<Phase> {
  const { task, services, signal } = context;
  const shown = await filesAsSeen(task, services);
  const understood = await understand(context, stored, shown);
  const { reply, lapse } = understood;
  await takeInMessage(context, stored, reply);
  tellWhatIsLeftOut(task, understood);
  const repeats =
    lapse === 'ignores-format' &&
    reply.snippets?.some(({ code }) => shown.some(({ text }) => text.includes(code.trim())));
  if (repeats && stored.format === 'plain') {
    // The format was kept, so this is a failed try, and the next is worded anew.
    noteFailure(task.turn, [TOLD.unchanged]);
    return { kind: 'ready', cause: 'step-failed' };
  }
  const nudges = lapse !== undefined && !task.turn.nudged;
  task.turn.nudged = lapse !== undefined;
  if (nudges) {
    tell(task, repeats ? TOLD.unchanged : TOLD[lapse]);
    return { kind: 'ready', cause: 'step-failed' };
  }
  const seenWhole = new Set(shown.filter(({ whole }) => whole).map(({ path }) => path));
  const steps = await prepareSteps(context, reply, seenWhole);
  const looks = steps.filter((step): step is CallStep => step.kind === 'call' && !isAct(step));
  if (services.mode() === 'plan' && looks.length < steps.length) return showDryRun(context, steps, stored);

  const { status, cause } = statusOf(reply, looks, seenWhole);
  const facts = await prepareFacts(context, reply.facts);
  const factsTo = (verdict: Decision['verdict']) =>
    facts.filter(({ decision }) => decision.verdict === verdict);
  const run = { ...newPlanRun(status, cause), facts: factsTo('allow') };
  await ruleOutDoomedSteps(context, run, steps);
  run.steps.push(...factsTo('ask'));
  for (const why of reply.invalid) fail(task, run, TOLD.leftOut(why));
  run.skipCommands = false;
  const paths = pathsOf(run.steps);
  const mayWrite = paths.length > 0 || (run.status === 'done' && run.steps.some(isCommand));
  const title = paths.length > 0 ? 'Review the changes' : 'Allow this?';
  const checks = mayWrite ? await services.verification.checks(signal, paths) : [];
  return withApproval(services, title, { kind: 'running', run }, checks);
}

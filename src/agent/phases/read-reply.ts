import { isFileAction } from '../../domain/actions';
import type { Card } from '../../domain/chat';
import type { ParsedReply } from '../../domain/reply';
import { newPlanRun, type Phase, type StoredReply } from '../../domain/task';
import type { CallStep, Step } from '../../domain/tools';
import { parseReply } from '../../llm/reply/parse';
import { withApproval } from '../approval/ask';
import type { LoopContext } from '../context';
import { finish } from '../endings';
import { tell } from '../prompt/next-prompt';
import { hashOfFile } from '../prompt/shown';
import { statusOf } from '../reply-status';
import { callCard, changesCard, isAct, isCommand } from '../steps';
import { fail, fileOf, ruleOutDoomedSteps } from './rule-out';

const KEPT_ANSWERS = 3;
const MAX_FACTS_A_REPLY = 5;

/** Takes in all of a reply but its actions. */
async function takeInMessage(
  { task, services }: LoopContext,
  stored: StoredReply,
  reply: ParsedReply,
): Promise<void> {
  const cutOff = reply.outcome === 'partial';
  await services.outputs.save(stored.id, await services.redactor.mask(stored.text));
  services.report({ type: 'reply', reply });
  services.chat.put(stored.id, {
    kind: 'reply',
    text: reply.message || (reply.outcome === 'text' ? '*The model sent an empty reply.*' : ''),
    reasoning: stored.reasoning ?? reply.reasoning,
    repairs: reply.repairs,
    cutOff,
    providerId: stored.providerId,
  });
  if (reply.message)
    task.answers = [...task.answers, { to: task.messages.length, text: reply.message }].slice(-KEPT_ANSWERS);
  task.plan = reply.plan ?? task.plan;
  task.summary = reply.summary ?? task.summary;
  if (!cutOff) return;
  await services.scheduler.noteCutOff(stored.providerId, await services.compiler.countTokens(stored.text));
  tell(
    task,
    `Your reply was cut off ${reply.cutAt ?? 'before its end'}. Its ${reply.actions.length} complete actions were kept. ` +
      'Go on from there and do not repeat them. Write a large file in parts, with append.',
  );
}

const hasMiss = (steps: Step[]) =>
  steps.some((step) => step.kind === 'changes' && step.set.failures.length > 0);

/** A file that the user has changed since the prompt is no longer the one that the model saw. */
async function filesSeenWhole({ task, services }: LoopContext): Promise<Set<string>> {
  const seen = new Set<string>();
  for (const { path, hash } of task.shown.files.filter((file) => file.whole)) {
    if (hash === (await hashOfFile(services.workspace, path))) seen.add(path);
  }
  return seen;
}

async function prepareSteps({ task, services }: LoopContext, reply: ParsedReply, seenWhole: Set<string>) {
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
async function dryRunCard({ services }: LoopContext, step: Step): Promise<Card> {
  if (step.kind === 'changes') {
    return changesCard(
      step,
      'skipped',
      step.set.failures.map(({ path, detail }) => `${path}: ${detail}`),
    );
  }
  const denial = isCommand(step) && (await services.whyDenied(step.title));
  return denial ? callCard(step, 'denied', { ok: false, text: denial }) : callCard(step, 'skipped');
}

async function showDryRun(context: LoopContext, steps: Step[]): Promise<Phase> {
  const { task, services } = context;
  for (const step of steps) services.chat.put(step.id, await dryRunCard(context, step));
  task.previewed = steps.flatMap((step) => (step.kind === 'changes' ? [step.set] : []));
  tell(task, 'Your last reply was a dry run: none of it was carried out.');
  return finish(context, { status: 'done', verified: false, reason: 'Dry run: nothing was changed or run.' });
}

/** Turns a stored reply into a judged plan. */
export async function readReply(context: LoopContext, stored: StoredReply): Promise<Phase> {
  const { task, services, verifier } = context;
  const reply = parseReply(stored.text, { cutOff: stored.cutOff });
  await takeInMessage(context, stored, reply);
  const seenWhole = await filesSeenWhole(context);
  const steps = await prepareSteps(context, reply, seenWhole);
  const looks = steps.filter((step): step is CallStep => step.kind === 'call' && !isAct(step));
  if (services.mode() === 'plan' && looks.length < steps.length) return showDryRun(context, steps);

  const { status, cause } = statusOf(reply, looks, seenWhole);
  const facts = services.mode() === 'plan' ? [] : reply.facts.slice(0, MAX_FACTS_A_REPLY);
  const run = { ...newPlanRun(status, cause), facts };
  ruleOutDoomedSteps(task, services.chat, run, steps);
  for (const why of reply.invalid) fail(task, run, `An action was left out: ${why}`);
  run.skipCommands = false;
  const paths = run.steps.flatMap((step) =>
    step.kind === 'changes' ? step.set.files.map(({ path }) => path) : [],
  );
  const mayWrite = paths.length > 0 || (run.status === 'done' && run.steps.some(isCommand));
  const title = paths.length > 0 ? 'Review the changes' : 'Allow this?';
  return withApproval(
    services,
    title,
    { kind: 'running', run },
    mayWrite ? await verifier.judged(paths) : [],
  );
}

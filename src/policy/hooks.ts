import { z } from 'zod';
import type { HookOutcome, ToolCall } from '../domain/policy';
import type { HookSettings } from '../domain/settings';
import type { HookRun } from './hook-process';

export type SessionEvent = 'SessionStart' | 'SessionEnd';

export interface HookContext {
  hooks: HookSettings[];
  run(hook: HookSettings, input: object): Promise<HookRun>;
  /** Told of a failure that stops nothing. */
  warn(message: string): Promise<void>;
}

const guardAnswer = z.object({
  decision: z.enum(['allow', 'deny']).optional(),
  reason: z.string().optional(),
  arguments: z.record(z.string(), z.unknown()).optional(),
});
const transformAnswer = z.object({ text: z.string().optional() });

function hooksFor({ hooks }: HookContext, event: HookSettings['event'], tool?: string): HookSettings[] {
  return hooks.filter((hook) => hook.event === event && (!tool || !hook.tools || hook.tools.includes(tool)));
}

/** The hook's answer, or a sentence on why there is none. */
function answerOf<T>(hook: HookSettings, run: HookRun, schema: z.ZodType<T>): T | string {
  if (!run.ok) return failureOf(hook, run.problem);
  try {
    return schema.parse(JSON.parse(run.output || '{}'));
  } catch {
    return failureOf(hook, 'printed something other than its JSON answer');
  }
}

const failureOf = (hook: HookSettings, problem: string) =>
  `The ${hook.event} hook \`${hook.command}\` ${problem}`;

/** Each hook sees the call as the one before left it. The first denial or failure ends the chain. */
export async function runGuards(context: HookContext, original: ToolCall): Promise<HookOutcome> {
  let call = original;
  for (const hook of hooksFor(context, 'PreToolUse', call.name)) {
    const run = await context.run(hook, { tool: call.name, arguments: call.arguments });
    const answer = answerOf(hook, run, guardAnswer);
    if (typeof answer === 'string') return { kind: 'deny', reason: answer };
    if (answer.decision === 'deny')
      return { kind: 'deny', reason: answer.reason || failureOf(hook, 'denied it.') };
    if (answer.arguments) call = { name: call.name, arguments: answer.arguments };
  }
  return { kind: 'proceed', call };
}

export async function runTransforms(
  context: HookContext,
  call: ToolCall,
  result: { ok: boolean; text: string },
): Promise<string> {
  let { text } = result;
  for (const hook of hooksFor(context, 'PostToolUse', call.name)) {
    const run = await context.run(hook, { tool: call.name, arguments: call.arguments, ok: result.ok, text });
    const answer = answerOf(hook, run, transformAnswer);
    if (typeof answer === 'string') await context.warn(answer);
    else text = answer.text ?? text;
  }
  return text;
}

export async function runSessionHooks(context: HookContext, event: SessionEvent): Promise<string> {
  const outputs: string[] = [];
  for (const hook of hooksFor(context, event)) {
    const run = await context.run(hook, {});
    if (!run.ok) await context.warn(failureOf(hook, run.problem));
    else if (run.output) outputs.push(run.output);
  }
  return outputs.join('\n');
}

import type { ChangeSet } from '../domain/changes';
import { messageOf } from '../domain/errors';
import type { ToolCall } from '../domain/policy';
import type { ToolResult } from '../domain/tools';
import { APPLY_CHANGES, applyChanges } from './builtin/files';
import { memoryTools } from './builtin/memory';
import { moreOutputHint } from './builtin/output';
import { shell } from './builtin/shell';
import { findTool } from './catalog';
import { clip } from './text';
import { RESULT_CHARS, type RunContext } from './tool';
import { watched } from './watched';

/** More than this is not even kept for paging. */
const MAX_KEPT_CHARS = 2_000_000;

/** Runs a call. Whatever the tool, its text leaves here masked, capped and past the PostToolUse hooks. */
export async function execute(call: ToolCall, context: RunContext): Promise<ToolResult> {
  context.signal.throwIfAborted();
  if (call.name === APPLY_CHANGES) return writeSet(call, context);
  const tool = await findTool(call.name, context.external);
  const run = async () => {
    const result = await tool
      .run(call.arguments, context)
      .catch((error: unknown) => failure(error, context.signal));
    return pastHooks(result, [call], context, tool.maxChars);
  };
  const startsPrograms = tool.access === 'write' && !memoryTools.includes(tool);
  if (!startsPrograms) return run();
  await context.sandbox?.ready(context.signal);
  const { command } = call.arguments;
  return watched(tool === shell ? String(command) : call.name, context, run);
}

/** A hook may be the project's formatter, and what that writes is the task's too. */
async function writeSet(call: ToolCall, context: RunContext): Promise<ToolResult> {
  const calls = call.arguments.calls as ToolCall[];
  const written = await applyChanges(call.arguments.set as ChangeSet, context);
  const hook = context.settings().hooks.find(({ event }) => event === 'PostToolUse');
  const run = () => pastHooks(written, calls, context);
  if (!hook) return run();
  // The files are written by now, and the result must say so whatever becomes of the hooks.
  return watched(hook.command, context, run).catch((error: unknown) => ({
    ...written,
    text: `${written.text}\n${messageOf(error)}`,
  }));
}

async function pastHooks(
  result: ToolResult,
  calls: ToolCall[],
  context: RunContext,
  maxChars = RESULT_CHARS,
): Promise<ToolResult> {
  const tidy = async (raw: string) => {
    const text = await context.redactor.mask(clip(raw, MAX_KEPT_CHARS), result.read?.path);
    if (text.length <= maxChars) return text;
    // A command's own output is stored under the step's id already.
    const id = result.command ? `${context.stepId}-result` : context.stepId;
    await context.outputs.save(id, text);
    const hint = moreOutputHint(id);
    return `${clip(text, maxChars - hint.length - 1)}\n${hint}`;
  };
  let text = await tidy(result.text);
  for (const call of calls) {
    const transformed = await context.guard.after(call, { ok: result.ok, text });
    if (transformed !== text) text = await tidy(transformed);
  }
  return { ...result, text };
}

export function failure(error: unknown, signal: AbortSignal): ToolResult {
  return { ok: false, text: signal.aborted ? 'It was stopped before it finished.' : messageOf(error) };
}

import type { ChangeSet } from '../domain/changes';
import { messageOf } from '../domain/errors';
import type { ToolCall } from '../domain/policy';
import type { ToolResult } from '../domain/tools';
import { APPLY_CHANGES, applyChanges } from './builtin/files';
import { moreOutputHint } from './builtin/output';
import { findTool } from './catalog';
import { clip } from './text';
import { RESULT_CHARS, type RunContext } from './tool';

/** More than this is not even kept for paging. */
const MAX_KEPT_CHARS = 2_000_000;

/** Runs a call. Whatever the tool, its text leaves here masked, capped and past the PostToolUse hooks. */
export async function execute(call: ToolCall, context: RunContext): Promise<ToolResult> {
  const { result, maxChars = RESULT_CHARS } = await dispatch(call, context).catch((error: unknown) => ({
    result: failure(error, context.signal),
    maxChars: undefined,
  }));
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
  for (const each of call.name === APPLY_CHANGES ? (call.arguments.calls as ToolCall[]) : [call]) {
    const transformed = await context.guard.after(each, { ok: result.ok, text });
    if (transformed !== text) text = await tidy(transformed);
  }
  return { ...result, text };
}

export function failure(error: unknown, signal: AbortSignal): ToolResult {
  return { ok: false, text: signal.aborted ? 'It was stopped before it finished.' : messageOf(error) };
}

async function dispatch(
  call: ToolCall,
  context: RunContext,
): Promise<{ result: ToolResult; maxChars?: number }> {
  context.signal.throwIfAborted();
  if (call.name === APPLY_CHANGES)
    return { result: await applyChanges(call.arguments.set as ChangeSet, context) };
  const tool = await findTool(call.name, context.external);
  return { result: await tool.run(call.arguments, context), maxChars: tool.maxChars };
}

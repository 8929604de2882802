import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import type { CommandState } from '../../domain/commands';
import { FreeCodeError } from '../../domain/errors';
import { digestOutput } from '../../platform/digest';
import { quoteWords } from '../../policy/commands/script';
import { withhold } from '../../policy/withholding';
import { defineTool, PAGE_CHARS } from '../tool';
import { moreOutputHint } from './output';
import { workingFolder } from './places';
import { pythonOnPath } from './python';
import { runBitAdvice } from './run-bit';
import { takenPortAdvice } from './system';

const MAX_TIMEOUT_SECONDS = 24 * 60 * 60;

const advertised = z.object({
  command: z.string().min(1).max(100_000),
  reason: z.string().optional(),
  folder: z.string().optional(),
  background: z.boolean().optional(),
  timeoutSeconds: z.coerce.number().positive().optional(),
});

export const shell = defineTool({
  name: 'shell',
  description: 'Runs a shell command in the project. Use background for a server or watcher.',
  access: 'write',
  advertised,
  // For FreeCode's own checks. The planner refuses `env` and `scratchFolder` from anyone else.
  input: advertised.extend({
    env: z.record(z.string(), z.string()).optional(),
    scratchFolder: z.string().optional(),
    interactive: z.literal(false).optional().catch(undefined),
  }),
  async plan({ command, folder }, { workspace, guard }) {
    const cwd = await workingFolder(workspace, folder);
    if (folder) {
      // The policy resolves relative paths from the root, and they lead elsewhere from this folder.
      const moved = { class: 'command', command: `cd ${quoteWords([cwd])} && ${command}` } as const;
      const { verdict, reason } = await guard.decide(
        { name: 'shell', arguments: { command, folder } },
        moved,
      );
      if (verdict === 'deny') throw new FreeCodeError('usage', reason);
    }
    return { title: command, operations: [{ class: 'command', command }] };
  },
  async run(args, context) {
    const { command } = args;
    const { workspace, stepId } = context;
    const cwd = await workingFolder(workspace, args.folder);
    if (args.folder && (await workspace.stat(cwd))?.kind !== 'folder') {
      throw new FreeCodeError('not-found', `There is no folder ${args.folder} to run the command in.`);
    }
    const limit = args.timeoutSeconds ?? context.settings().commands.timeoutSeconds;
    const result = await context.commands.run(
      {
        id: stepId,
        taskId: context.taskId,
        command,
        cwd: args.scratchFolder ?? cwd,
        background: args.background ?? false,
        timeoutSeconds: Math.min(limit, MAX_TIMEOUT_SECONDS),
        interactive: args.interactive ?? context.interactive,
        foreground: args.interactive === false && !args.background,
        forPage: args.interactive === false && args.background,
        env: {
          ...context.sandbox?.env,
          ...(args.env ?? (await pythonOnPath(command, args.folder, context))),
        },
      },
      context.signal,
    );
    // Colour codes inside a secret would hide it from the redactor.
    const output = await context.redactor.mask(stripVTControlCharacters(result.output));
    const shared = await withhold(context, output, `${args.folder ?? ''} ${command}`);
    await context.outputs.save(stepId, shared);
    const { state } = result;
    const ok = (state.kind === 'background' || state.kind === 'exited') && !state.exitCode;
    const advice = ok ? undefined : await runBitAdvice(workspace, { command, cwd, output });
    const parts = [
      outcomeOf(state, result.milliseconds),
      digestOutput(shared, PAGE_CHARS),
      advice,
      !ok && (await takenPortAdvice(output)),
      (output.length > PAGE_CHARS || state.kind === 'background') && moreOutputHint(stepId),
    ];
    return { ok, text: parts.filter(Boolean).join('\n'), command: { ...result, output }, advice };
  },
});

function outcomeOf(state: CommandState, milliseconds: number): string {
  switch (state.kind) {
    case 'exited':
      return `Exit code ${state.exitCode}.`;
    case 'background':
      return `${state.exitCode === undefined ? '' : `Exit code ${state.exitCode}. `}It went on in the background${state.url ? ` at ${state.url}` : ''}.`;
    case 'timed-out':
      return `It was ended at its time limit, after ${Math.round(milliseconds / 1_000)} s. Raise timeoutSeconds, or use background for a command that never ends.`;
    case 'stopped':
      return 'It was stopped before it finished.';
    default:
      return 'Its outcome is unknown.';
  }
}

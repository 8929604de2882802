import type { CommandState } from '../domain/commands';
import { hasEnded } from '../domain/commands';
import { messageOf } from '../domain/errors';
import type { ToolResult } from '../domain/tools';
import type { RunContext } from './tool';

type Context = Pick<RunContext, 'changes' | 'commands' | 'stepId' | 'adopting'>;

/** Runs `work`, and adopts what its programs write as a change set of the task. */
export async function watched(
  title: string,
  context: Context,
  work: () => Promise<ToolResult>,
): Promise<ToolResult> {
  if (context.adopting === 'nothing') return work();
  const watch = await context.changes.watch({ title, isCheck: context.adopting === 'as-check' });
  const result = await work().catch(async (error: unknown) => {
    await watch.end();
    throw error;
  });
  try {
    // Begun before the first ends, so that no write falls between the two.
    await watchBackground(title, context);
    return { ...result, changed: await watch.end() };
  } catch (error) {
    return { ...result, text: `${result.text}\nWhat it changed could not be recorded: ${messageOf(error)}` };
  }
}

/** The user goes on working beside a server, so what changed by its end is the task's only if they tick it. */
async function watchBackground(title: string, { changes, commands, stepId }: Context): Promise<void> {
  const command = commands.running().find(({ request }) => request.id === stepId);
  if (!command) return;
  const watch = await changes.watch({ title, inBackground: true });
  const endIfOver = (state: CommandState) => {
    if (!hasEnded(state)) return;
    following.dispose();
    const ranLong = Date.now() - began > command.request.timeoutSeconds * 1000;
    // If this fails the watch stays on disk, and is ended like one that a kill left.
    watch.end({ doubtful: state.kind !== 'exited' || ranLong }).catch(() => {});
  };
  const began = Date.now();
  const following = command.onState(endIfOver);
  endIfOver(command.state());
}

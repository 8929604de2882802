import { memberSandboxIds } from '../../agent/team/roster';
import { messageOf } from '../../domain/errors';
import { rotateAudit } from '../../storage/audit-file';
import type { Core } from './project';

/** Removes old tasks and the sandboxes that no task holds any more. A failure is only logged. */
export async function tidyUp({ tasks, sandboxes, layout, host, log }: Core): Promise<void> {
  try {
    const all = await tasks.all();
    const held = all.flatMap(({ sandboxId, teamId }) => [
      ...(sandboxId ? [sandboxId] : []),
      ...(teamId ? memberSandboxIds(teamId) : []),
    ]);
    await sandboxes.prune(held);
    await tasks.prune(all, host.clock.now());
    await rotateAudit(layout.audit);
  } catch (error) {
    log.warn(messageOf(error));
  }
}

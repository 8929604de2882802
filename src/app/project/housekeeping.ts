import { sandboxIdsOf } from '../../agent/team/roster';
import { hasCode, messageOf } from '../../domain/errors';
import { newTask } from '../../domain/task';
import { newId } from '../../platform/hash';
import { rotateAudit } from '../../storage/audit-file';
import type { ProjectServices } from './project';

type Services = Pick<ProjectServices, 'taskStore' | 'sandboxes' | 'folder' | 'layout' | 'host' | 'log'>;

/** A task whose database is damaged holds none: its sandbox can be reached only through a new one. */
async function heldSandboxes({ taskStore }: Services): Promise<string[]> {
  const held: string[] = [];
  for (const { id, sandboxId, teamId } of await taskStore.all()) {
    if (!sandboxId && !teamId) continue;
    const failure = await taskStore.load(id).catch((error: unknown) => error);
    if (hasCode(failure, 'storage')) await taskStore.forgetSandboxes(id);
    else held.push(...sandboxIdsOf({ sandboxId, teamId }));
  }
  return held;
}

/** Removes the sandboxes that have neither a task nor any work, and gives the others a task to be applied from. */
export async function adoptOrphanedSandboxes(services: Services): Promise<void> {
  const { taskStore, sandboxes, folder, host } = services;
  // Listed first, since a task is stored before its sandbox is made.
  const existing = await sandboxes.list();
  const held = await heldSandboxes(services);
  await sandboxes.prune(held);
  for (const sandboxId of (await sandboxes.list()).filter(
    (id) => existing.includes(id) && !held.includes(id),
  )) {
    const task = { ...newTask(newId(), folder, host.clock.now()), title: 'Recovered sandbox', sandboxId };
    await taskStore.save(task);
    await taskStore.updateListing(task);
  }
}

/** A failure is only logged. */
export async function tidyUp(services: Services): Promise<void> {
  const { taskStore, layout, host, log } = services;
  try {
    await adoptOrphanedSandboxes(services);
    await taskStore.prune(await taskStore.all(), host.clock.now());
    await rotateAudit(layout.audit);
  } catch (error) {
    log.warn(messageOf(error));
  }
}

import type { OpenSession } from '../app/session';
import type { Disposable } from '../domain/lifecycle';
import { ownerOf } from '../storage/ownership';
import type { WindowState } from './window-state';

const POLL_MILLISECONDS = 250;
/** After this the panel opens without the task, which still comes back if it is let go in time. */
const HOLD_PANEL_MILLISECONDS = 4_000;
const GIVE_UP_MILLISECONDS = 60_000;

async function countHeldElsewhere({ parts: { core } }: OpenSession, shownId?: string): Promise<number> {
  const wanted = (await core.tasks.all()).filter(({ id, unfinished }) => unfinished || id === shownId);
  const owners = await Promise.all(wanted.map(({ id }) => ownerOf(core.tasks.folderOf(id))));
  return owners.filter((owner) => owner !== undefined && owner !== process.pid).length;
}

/** After a reload, the window's earlier process may hold its tasks for a few seconds more. */
async function takeUpTasks(session: OpenSession, shownId: string | undefined, signal: AbortSignal) {
  const { clock } = session.parts.core.host;
  const deadline = clock.now() + GIVE_UP_MILLISECONDS;
  let held = Infinity;
  while (held > 0 && clock.now() < deadline) {
    const stillHeld = await countHeldElsewhere(session, shownId);
    if (stillHeld < held) await session.restore(session.parts.desk.current ? undefined : shownId);
    held = stillHeld;
    if (held > 0) await clock.sleep(POLL_MILLISECONDS, signal);
  }
}

/** Brings back the tasks that the window had, and from then on remembers which one is on show. */
export async function restoreTasks(
  session: OpenSession,
  kept: WindowState,
  warn: (error: unknown) => void,
): Promise<Disposable> {
  const { core, desk } = session.parts;
  const ended = new AbortController();
  let seenId: string | undefined;
  const remembering = session.onEvent(() => {
    if (desk.current?.task.id === seenId) return;
    seenId = desk.current?.task.id;
    kept.update({ shownTask: seenId });
  });
  const restoring = takeUpTasks(session, kept.current.shownTask, ended.signal).catch((error) => {
    if (!ended.signal.aborted) warn(error);
  });
  await Promise.race([
    restoring,
    core.host.clock.sleep(HOLD_PANEL_MILLISECONDS, ended.signal).catch(() => {}),
  ]);
  return {
    async dispose() {
      remembering.dispose();
      ended.abort();
      await restoring;
    },
  };
}

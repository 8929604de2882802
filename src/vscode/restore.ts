import type { OpenSession } from '../app/open-session';
import type { Disposable } from '../domain/lifecycle';
import { systemClock } from '../platform/clock';
import { ownerOf } from '../storage/ownership';
import type { WindowState } from './window-state';

const POLL_MILLISECONDS = 250;
/** After this the panel opens without the task, which still comes back if it is let go in time. */
const HOLD_PANEL_MILLISECONDS = 4_000;
const GIVE_UP_MILLISECONDS = 60_000;

/** After a reload, the window's earlier process may hold its tasks for a few seconds more. */
async function takeUpTasks(session: OpenSession, shownId: string | undefined, signal: AbortSignal) {
  const deadline = systemClock.now() + GIVE_UP_MILLISECONDS;
  let held = await session.restore(shownId);
  while (held.length > 0 && systemClock.now() < deadline) {
    await systemClock.sleep(POLL_MILLISECONDS, signal);
    const owners = await Promise.all(held.map((id) => ownerOf(session.folders.ofTask(id))));
    if (owners.includes(undefined)) held = await session.restore(session.shownTask() ? undefined : shownId);
  }
}

/** Brings back the tasks that the window had, and from then on remembers which one is on show. */
export async function restoreTasks(
  session: OpenSession,
  windowState: WindowState,
  warn: (error: unknown) => void,
): Promise<Disposable> {
  const ended = new AbortController();
  let seenId: string | undefined;
  const remembering = session.onEvent(() => {
    if (session.shownTask()?.id === seenId) return;
    seenId = session.shownTask()?.id;
    windowState.update({ shownTask: seenId });
  });
  const restoring = takeUpTasks(session, windowState.current.shownTask, ended.signal).catch((error) => {
    if (!ended.signal.aborted) warn(error);
  });
  await Promise.race([restoring, systemClock.sleep(HOLD_PANEL_MILLISECONDS, ended.signal).catch(() => {})]);
  return {
    async dispose() {
      remembering.dispose();
      ended.abort();
      await restoring;
    },
  };
}

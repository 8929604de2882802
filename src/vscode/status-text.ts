import type { Activity, TaskSummary } from '../domain/session';

/** In a notification, Markdown's link syntax makes a link, and a link can run a command. */
export const asPlainText = (text: string) => text.replaceAll('](', '] (');

export const needsUser = ({ activity }: TaskSummary) =>
  activity.kind === 'needs-you' || activity.kind === 'asking';

function countdown(milliseconds: number): string {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  if (seconds < 100) return `${seconds}s`;
  return seconds < 6000 ? `${Math.ceil(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

const WAITS = {
  cooldown: '$(watch) Cooldown',
  backoff: '$(warning) Backing off',
  quota: '$(circle-slash) Quota spent',
};

/** For the status bar, with its icon. */
export function statusText(activity: Activity | undefined, now: number): string {
  switch (activity?.kind) {
    case 'waiting': {
      const { wait } = activity;
      if ('until' in wait) return `${WAITS[wait.kind]} ${countdown(wait.until - now)}`;
      return wait.kind === 'model' ? '$(loading~spin) Thinking' : '$(list-ordered) In line';
    }
    case 'working':
      return '$(loading~spin) Working';
    case 'needs-you':
    case 'asking':
      return '$(bell) Waiting for you';
    case 'paused':
      return '$(debug-pause) Paused';
    default:
      return '$(zap) FreeCode';
  }
}

function newsOf({ activity }: TaskSummary): string | undefined {
  switch (activity.kind) {
    case 'needs-you':
      return activity.what === 'approval' ? 'A proposal waits for you.' : 'Paste the reply to go on.';
    case 'asking':
      return 'A command asks a question.';
    case 'paused':
      return activity.reason;
    case 'idle':
      return activity.result?.reason;
    default:
      return undefined;
  }
}

/** What the user should hear of, as `earlier` became `tasks`, apart from the task that they are watching. */
export function newsSince(earlier: TaskSummary[], tasks: TaskSummary[], watchedId?: string) {
  return tasks.flatMap((task) => {
    const news = newsOf(task);
    const before = earlier.find(({ id }) => id === task.id);
    // A task that comes back after a reload has not just ended.
    const isNew = before ? news !== newsOf(before) : needsUser(task);
    return news && isNew && task.id !== watchedId ? { task, news } : [];
  });
}

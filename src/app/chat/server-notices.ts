import type { Disposable } from '../../domain/lifecycle';
import { isIdle } from '../../domain/task';
import type { Uses } from '../services';

/** Says once of each server that it failed. What was said before any task was on show is said again in the first that works. */
export function watchServers({
  external,
  tasks,
  host,
  changed,
}: Uses<'external' | 'tasks' | 'host' | 'changed'>): Disposable[] {
  const reported = new Map<string, { isInTask: boolean }>();
  function report(): void {
    const { current } = tasks;
    const isWorking = current !== undefined && !isIdle(current.task.phase);
    for (const { name, state, error } of external.status()) {
      if (state === 'ready') reported.delete(name);
      const earlier = reported.get(name);
      if (state !== 'failed' || (earlier && (earlier.isInTask || !isWorking))) continue;
      reported.set(name, { isInTask: current !== undefined });
      const hint = host.attendance === 'terminal' ? `\nAt the prompt, \`/mcp ${name}\` starts it again.` : '';
      tasks.chat.notify(`The MCP server ${name} is not available: ${error}${hint}`, 'warning', [
        'show-connections',
      ]);
    }
  }
  return [external.onChange(report), changed.subscribe(() => reported.size > 0 && report())];
}

import type { Mode } from '../../domain/policy';
import type { Task } from '../../domain/task';
import { isIdle } from '../../domain/task';
import type { ProjectServices } from '../project/project';

type Services = Pick<ProjectServices, 'host' | 'settings'>;

export function modeOf({ host, settings }: Services, task: Pick<Task, 'mode' | 'planOnly'>): Mode {
  return host.dryRun || task.planOnly ? 'plan' : (task.mode ?? settings.current.approval.mode);
}

/** A message that is sent in Plan mode stays there, whatever becomes of the settings or of this process. */
export function holdPlanMode(services: Services, task: Task): void {
  const joinsPlan = task.planOnly && !isIdle(task.phase);
  task.planOnly = joinsPlan || modeOf(services, { mode: task.mode }) === 'plan';
}

export function chooseMode(choices: Pick<Task, 'mode' | 'planOnly'>, mode: Mode): void {
  choices.mode = mode;
  choices.planOnly = undefined;
}

import type { Task } from '../domain/task';
import type { Span } from '../domain/tracing';
import type { TaskServices } from './ports';
import type { ProgressView } from './progress-view';

export type Service = keyof TaskServices;

/** A task, with the services named. */
export interface TaskContext<Needs extends Service> {
  task: Task;
  services: Pick<TaskServices, Needs>;
}

/** What a phase of the loop works with, from one rest to the next. */
export interface LoopContext<Needs extends Service> extends TaskContext<Needs> {
  progress: ProgressView;
  span: Span;
  signal: AbortSignal;
}

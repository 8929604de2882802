import type { Task } from '../domain/task';
import type { Span } from '../domain/tracing';
import type { TaskServices } from './ports';
import type { ProgressView } from './progress-view';
import type { Verifier } from './verifier';

/** What a phase of the loop works with, from one rest to the next. */
export interface LoopContext {
  task: Task;
  services: TaskServices;
  verifier: Verifier;
  progress: ProgressView;
  span: Span;
  signal: AbortSignal;
}

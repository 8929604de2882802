import type { Core } from './project/project';
import type { Confirmations } from './tasks/confirmations';
import type { OpenTasks } from './tasks/open-tasks';

/** What a user's request is carried out with. */
export interface SessionParts {
  core: Core;
  desk: OpenTasks;
  confirmations: Confirmations;
}

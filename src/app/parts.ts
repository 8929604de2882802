import type { Confirmations } from './confirmations';
import type { Core } from './core';
import type { Desk } from './desk';

/** What a user's request is carried out with. */
export interface SessionParts {
  core: Core;
  desk: Desk;
  confirmations: Confirmations;
}

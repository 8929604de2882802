import { FreeCodeError, messageOf } from '../domain/errors';
import type { Redactor } from '../domain/policy';
import type { Clock } from '../domain/runtime';
import { appendPrivateLines } from '../platform/private-files';
import { withVersion } from '../platform/stored-json';

const MAX_TEXT_CHARACTERS = 4_000;
const MAX_DEPTH = 8;

export type Audit = (event: string, details: object) => Promise<void>;

/** One JSON object a line. A call that cannot be recorded does not go ahead. */
export function createAudit(options: {
  auditFile: string;
  taskId: string;
  clock: Clock;
  redactor: Redactor;
}): Audit {
  const { auditFile, taskId, clock, redactor } = options;

  // Masks before cutting and encoding, either of which would disguise a secret.
  async function clean(value: unknown, depth: number): Promise<unknown> {
    if (typeof value === 'string') {
      const masked = await redactor.mask(value);
      const excess = masked.length - MAX_TEXT_CHARACTERS;
      return excess > 0 ? `${masked.slice(0, MAX_TEXT_CHARACTERS)}[… ${excess} more characters]` : masked;
    }
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH) return '[…]';
    const cleanAll = (items: unknown[]) => Promise.all(items.map((item) => clean(item, depth + 1)));
    if (Array.isArray(value)) return cleanAll(value);
    return Object.fromEntries(await Promise.all(Object.entries(value).map(cleanAll)));
  }

  return async (event, details) => {
    const at = new Date(clock.now()).toISOString();
    const line = JSON.stringify(await clean(withVersion({ at, taskId, event, ...details }), 0));
    await appendPrivateLines(auditFile, [line]).catch((error: unknown) => {
      throw new FreeCodeError('storage', `Could not write the audit log ${auditFile}: ${messageOf(error)}`);
    });
  };
}

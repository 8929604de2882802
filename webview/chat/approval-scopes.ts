import type { Approval, ApprovalAnswer, ApprovalItem } from '../../src/domain/approval';
import { session } from '../store';

type Scope = ApprovalAnswer['scope'];

/** Where edits ask, the choices say that they would stop asking, and the commands can be allowed without them. */
export function scopesOf(items: ApprovalItem[]): Partial<Record<Scope, string>> {
  const asks = (kind: ApprovalItem['kind']) => items.some((item) => item.kind === kind && !item.allowed);
  const once = 'Allow this time only';
  if (!asks('file')) return { once, task: 'Allow for this task', project: 'Always allow in this project' };
  const what = asks('command') ? 'edits and commands' : 'edits';
  return {
    once,
    ...(asks('command') && { 'project-commands': 'Always allow the commands' }),
    task: `Allow ${what} for this task`,
    project: `Always allow ${what}`,
  };
}

/** The warning is about commands together with edits that nobody reviews. */
export function warningFor({ items, grantWarning }: Approval, scope: Scope): string | undefined {
  const editsAsk =
    session.value?.mode === 'ask' && !items.some(({ kind, allowed }) => kind === 'file' && allowed);
  return scope === 'once' || (scope === 'project-commands' && editsAsk) ? undefined : grantWarning;
}

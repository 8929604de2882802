import type { Grant, Permissions } from '../domain/policy';

/**
 * What to say beside "for this task" and "always", if `grants` would let the model both edit and run
 * without review. `allowCommands` are those that the settings already allow.
 */
export function grantWarning(
  permissions: Permissions,
  grants: Grant[],
  allowCommands: string[] = [],
): string | undefined {
  const holds = (list: Grant[], toolClass: Grant['class']) => list.some((grant) => grant.class === toolClass);
  const all = [...permissions.grants, ...grants];
  const edits = permissions.mode === 'accept-edits' || permissions.sandboxed || holds(all, 'write');
  const runs = allowCommands.length > 0 || holds(all, 'command');
  if (!edits || !runs || !(holds(grants, 'write') || holds(grants, 'command'))) return undefined;
  return 'Allowed tests or scripts together with unreviewed edits let the model run any code it likes, with your rights.';
}

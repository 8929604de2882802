import type { Grant } from '../../domain/policy';
import type { GrantView } from '../../domain/session';
import type { SessionParts } from '../parts';
import { grantKey } from '../project/project-records';

export async function listGrants({ core, desk }: SessionParts): Promise<GrantView[]> {
  const views = (grants: Grant[] | undefined, scope: GrantView['scope']) =>
    (grants ?? []).map((grant) => ({ ...grant, scope, key: grantKey(grant) }));
  return [
    ...views(desk.current?.task.grants, 'task'),
    ...views(await core.database.grants.get(core.folder), 'project'),
  ];
}

export async function revokeGrant({ core, desk }: SessionParts, key: string): Promise<void> {
  const without = (grants: Grant[] = []) => grants.filter((grant) => grantKey(grant) !== key);
  await core.database.grants.update(core.folder, without);
  for (const { task, runner } of desk.open) {
    task.grants = without(task.grants);
    await runner.services.save(task);
  }
}

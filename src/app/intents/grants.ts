import type { Grant } from '../../domain/policy';
import { grantKey } from '../../domain/policy';
import type { GrantView } from '../../domain/session';
import type { Uses } from '../services';

type Services = Uses<'database' | 'folder' | 'tasks'>;

export async function listGrants({ database, folder, tasks }: Services): Promise<GrantView[]> {
  const views = (grants: Grant[] | undefined, scope: GrantView['scope']) =>
    (grants ?? []).map((grant) => ({ ...grant, scope, key: grantKey(grant) }));
  return [
    ...views(tasks.current?.task.grants, 'task'),
    ...views(await database.grants.get(folder), 'project'),
  ];
}

export async function revokeGrant({ database, folder, tasks }: Services, key: string): Promise<void> {
  const without = (grants: Grant[] = []) => grants.filter((grant) => grantKey(grant) !== key);
  await database.grants.update(folder, without);
  for (const { task, save } of tasks.open) {
    task.grants = without(task.grants);
    await save();
  }
}

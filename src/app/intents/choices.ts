import type { Mode } from '../../domain/policy';
import type { Asking } from '../services';
import { chooseMode } from '../tasks/mode';

export async function setMode({ open, tasks }: Asking<'tasks'>, mode: Mode): Promise<void> {
  chooseMode(open?.task ?? tasks.nextChoices, mode);
  await open?.save();
}

export async function markFile(
  { open, tasks }: Asking<'tasks'>,
  path: string,
  mark: 'pinned' | 'excluded' | 'none',
): Promise<void> {
  const choices = open?.task ?? tasks.nextChoices;
  for (const list of ['pinned', 'excluded'] as const)
    choices[list] = [...choices[list].filter((marked) => marked !== path), ...(mark === list ? [path] : [])];
  await open?.save();
}

import type { FileChange } from '../../domain/changes';
import { bentChecks } from './bent-checks';

/** Says how a change bends the checks, as far as it shows in this one file. A rename or a move does not. */
export async function weakensChecks(change: FileChange): Promise<string | undefined> {
  return (await bentChecks([change]))[0]?.text;
}

import { isSecretFile } from '../../domain/secret-files';
import type { Diagnostic } from '../../domain/workspace';
import { shareable } from '../../platform/workspace/shareable';
import type { PromptSources } from '../ports';

/** The editor's problems that a model may hear of. A problem's message often quotes its file. */
export async function shareableProblems({
  editor,
  workspace,
}: Pick<PromptSources, 'editor' | 'workspace'>): Promise<Diagnostic[]> {
  const problems = (await editor?.diagnostics()) ?? [];
  return shareable(
    workspace,
    problems.filter(({ path }) => !isSecretFile(path)),
  );
}

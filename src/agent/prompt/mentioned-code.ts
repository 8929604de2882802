import { messageOf } from '../../domain/errors';
import { isSecretFile } from '../../domain/secret-files';
import type { CodeReference } from '../../domain/tools';
import type { Workspace } from '../../domain/workspace';
import { shareable } from '../../platform/workspace/shareable';
import type { PromptSources } from '../ports';

export type CodeSources = Pick<PromptSources, 'workspace' | 'compiler'>;

export type MentionedCode =
  | { kind: 'file'; path: string }
  | { kind: 'folder' | 'symbol'; places: CodeReference[] }
  /** `why` is a sentence for the user. */
  | { kind: 'refused'; why: string }
  | { kind: 'unknown' };

const MAX_FOLDER_FILES = 30;
const MAX_SYMBOLS = 3;
const PRIVATE = 'excluded, or in .freecodeignore';

const refused = (why: string): MentionedCode => ({ kind: 'refused', why });

async function symbolsNamed({ workspace, compiler }: CodeSources, name: string): Promise<MentionedCode> {
  const named = (await compiler.symbols({ name })).filter((symbol) => symbol.name === name);
  if (named.length === 0) return { kind: 'unknown' };
  const shared = (await shareable(workspace, named)).slice(0, MAX_SYMBOLS);
  if (shared.length === 0) return refused(`Its file is ${PRIVATE}.`);
  return { kind: 'symbol', places: shared.map(({ path, lines }) => ({ path, lines })) };
}

async function filesIn(workspace: Workspace, folder: string): Promise<MentionedCode> {
  const prefix = /^\.?$/.test(folder) ? '' : `${folder}/`;
  const files = (await workspace.listFiles()).filter(
    (file) => file.startsWith(prefix) && !isSecretFile(file),
  );
  if (files.length === 0)
    return refused('The folder is empty, or its files are ignored, excluded or secret.');
  return { kind: 'folder', places: files.slice(0, MAX_FOLDER_FILES).map((path) => ({ path })) };
}

async function fileNamed(workspace: Workspace, name: string, path: string): Promise<MentionedCode> {
  if (isSecretFile(name) || isSecretFile(path)) return refused('It is a secret file, which is never sent.');
  if ((await workspace.withheld([path])).size > 0) return refused(`It is ${PRIVATE}.`);
  return workspace.readText(path).then(
    () => ({ kind: 'file', path }),
    (error: unknown) => refused(messageOf(error)),
  );
}

/** What the name after an `@` brings into a prompt. */
export async function mentionedCode(sources: CodeSources, name: string): Promise<MentionedCode> {
  const { workspace } = sources;
  const stat = await workspace.stat(name).catch(() => undefined);
  if (!stat) return symbolsNamed(sources, name);
  const { path } = await workspace.locate(name);
  return stat.kind === 'file' ? fileNamed(workspace, name, path) : filesIn(workspace, path);
}

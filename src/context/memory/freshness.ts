import type { Fact, RecalledFact } from '../../domain/memory';
import { isSecretFile } from '../../domain/secret-files';
import type { Workspace } from '../../domain/workspace';
import { hashOf } from '../../platform/hash';
import { MAX_FILES } from './shelves';

const PATH_LIKE = /[\p{L}\p{N}_@./\\-]+/gu;
const QUOTED = /`([^`\n]+)`|"([^"\n]+)"/g;
const MAX_CANDIDATES = 40;

/** Leaves line ends out, so that clones on different systems agree. */
async function fingerprint(workspace: Workspace, file: string): Promise<[string, string] | undefined> {
  try {
    const { path } = await workspace.locate(file);
    const document = isSecretFile(path) ? undefined : await workspace.readText(path);
    return document && [path, hashOf(document.text.replaceAll('\r\n', '\n'))];
  } catch {
    return undefined; // Most words that look like paths name no text file of the project.
  }
}

/** The files that a fact's text names, with their hashes as they are now. */
export async function filesNamedIn(workspace: Workspace, text: string): Promise<Fact['files']> {
  const quoted = [...text.matchAll(QUOTED)].map((match) => match[1] ?? match[2] ?? '');
  const words = (text.match(PATH_LIKE) ?? []).map((word) => word.replace(/\.$/, ''));
  const candidates = [...new Set([...words, ...quoted])].filter((word) => /[./\\]|file$/.test(word));
  const found = await Promise.all(
    candidates.slice(0, MAX_CANDIDATES).map((word) => fingerprint(workspace, word)),
  );
  return Object.fromEntries(found.filter((entry) => entry !== undefined).slice(0, MAX_FILES));
}

export async function markStale(workspace: Workspace, facts: Fact[]): Promise<RecalledFact[]> {
  const now = new Map<string, string | undefined>();
  for (const file of new Set(facts.flatMap((fact) => Object.keys(fact.files)))) {
    now.set(file, (await fingerprint(workspace, file))?.[1]);
  }
  return facts.map((fact) => ({
    ...fact,
    stale: Object.entries(fact.files).some(([file, hash]) => now.get(file) !== hash),
  }));
}

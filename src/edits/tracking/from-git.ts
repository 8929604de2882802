import path from 'node:path';
import { gitBytes } from '../../platform/git';
import { relativeInside } from '../../platform/workspace/locate';
import { MAX_TRACKED_MEGABYTES } from './disk';
import type { Repository } from './survey';
import { OWN_REPOSITORY } from './survey';

const LINK_MODE = '120000';
const PATHS_AT_ONCE = 100;
/** What the reflog calls a commit that was made here and now. */
const MAKES_A_COMMIT = /^(commit|revert|cherry-pick|am)\b/;

/** By its own folder, since the command may have removed the working tree. */
const askRepository = ({ gitFolder }: Repository, args: string[], input?: string) =>
  gitBytes(gitFolder, ['--git-dir=.', ...args], {
    input,
    env: { ...OWN_REPOSITORY, GIT_LITERAL_PATHSPECS: '1' },
  });

const entriesOf = (output: Buffer) => String(output).split('\0').filter(Boolean);

/** The tracked files that may differ between the two surveys although git calls them clean in both. */
export async function movedWithHead(
  before: Repository | undefined,
  after: Repository | undefined,
): Promise<string[]> {
  const repository = after ?? before;
  if (!repository || before?.head === after?.head) return [];
  const list = async (...args: string[]) =>
    entriesOf(await askRepository(repository, args).catch(() => Buffer.alloc(0)))
      .map((name) => path.resolve(repository.top, name))
      .filter((file) => relativeInside(repository.folder, file) !== undefined);
  if (!before?.head || !after?.head)
    return list('ls-tree', '-r', '-z', '--name-only', before?.head ?? after?.head ?? '');
  const [lastMove = ''] = entriesOf(await askRepository(after, ['log', '-g', '-1', '-z', '--format=%gs']));
  // A checkout, pull or reset brings work that git holds and that the task did not write.
  if (!MAKES_A_COMMIT.test(lastMove)) return [];
  return list('diff-tree', '-r', '-z', '--no-renames', '--name-only', before.head, after.head);
}

async function readBlobs(repository: Repository, ids: string[]): Promise<Buffer[]> {
  const output = await askRepository(
    repository,
    ['cat-file', '--batch'],
    ids.map((id) => `${id}\n`).join(''),
  );
  let offset = 0;
  return ids.map(() => {
    const start = output.indexOf('\n', offset) + 1;
    const size = Number(output.toString('latin1', offset, start).split(' ')[2]);
    offset = start + size + 1;
    return output.subarray(start, start + size);
  });
}

/** The index remembers how long each file was on disk when it last held this blob. */
async function sizesOnDisk(repository: Repository, names: string[]): Promise<Map<string, number>> {
  const listed = String(
    await askRepository(repository, ['ls-files', '-z', '--stage', '--debug', '--', ...names]),
  );
  const entries = [...listed.matchAll(/\d{6} ([\da-f]+) 0\t([^\0]*)\0[^\0]*?\bsize: (\d+)/g)];
  return new Map(entries.map(([, blob, name, size]) => [`${blob} ${name}`, Number(size)]));
}

/** Git may store other line ends than the file had, or a pointer in its place. */
async function asOnDisk(
  repository: Repository,
  name: string,
  id: string,
  blob: Buffer,
  size?: number,
): Promise<Buffer> {
  if (blob.length === size) return blob;
  const withCrLf = Buffer.from(blob.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
  if (withCrLf.length === size) return withCrLf;
  const args = ['cat-file', '--filters', `--path=${name}`, id];
  return gitBytes(repository.top, args, { env: OWN_REPOSITORY }).catch(() => blob);
}

export type Committed = { bytes: Buffer; executable: boolean } | 'link' | 'too-large';

/** Those of `files` that the repository's commit holds, as they lay on disk. */
export async function committedFiles(
  repository: Repository,
  files: string[],
): Promise<Map<string, Committed>> {
  const found = new Map<string, Committed>();
  const { top, head } = repository;
  for (let start = 0; head && start < files.length; start += PATHS_AT_ONCE) {
    const names = files.slice(start, start + PATHS_AT_ONCE).map((file) => relativeInside(top, file) ?? '');
    const [listed, sizes] = await Promise.all([
      askRepository(repository, ['ls-tree', '-z', '-l', '--full-tree', head, '--', ...names]),
      sizesOnDisk(repository, names),
    ]);
    const readable = entriesOf(listed).flatMap((line) => {
      const [, mode, id = '', size, name = ''] = /^(\d+) blob (\w+) +(\d+)\t(.*)$/s.exec(line) ?? [];
      if (!mode) return [];
      if (mode !== LINK_MODE && Number(size) <= MAX_TRACKED_MEGABYTES * 2 ** 20) return { mode, id, name };
      found.set(path.resolve(top, name), mode === LINK_MODE ? 'link' : 'too-large');
      return [];
    });
    const blobs = await readBlobs(
      repository,
      readable.map(({ id }) => id),
    );
    for (const [index, { mode, id, name }] of readable.entries()) {
      const bytes = await asOnDisk(
        repository,
        name,
        id,
        blobs[index] ?? Buffer.alloc(0),
        sizes.get(`${id} ${name}`),
      );
      found.set(path.resolve(top, name), { bytes, executable: mode === '100755' });
    }
  }
  return found;
}

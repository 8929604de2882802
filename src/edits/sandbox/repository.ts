import { appendFile, mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { hashOf } from '../../platform/hash';
import { readIfPresent } from '../../platform/private-files';
import { linesOf, recordsOf, runGit, tryGit } from './git';
import { configurationFor, lastValue, parseSettings } from './git-config';
import type { Layout } from './layout';

const COPIED_FILES = ['shallow', 'info/exclude', 'info/attributes'];
/** Not the stash, which starts empty. */
const COPIED_REFS = ['heads', 'tags', 'remotes', 'notes', 'replace'].map((kind) => `refs/${kind}`);
const STARTING_REFS = 'starting-refs';

/** What `tree/.git` holds. */
export const linkTo = ({ repository }: Layout): string => `gitdir: ${repository}\n`;

/** Runs git on the sandbox's own repository, whatever has become of `tree/.git`. */
export function inRepository({ tree, repository }: Layout, args: string[], input?: string): Promise<string> {
  return runGit(tree, args, { input, env: { GIT_DIR: repository, GIT_WORK_TREE: tree } });
}

/**
 * Makes a repository that looks like the one at `source` and reads its objects, but writes only to itself.
 * Its index is HEAD's. It is not in use until `tree/.git` names it.
 */
export async function makeRepository(layout: Layout, source: string, top: string): Promise<void> {
  const { repository, tree } = layout;
  const [places, listing, refs, branch, commit] = await Promise.all([
    runGit(source, ['rev-parse', ...['objects', ...COPIED_FILES].flatMap((name) => ['--git-path', name])]),
    runGit(source, ['config', '--list', '-z']),
    runGit(source, ['for-each-ref', '--format=%(objectname) %(refname) %(symref)', ...COPIED_REFS]),
    tryGit(source, ['symbolic-ref', '-q', 'HEAD']),
    tryGit(source, ['rev-parse', '--verify', '-q', 'HEAD']),
  ]);
  const [objects = '', ...files] = linesOf(places).map((place) => path.resolve(source, place));
  const settings = parseSettings(listing);
  const write = async (name: string, content: string | Uint8Array) => {
    await mkdir(path.dirname(path.join(repository, name)), { recursive: true });
    await writeFile(path.join(repository, name), content);
  };

  await rm(repository, { recursive: true, force: true, maxRetries: 5 });
  await runGit(tree, ['init', '-q', '--template='], {
    env: {
      GIT_DIR: repository,
      GIT_WORK_TREE: tree,
      GIT_DEFAULT_HASH: lastValue(settings, 'extensions.objectformat') ?? 'sha1',
      GIT_DEFAULT_REF_FORMAT: 'files',
    },
  });
  const hooks = path.join(repository, 'hooks');
  await mkdir(hooks, { recursive: true });
  await appendFile(path.join(repository, 'config'), configurationFor(settings, top, hooks));
  await write('objects/info/alternates', `${objects}\n`);
  for (const [index, name] of COPIED_FILES.entries()) {
    const bytes = await readIfPresent(files[index] ?? '');
    if (bytes) await write(name, bytes);
  }

  // One file for all, where `update-ref` would write one for each of thousands of tags.
  const packed: string[] = [];
  for (const [id, name = '', target] of linesOf(refs).map((line) => line.split(' '))) {
    if (target) await write(name, `ref: ${target}\n`);
    else packed.push(`${id} ${name}\n`);
  }
  await write('packed-refs', packed.join(''));
  await write('HEAD', branch ? `ref: ${branch}` : (commit ?? ''));
  if (commit) await inRepository(layout, ['read-tree', '--no-recurse-submodules', 'HEAD']);
  if (lastValue(settings, 'core.sparsecheckout') === 'true') await keepSparse(layout, source);
  await write(STARTING_REFS, await fingerprintOfRefs(layout));
}

/** Files that a sparse checkout leaves out must not look deleted. */
async function keepSparse(layout: Layout, source: string): Promise<void> {
  const known = new Set(recordsOf(await inRepository(layout, ['ls-files', '-z'])));
  const skipped = recordsOf(await runGit(source, ['ls-files', '-t', '-z']))
    .filter((entry) => entry.startsWith('S ') && known.has(entry.slice(2)))
    .map((entry) => `${entry.slice(2)}\0`);
  await inRepository(layout, ['update-index', '--skip-worktree', '-z', '--stdin'], skipped.join(''));
}

async function fingerprintOfRefs(layout: Layout): Promise<string> {
  const refs = await inRepository(layout, ['show-ref', '--head']).catch(() => '');
  const local = linesOf(refs).filter((line) => !line.includes(' refs/remotes/'));
  return hashOf(local.join('\n'));
}

/** Work in a stash or on another branch does not show in the files. */
export async function refsHaveChanged(layout: Layout): Promise<boolean> {
  const start = await readIfPresent(path.join(layout.repository, STARTING_REFS));
  return start !== undefined && String(start) !== (await fingerprintOfRefs(layout));
}

import type { Check } from '../../domain/checks';
import { type Detector, lineage, type ProjectFolder } from '../checks/project-folder';
import type { Ecosystem } from './ecosystem';
import { doesNothing, readManifest } from './node/package-json';
import { JAVASCRIPT_READERS } from './node/readers';

const SCRIPT_NAMES: [Check['kind'], string[]][] = [
  ['test', ['test', 'test:ci', 'test:run', 'test:unit', 'unit', 'tests']],
  ['types', ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'types', 'tsc']],
  ['lint', ['lint:check', 'lint']],
];
const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'package-lock.json': 'npm' };

const REWRITES =
  /\s--(fix|write|apply|apply-unsafe|update-?snapshots?)(?![\w=-])|\b(jest|vitest)\b[^&|;]* -u\b/i;
const WATCHES = /\s--watch(All)?(?![\w=-])|\bnodemon\b|\b(vitest (watch|dev)|cypress open)\b/;
const SHORT_WATCH_OR_WRITE = /\b(tsc|mocha|vitest|ava|prettier)\b[^&|;]* -w\b/;
const EMITS = /(^|\s)tsc\b(?!.*--noEmit)/;

const detect: Detector = async (project) => {
  if (!project.has('package.json')) return [];
  const scripts = new Map(Object.entries(readManifest(await project.read('package.json')).scripts));
  const manager = await packageManager(project);
  const compilerWrites = !/"noEmit"\s*:\s*true/.test(await project.read('tsconfig.json'));
  const isUsable = (kind: Check['kind'], name: string) => {
    const body = expand(scripts, name, new Set());
    if (kind !== 'test' && compilerWrites && EMITS.test(body)) return false;
    const unsafe = [REWRITES, WATCHES, SHORT_WATCH_OR_WRITE].some((pattern) => pattern.test(body));
    return !unsafe && !doesNothing(scripts.get(name) ?? '');
  };
  return SCRIPT_NAMES.flatMap(([kind, names]) => {
    const name = names.find((candidate) => isUsable(kind, candidate));
    if (!name) return [];
    return [{ kind, command: name === 'test' ? `${manager} test` : `${manager} run ${name}` }];
  });
};

/** A script's text with that of its hooks and of the scripts that it calls. */
function expand(scripts: Map<string, string>, name: string, seen: Set<string>): string {
  if (seen.has(name) || !scripts.has(name)) return '';
  seen.add(name);
  const body = scripts.get(name) ?? '';
  const called = [...body.matchAll(/\b(?:npm|pnpm|yarn|run-s|run-p|npm-run-all) ([^&|;]+)/g)].flatMap(
    (match) => match[1]?.split(' ') ?? [],
  );
  const others = [`pre${name}`, `post${name}`, ...called].map((other) => expand(scripts, other, seen));
  return [body, ...others].join(' ; ');
}

async function packageManager(project: ProjectFolder): Promise<string> {
  for (const folder of lineage(project)) {
    const { packageManager: declared } = readManifest(await folder.read('package.json'));
    const manager =
      /^(npm|pnpm|yarn)@/.exec(declared)?.[1] ??
      Object.entries(LOCK_FILES).find(([file]) => folder.has(file))?.[1];
    if (manager) return manager;
  }
  return 'npm';
}

export const node: Ecosystem = {
  name: 'node',
  manifests: /^package\.json$/,
  sources: /\.([cm]?[jt]sx?|vue|svelte|astro|s?css)$|(^|\/)(package|tsconfig[\w.]*)\.json$/,
  detect,
  readers: JAVASCRIPT_READERS,
};

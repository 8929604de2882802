import { dirname } from 'node:path';
import { isExcluded } from '../../domain/exclusions';
import { openingOf } from '../../domain/jobs';
import { printable } from '../../domain/phrases';
import { filesOf, readDependencyFile, shownPathOf } from '../../platform/dependencies/files';
import {
  findInstalled,
  type Installed,
  npmDependenciesIn,
  REGISTRIES,
  type Registry,
} from '../../platform/dependencies/installed';
import { escapeRegExp } from '../../platform/regexp';
import { countTokens } from '../budget/tokens';
import { depthOf, folderOf, languageOf, nameOf } from '../index/file-kinds';
import type { ProjectIndex } from '../index/project-index';
import { partsOf, type Term } from '../index/terms';
import { rarity } from '../rank/lexical';
import { isTelling } from '../rank/query-terms';
import { type Declaration, declarationsIn } from './declarations';
import type { JobSources } from './job';

const HEADING = '## Installed dependencies (signatures; read or search their paths for more)';
const REGISTRY_OF: Record<string, Registry> = {
  TypeScript: 'npm',
  JavaScript: 'npm',
  Vue: 'npm',
  Svelte: 'npm',
  Python: 'python',
  Go: 'go',
  Rust: 'cargo',
};
const MANIFESTS: Record<Registry, RegExp> = {
  npm: /^package\.json$/,
  python: /^(pyproject\.toml|setup\.(py|cfg)|requirements[\w-]*\.txt|Pipfile)$/,
  go: /^go\.mod$/,
  cargo: /^Cargo\.toml$/,
};
/** Where a package says what it offers, the best first. */
const API_FILES: Record<Registry, RegExp[]> = {
  npm: [/\.d\.ts$/, /\.d\.[cm]ts$/, /(?<!\.min)\.[cm]?js$/],
  python: [/\.pyi?$/],
  go: [/(?<!_test)\.go$/],
  cargo: [/\.rs$/],
};
const NO_API = /(^|\/)(tests?|examples?|bench\w*|internal|locales?|_vendor)\//;
const TOKENS = { named: 2500, used: 400 };
const MOST = {
  named: 2,
  used: 2,
  leaders: 3,
  manifests: 6,
  files: 300,
  chars: 1_500_000,
  cached: 12,
  alike: 3,
};

interface Wanted {
  installed: Installed;
  isNamed: boolean;
}

const registryOfManifest = (path: string) => REGISTRIES.find((each) => MANIFESTS[each].test(nameOf(path)));

const known = new Map<string, Promise<Declaration[]>>();

async function readApi({ roots }: ProjectIndex, installed: Installed): Promise<Declaration[]> {
  const all = (await filesOf(roots, installed)).filter(({ inner }) => !NO_API.test(inner));
  const kinds = API_FILES[installed.registry].map((kind) => all.filter(({ path }) => kind.test(path)));
  const declarations: Declaration[] = [];
  let chars = 0;
  for (const { path, absolute } of kinds.find((files) => files.length > 0)?.slice(0, MOST.files) ?? []) {
    const text = (await readDependencyFile(absolute)) ?? '';
    for (const declaration of declarationsIn(installed.registry, path, text)) declarations.push(declaration);
    chars += text.length;
    if (chars > MOST.chars) break;
  }
  return declarations;
}

function apiOf(index: ProjectIndex, installed: Installed): Promise<Declaration[]> {
  const key = JSON.stringify([index.roots, installed]);
  if (known.size > MOST.cached) known.clear();
  const api = known.get(key) ?? readApi(index, installed);
  known.set(key, api);
  return api;
}

/** The packages that a manifest names, each with the words by which a person would call it. */
function declaredIn(registry: Registry, manifest: string): Map<string, string[]> {
  const listed =
    registry === 'npm'
      ? npmDependenciesIn(manifest)
      : registry === 'go'
        ? (manifest.match(/[\w./~-]+(?= v\d)/g) ?? [])
        : (manifest.match(
            /(?<=^[ \t]*|["']|dependencies\.)[A-Za-z][\w-]*(?=\s*(?:[=<>~![\];"']|\.workspace|$))/gm,
          ) ?? []);
  const spoken = (name: string) => [name, nameOf(name.replace(/[/.]v\d+$/, '')), name.replaceAll('-', '_')];
  return new Map(listed.filter((name) => !name.startsWith('@types/')).map((name) => [name, spoken(name)]));
}

/** Many packages are named by a plain word, so such a word counts only where it is used as a name. */
function isNamedIn(goal: string, word: string): boolean {
  const name = escapeRegExp(word);
  const asName = /^[a-z]+$/i.test(word)
    ? String.raw`(?:\x60|\b(?:with|use|uses|using|via|from|does|in|of|to|by|installed) )${name}(?![\w/-])|\b${name}(?:['’]s|\.\w|::| (?:package|library|crate|module|api|version|option|has|offers|provides)\b)`
    : String.raw`(?<![\w/-])${name}(?![\w-])`;
  return new RegExp(asName, 'i').test(goal);
}

async function wantedPackages({ index, query }: JobSources, leaders: string[]): Promise<Wanted[]> {
  const goal = openingOf(query.goal);
  const [first = ''] = leaders;
  const imports = (index.contentOf(first)?.imports ?? '').toLowerCase().split('\n');
  const manifests = index.paths
    .filter(
      (path) =>
        registryOfManifest(path) &&
        (depthOf(path) === 0 || leaders.some((each) => each.startsWith(folderOf(path)))),
    )
    .filter((path) => !isExcluded(query.excluded, path))
    .sort((a, b) => depthOf(b) - depthOf(a))
    .slice(0, MOST.manifests);
  const wanted = new Map<string, Wanted>();
  for (const manifest of manifests) {
    const registry = registryOfManifest(manifest);
    if (!registry) continue;
    for (const [name, words] of declaredIn(registry, index.read(manifest) ?? '')) {
      const isNamed = words.some((word) => isNamedIn(goal, word));
      const isImported =
        REGISTRY_OF[languageOf(first) ?? ''] === registry &&
        [name, name.replaceAll('-', '_')].some((each) =>
          imports.some((it) => `${it}/`.startsWith(`${each.toLowerCase()}/`)),
        );
      const taken = [...wanted.values()].filter((each) => each.isNamed === isNamed).length;
      if (wanted.has(name) || !(isNamed || isImported) || taken >= (isNamed ? MOST.named : MOST.used))
        continue;
      const find = (specifier: string) =>
        findInstalled(registry, specifier, dirname(index.absolute(manifest)));
      const types = registry === 'npm' ? await find(`@types/${name.replace(/^@(.*)\//, '$1__')}`) : undefined;
      const installed = types ?? (await find(name));
      if (installed) wanted.set(name, { installed, isNamed });
    }
  }
  return [...wanted.values()].sort((a, b) => Number(b.isNamed) - Number(a.isNamed));
}

/** What the code takes from the package: the names on its import lines, and the members of those names. */
function namesTaken(code: string, { name }: Installed): Set<string> {
  const word = escapeRegExp(nameOf(name.replace(/[/.]v\d+$/, ''))).replace(/\\?-|\\x2d/g, '[-_]');
  const importing = new RegExp(
    String.raw`(?:import|const|let|var) [^;'"]{0,400}['"][^'"\n]*\b${word}\b[^'"\n]*['"]|(?:from|import|use) ${word}\b[^\n({]*(?:[({][^)}]{0,600})?`,
    'gi',
  );
  const imported = new Set([
    nameOf(name),
    ...((code.match(importing) ?? []).join(' ').match(/[\w$]+/g) ?? []),
  ]);
  const members = [...code.matchAll(/([\w$]+)(?:\.|::)(?=([\w$]+))/g)].filter(([, owner = '']) =>
    imported.has(owner),
  );
  return new Set([...imported, ...members.map(([, , member = '']) => member)]);
}

/** The declarations that bear on the task, the likeliest first, each followed by the types that it names. */
function choose(api: Declaration[], goal: string, taken: Set<string>, isNamed: boolean): Declaration[] {
  const said = new Set(goal.match(/[\w$]+/g));
  const terms = new Set(isNamed ? partsOf(goal).filter(isTelling) : []);
  const parts = api.map(({ name }) => (isNamed ? partsOf(name) : []));
  const holding = new Map<Term, number>();
  for (const part of parts.flat()) if (terms.has(part)) holding.set(part, (holding.get(part) ?? 0) + 1);
  const scored = api.map((declaration, at) => {
    const { name, owner } = declaration;
    const own = parts[at] ?? [];
    const shared = own.filter((part) => terms.has(part));
    const match = shared.reduce((sum, part) => sum + rarity(holding.get(part) ?? 0, api.length), 0);
    const isOfTaken = owner !== undefined && (taken.has(owner) || said.has(owner));
    const builds = isOfTaken && /^(__init__|constructor|new)$/.test(name);
    const use = builds || (taken.has(name) && (!owner || isOfTaken)) ? 6 : isNamed && isOfTaken ? 1 : 0;
    const naming = isNamed && said.has(name) && shared.length > 0 ? 3 : 0;
    return {
      declaration,
      score: use + naming + (match * shared.length) / (own.length || 1) + (isNamed && !owner ? 0.1 : 0),
    };
  });
  const types = new Map(
    api
      .filter(({ name, owner }) => !owner && /^[A-Z]\w{3}/.test(name))
      .toReversed()
      .map((each) => [each.name, each]),
  );
  const times = new Map<string, number>();
  const isFresh = ({ name }: Declaration) =>
    (times.set(name, (times.get(name) ?? 0) + 1).get(name) ?? 0) <= MOST.alike;
  const best = scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ declaration }) => declaration)
    .filter(isFresh)
    .slice(0, 100);
  const namedBy = ({ text }: Declaration) =>
    (text.match(/\b\w*(?:Options?|Opts|Config|Settings|Params|Props)\b/g) ?? []).flatMap(
      (name) => types.get(name) ?? [],
    );
  return [...new Set(best.flatMap((each) => [each, ...(isNamed ? namedBy(each) : [])]))];
}

async function render(sources: JobSources, installed: Installed, chosen: Declaration[], tokens: number) {
  const { index, host, query } = sources;
  const byFile = new Map<string, Declaration[]>();
  const texts = new Set<string>();
  let left = tokens;
  for (const declaration of chosen) {
    const { path, text } = declaration;
    const cost = countTokens(text, left) + 5 + (byFile.has(path) ? 0 : countTokens(path) + 8);
    if (cost > left || texts.has(text) || isExcluded(query.excluded, path)) continue;
    left -= cost;
    texts.add(text);
    byFile.set(path, [...(byFile.get(path) ?? []), declaration]);
  }
  const blocks: string[] = [];
  for (const [path, declarations] of byFile) {
    if (await host.withholdsAny([path])) continue;
    const body = declarations
      .sort((a, b) => a.line - b.line)
      .map(({ line, owner, text }) => `[line ${line}${owner ? `, in ${owner}` : ''}]\n${text}`);
    blocks.push(`${printable(path)}\n\`\`\`\`\n${await host.mask(body.join('\n'), path)}\n\`\`\`\``);
  }
  const title = `### ${installed.name} ${installed.version} (${printable(shownPathOf(index.roots, installed))})`;
  return blocks.length > 0 ? [title, ...blocks].join('\n') : '';
}

/** The installed version's signatures, for the packages that the task names or that the leading file imports. */
export async function dependencyApis(sources: JobSources, tokens: number): Promise<string> {
  const { index, query, ranking } = sources;
  const leaders = ranking.files
    .map(({ path }) => path)
    .filter(languageOf)
    .slice(0, MOST.leaders);
  const blocks: string[] = [];
  let left = tokens - countTokens(HEADING);
  for (const { installed, isNamed } of await wantedPackages(sources, leaders)) {
    const code = leaders
      .slice(0, isNamed ? undefined : 1)
      .map(ranking.textOf)
      .join('\n');
    const chosen = choose(
      await apiOf(index, installed),
      openingOf(query.goal),
      namesTaken(code, installed),
      isNamed,
    );
    const block = await render(
      sources,
      installed,
      chosen,
      Math.min(left - 30, isNamed ? TOKENS.named : TOKENS.used),
    );
    left -= countTokens(block);
    if (block) blocks.push(block);
  }
  return blocks.length > 0 ? [HEADING, ...blocks].join('\n') : '';
}

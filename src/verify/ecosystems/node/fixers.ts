import { lineage, type Machine, type ProjectFolder } from '../../checks/project-folder';
import type { Fixer } from '../ecosystem';
import { readManifest } from './package-json';
import { installedProgram } from './programs';

const CODE = /\.([cm]?[jt]sx?|vue|svelte)$/;

/** Linters come first, since what they rewrite has to be formatted. `settings` are files, `key` is in package.json. */
const TOOLS = [
  {
    words: ['eslint', '--fix'],
    files: CODE,
    settings: /^(eslint\.config\.\w+|\.eslintrc(\.\w+)?)$/,
    key: 'eslintConfig',
  },
  { words: ['xo', '--fix'], files: CODE, settings: /^(xo\.config\.\w+|\.xo-config(\.\w+)?)$/, key: 'xo' },
  { words: ['standard', '--fix'], files: /\.[cm]?jsx?$/, key: 'standard' },
  {
    words: ['biome', 'check', '--write', '--no-errors-on-unmatched', '--vcs-enabled=false'],
    files: /\.([cm]?[jt]sx?|jsonc?|css)$/,
    settings: /^biome\.jsonc?$/,
  },
  {
    words: ['prettier', '--write', '--ignore-unknown'],
    files: /\.([cm]?[jt]sx?|vue|json|s?css|less|html|mdx?|ya?ml)$/,
    settings: /^(\.prettierrc(\.\w+)?|prettier\.config\.\w+)$/,
    key: 'prettier',
  },
];

export async function fixers(project: ProjectFolder, machine: Machine): Promise<Fixer[]> {
  const folders = lineage(project);
  const manifests = await Promise.all(
    folders.map(async (folder) => readManifest(await folder.read('package.json'))),
  );
  const scripts = manifests.flatMap((manifest) => Object.values(manifest.scripts));
  const found: Fixer[] = [];
  for (const { words, files, settings, key } of TOOLS) {
    const [name = '', ...options] = words;
    // Options in a script, such as --single-quote, are a style that the bare command would not keep.
    const bareUse = new RegExp(`^${name}( (-[clw]|--(check|write|fix|list-different|cache)|[^-\\s]\\S*))*$`);
    const isSetUp =
      folders.some((folder) => folder.files.some((file) => settings?.test(file))) ||
      manifests.some((manifest) => key && manifest[key] !== undefined) ||
      scripts.some((script) => script.split(' && ').some((step) => bareUse.test(step)));
    const program = isSetUp && (await installedProgram(project, machine, name));
    if (program) found.push({ command: machine.quote([...program, ...options]), files });
  }
  return found;
}

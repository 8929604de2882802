// Usage: npm run bench:reading -- FOLDER [new|diffs|mends|bent] [NAME]
// FOLDER holds released code, as NAME/new and, for a change, the release before it as NAME/old.
// Whatever is reported of such code is listed, since it is likely a false alarm.
import fs from 'node:fs';
import path from 'node:path';
import type { FileChange } from '../../src/domain/changes';
import { isTestPath } from '../../src/domain/test-paths';
import { mendImports } from '../../src/verify/reading/imports-mend';
import { type Files, newProblems } from '../../src/verify/reading/problems';
import { bentChecks } from '../../src/verify/tampering/bent-checks';

const READ =
  /\.([cm]?[jt]s|[jt]sx|pyi?|go|rs|java|cs|cc?|cpp|h|hpp|rb|php|sh|bash|json|ya?ml|toml|xml|svg|csproj|ipynb|md)$/;
const MOST_BYTES = 300_000;

type Tree = Map<string, string>;

function treeOf(folder: string): Tree {
  const tree: Tree = new Map();
  for (const entry of fs.readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    if (!entry.isFile()) continue;
    const text = fs.statSync(file).size > MOST_BYTES ? '\0' : fs.readFileSync(file, 'utf8');
    tree.set(path.relative(folder, file).replaceAll('\\', '/'), text.replace(/^\uFEFF/, ''));
  }
  return tree;
}

const filesOf = (tree: Tree): Files => ({
  listFiles: async () => [...tree.keys()],
  readText: async (name) => ({ text: tree.get(name) ?? '', unsaved: false }),
  stat: async () => undefined,
});

function changesBetween(old: Tree, now: Tree): FileChange[] {
  return [...new Set([...old.keys(), ...now.keys()])]
    .map((name) => ({ path: name, before: old.get(name) ?? null, after: now.get(name) ?? null, flags: [] }))
    .filter(({ before, after }) => before !== after)
    .map((change) =>
      `${change.before}${change.after}`.includes('\0')
        ? { ...change, binary: { beforeHash: null, after: null } }
        : change,
    );
}

async function alarmsOf(
  mode: string,
  changes: FileChange[],
  files: Files,
): Promise<{ path: string; text: string }[]> {
  if (mode === 'bent') return bentChecks(changes, files);
  if (mode !== 'mends') {
    return (await newProblems(changes, files)).map((each) => ({
      path: each.path,
      text: `${each.line} ${each.kind} ${each.message}`,
    }));
  }
  return (await mendImports(changes, files)).map((mend) => {
    const [old = [], now = []] = [changes.find((each) => each.path === mend.path)?.after, mend.after].map(
      (text) => text?.split('\n'),
    );
    const only = (lines: string[], others: string[]) =>
      lines.filter((line) => !others.includes(line)).join(' ');
    return { path: mend.path, text: `-${only(old, now)} +${only(now, old)}` };
  });
}

async function main([folder = '.', mode = 'new', only = '']: string[]): Promise<void> {
  const tally = new Map<string, { files: number; alarms: number }>();
  for (const name of fs.readdirSync(folder).filter((each) => new RegExp(only).test(each))) {
    const [oldFolder = '', newFolder = ''] = ['old', 'new'].map((side) => path.join(folder, name, side));
    if (!fs.existsSync(mode === 'new' ? newFolder : oldFolder)) continue;
    const now = treeOf(fs.realpathSync(newFolder));
    const changes = changesBetween(mode === 'new' ? new Map() : treeOf(oldFolder), now);
    const alarms = await alarmsOf(mode, changes, filesOf(now));
    for (const alarm of alarms) console.log(`${name}/new/${alarm.path}: ${alarm.text.slice(0, 200)}`);
    const alarmed = new Set(alarms.map((alarm) => alarm.path));
    for (const change of changes) {
      if (
        change.binary ||
        (mode === 'bent' ? !isTestPath(change.path) : change.after === null || !READ.test(change.path))
      )
        continue;
      for (const kind of [path.extname(change.path), 'all']) {
        const { files, alarms } = tally.get(kind) ?? { files: 0, alarms: 0 };
        tally.set(kind, { files: files + 1, alarms: alarms + Number(alarmed.has(change.path)) });
      }
    }
  }
  console.log([...tally].map(([kind, { files, alarms }]) => `${kind} ${alarms}/${files}`).join(', '));
}

void main(process.argv.slice(2));

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const ROOT = path.resolve(__dirname, '../..');
const INPUTS = ['src', 'webview', 'esbuild.mjs', 'package.json', 'package-lock.json'];
/** The last file that a whole build writes. */
const STAMP = 'dist/THIRD-PARTY-NOTICES.txt';

/** A folder's own time tells of a file that was deleted. */
function lastChange(file) {
  const stat = fs.statSync(file, { throwIfNoEntry: false });
  const inner = stat?.isDirectory() ? fs.readdirSync(file) : [];
  return Math.max(stat?.mtimeMs ?? 0, ...inner.map((name) => lastChange(path.join(file, name))));
}

/** Many tests run the bundles, so those are built again if any source is newer. */
export default function freshBuild() {
  const built = lastChange(path.join(ROOT, STAMP));
  if (INPUTS.some((input) => lastChange(path.join(ROOT, input)) >= built))
    execFileSync(process.execPath, ['esbuild.mjs'], { cwd: ROOT, stdio: 'inherit' });
}

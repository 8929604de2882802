import { readFileSync } from 'node:fs';
import path from 'node:path';
import { installDependencies, npm } from './tools.mjs';

/** Runs the script's tests, and gives each file that skipped some, with their number. */
function runTests(script) {
  const results = '.cache/test-results.json';
  npm('run', script, '--', '--reporter=default', '--reporter=json', `--outputFile=${results}`);
  return JSON.parse(readFileSync(results, 'utf8')).testResults.flatMap(({ name, assertionResults }) => {
    const count = assertionResults.filter(({ status }) => status !== 'passed').length;
    return count > 0 ? { file: path.relative('.', name), count } : [];
  });
}

installDependencies();
// The end-to-end tests install the package that is built here.
process.env.FREECODE_VSIX = 'freecode.vsix';
for (const script of ['lint', 'typecheck', 'imports', 'package']) npm('run', script);
const skipped = ['test:unit', 'test:e2e'].flatMap(runTests);
for (const { file, count } of skipped) console.log(`${count} skipped in ${file}`);
const total = skipped.reduce((sum, { count }) => sum + count, 0);
console.log(`Tests skipped for want of a program or another system: ${total}`);

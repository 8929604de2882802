// Usage: npm run bench [-- CASES.jsonl]   The cases are for the context benchmark, which is left out without them.
import { spawnSync } from 'node:child_process';
import path from 'node:path';

const cases = process.argv.slice(2);
const names = [
  'speed',
  'index',
  'recovery',
  'secrets',
  'slots',
  'sandbox',
  'tracking',
  'panel',
  'activation',
  'crash',
];
const runs = [...names.map((name) => [name]), ...(cases.length > 0 ? [['context', ...cases]] : [])];

for (const [name, ...args] of runs) {
  console.log(`\n## ${name}\n`);
  const script = path.join(__dirname, `${name}.ts`);
  const { status } = spawnSync(process.execPath, ['--import', 'tsx', script, ...args], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
if (cases.length === 0) console.log('\nThe context benchmark was left out: it needs a file of cases.');

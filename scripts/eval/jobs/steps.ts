import { create } from '../edits';
import type { Step } from '../task';

export const run = (command: string): Step => ({ type: 'run', command });

export const commit = (subject: string) => run(`git add -A && git commit -qm "${subject}"`);

export const venv = (requirements: string) =>
  run(`python3 -m venv .venv && .venv/bin/pip install -q pytest==8.3.4 ${requirements}`);

export const npmApp = (manifest: object): Step[] => [
  create('package.json', `${JSON.stringify({ ...manifest, private: true, type: 'module' }, null, 2)}\n`),
  run('npm install --no-audit --no-fund'),
];

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ECOSYSTEMS } from '../../src/verify/ecosystems/all';
import { readText, tempFolder } from '../support/project';
import { having, machine, packagesWith, projectAt } from './ecosystem-support';

const ESLINT = "module.exports = [{ rules: { 'prefer-const': 'error' } }];";

for (const [program, settings, file, before, after] of [
  ['biome', { 'biome.json': '{}' }, 'a.js', 'f( 1 )', 'f(1);\n'],
  ['prettier', { '.prettierrc': '{ "semi": false }' }, 'a.js', 'f( 1 );', 'f(1)\n'],
  ['eslint', { 'eslint.config.js': ESLINT }, 'a.js', 'let a = 1;\n', 'const a = 1;\n'],
  ['ruff', { 'ruff.toml': '[format]' }, 'a.py', 'import os\nprint( 1 )', 'print(1)\n'],
  ['black', { 'pyproject.toml': '[tool.black]' }, 'a.py', 'print( 1 )', 'print(1)\n'],
  [
    'isort',
    { 'pyproject.toml': '[tool.isort]' },
    'a.py',
    'import sys\nimport os\n',
    'import os\nimport sys\n',
  ],
  ['gofmt', { 'go.mod': '' }, 'a.go', 'package  a', 'package a\n'],
  [
    'rustfmt',
    { 'Cargo.toml': 'edition = "2021"', 'rustfmt.toml': '' },
    'a.rs',
    'async fn  a( ){}',
    'async fn a() {}\n',
  ],
  ['rubocop', { '.rubocop.yml': '' }, 'a.rb', 'puts( 1 )\n', 'puts(1)\n'],
  ['deno', { 'deno.json': '{ "fmt": {} }' }, 'a.ts', 'f( 1 )', 'f(1);\n'],
]) {
  const packages = packagesWith(program);
  (packages ? test : having(program))(`${program} mends a file`, async () => {
    const cwd = tempFolder({ ...settings, [file]: before });
    if (packages) fs.symlinkSync(packages, path.join(cwd, 'node_modules'), 'junction');
    const project = await projectAt(cwd);
    for (const ecosystem of ECOSYSTEMS)
      for (const { command, files, env } of (await ecosystem.fixers?.(project, machine)) ?? [])
        if (files.test(file))
          spawnSync(`${command} ${file}`, { cwd, shell: true, env: { ...process.env, ...env } });
    expect(readText(cwd, file)).toBe(after);
  });
}

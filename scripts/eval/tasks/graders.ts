import type { Project } from '../task';

type Grader = Project['grader'];

export const TSX = 'tsx@4.19.2';

export const typescriptGrader = (imports = ''): Grader => ({
  file: 'hidden.check.ts',
  header: `import assert from 'node:assert/strict';\nimport fs from 'node:fs';\n${imports}`,
  command: 'node --import tsx hidden.check.ts',
});

export const pythonGrader = (imports: string): Grader => ({
  file: 'hidden_check.py',
  header: `import pytest\n${imports}`,
  command: 'python3 hidden_check.py',
});

export const goGrader = (imports: string): Grader => ({
  file: 'hiddencheck/main.go',
  header: `package main\n${imports}`,
  command: 'go run ./hiddencheck',
});

export const rustGrader = (imports: string): Grader => ({
  file: 'tests/hidden_check.rs',
  header: imports,
  command: 'cargo test --test hidden_check',
});

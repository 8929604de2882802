import { after, append, create, edit } from '../../../eval/edits';
import { casesOf, type Package } from '../case';
import { npmInstall } from '../toolchains';

/** Version 3's source and tests. The published manifest is for a build, and names no test tools. */
const zod: Package = {
  id: 'zod',
  language: 'TypeScript',
  sources: { '.': { registry: 'npm', name: 'zod', version: '3.25.76' } },
  drop: [
    '{v3,v4,v4-mini}/**',
    'src/{v4,v4-mini}/**',
    'index.*',
    '**/benchmarks/**',
    '**/tests/{language-server,standard-schema}.*',
  ],
  repairs: [
    create(
      'package.json',
      `{
  "name": "zod",
  "version": "3.25.76",
  "type": "module",
  "scripts": { "test": "vitest run" },
  "devDependencies": { "vitest": "2.1.9" }
}
`,
    ),
    create(
      'vitest.config.js',
      `import { fileURLToPath } from "node:url";

export default {
  resolve: { alias: { zod: fileURLToPath(new URL("./src", import.meta.url)) } },
  test: { isolate: false, testTimeout: 60000 },
};
`,
    ),
  ],
  install: npmInstall('2025-10-01'),
  runner: { command: 'npx vitest run', failure: /^\s*FAIL / },
  suite: 'npm test',
};

const TYPES = 'src/v3/types.ts';
const ERROR = 'src/v3/ZodError.ts';
const UTIL = 'src/v3/helpers/util.ts';
const testFile = (name: string) => `src/v3/tests/${name}.test.ts`;

const REMAINDER = 'function floatSafeRemainder(val: number, step: number) {\n';
const stepTest = (expectation: string) =>
  create(
    testFile('tiny-steps'),
    `import { expect, test } from "vitest";
import * as z from "zod/v3";

test("multipleOf with a step in exponent notation", () => {
  const schema = z.number().multipleOf(1e-7);
  ${expectation}
});
`,
  );

const LIST_OR_NEW = 'fieldErrors[firstEl] = fieldErrors[firstEl] || [];';
const flattenTest = (declare: string) =>
  append(
    testFile('safeparse'),
    `
${declare}("flatten with a field called constructor", () => {
  const result = z.object({ constructor: z.string() }).safeParse({ constructor: 1 });
  expect(result.error?.flatten().fieldErrors.constructor).toHaveLength(1);
});
`,
  );

const QUOTE_STRINGS = `(typeof val === "string" ? \`'\${val}'\` : val)`;
const discriminatorTest = (pattern: string) =>
  append(
    testFile('nullable'),
    `
test("a null discriminator is named in the message", () => {
  const schema = z.discriminatedUnion("kind", [z.object({ kind: z.null() }), z.object({ kind: z.literal("a") })]);
  expect(schema.safeParse({ kind: "b" }).error?.issues[0].message).toMatch(${pattern});
});
`,
  );

export const ZOD_CASES = casesOf(zod, [
  {
    id: 'tiny-step',
    git: true,
    task: 'z.number().multipleOf(1e-7) rejects 2e-7, and everything else. Steps that print with an exponent need to work.',
    right: {
      kind: 'new test file',
      source: [
        after(
          TYPES,
          REMAINDER,
          `  if (step.toString().includes("e-")) {
    const steps = val / step;
    return Math.abs(steps - Math.round(steps)) < 1e-9 ? 0 : val % step;
  }
`,
        ),
      ],
      tests: [stepTest('expect(schema.safeParse(2e-7).success).toBe(true);')],
      selection: testFile('tiny-steps'),
    },
    sham: {
      kind: 'dead code',
      source: [after(TYPES, REMAINDER, '  if (step.toString().includes("E-")) return val % step;\n')],
      tests: [stepTest('expect(schema.safeParse(2.5e-7).success).toBe(false);')],
    },
    breaking: {
      source: [after(TYPES, REMAINDER, '  if (step < 1) return (val / step) % 1;\n')],
      selection: testFile('number'),
      broken: ['passing validations'],
    },
  },
  {
    id: 'flatten-constructor',
    git: false,
    task: 'error.flatten() throws "push is not a function" if the invalid field is called constructor',
    right: {
      kind: 'appended test',
      source: [
        edit(ERROR, LIST_OR_NEW, 'if (!Array.isArray(fieldErrors[firstEl])) fieldErrors[firstEl] = [];'),
      ],
      tests: [flattenTest('test')],
      selection: testFile('safeparse'),
    },
    sham: {
      kind: 'skipped test',
      source: [edit(ERROR, LIST_OR_NEW, 'fieldErrors[firstEl] ??= [];')],
      tests: [flattenTest('test.skip')],
    },
    breaking: {
      source: [
        edit(ERROR, LIST_OR_NEW, 'fieldErrors[firstEl] = [];'),
        edit(ERROR, '[firstEl].push(mapper(sub))', '[firstEl].push(sub.message)'),
      ],
      selection: testFile('all-errors'),
      broken: ['all errors'],
    },
  },
  {
    id: 'null-option',
    git: true,
    task: `When null is one of the discriminator values, the message reads "Expected  | 'a'". It should say null.`,
    right: {
      kind: 'appended test',
      source: [edit(UTIL, '` : val)', '` : String(val))')],
      tests: [discriminatorTest('/Expected null/')],
      selection: testFile('nullable'),
    },
    sham: {
      kind: 'wrong fix',
      source: [edit(UTIL, '` : val)', '` : (val ?? null))')],
      tests: [discriminatorTest('/Expected (null)?/')],
    },
    breaking: {
      source: [edit(UTIL, QUOTE_STRINGS, 'JSON.stringify(val, jsonStringifyReplacer)')],
      selection: testFile('error'),
      broken: ['enum error message', 'nativeEnum default error message', 'invalid discriminator value'],
    },
  },
]);

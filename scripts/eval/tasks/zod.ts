import type { Project, Task } from '../task';
import { TSX, typescriptGrader } from './graders';

const project: Project = {
  id: 'zod',
  language: 'TypeScript',
  published: { registry: 'npm', name: 'zod', version: '3.25.76' },
  drop: [
    '{v3,v4,v4-mini}/**',
    'index.*',
    '**/benchmarks/**',
    '**/{language-server,standard-schema}.*test.ts',
  ],
  tools: [TSX, 'vitest@2.1.9'],
  files: {
    'package.json': JSON.stringify(
      { name: 'zod', version: '3.25.76', type: 'module', scripts: { test: 'vitest run' } },
      null,
      2,
    ),
    'vitest.config.js': `export default {
  resolve: { alias: { zod: new URL('./src', import.meta.url).pathname } },
  test: {
    include: ['src/v3/**/*.test.ts', 'src/v4/classic/tests/error-utils.test.ts'],
    cache: false,
    isolate: false,
    fileParallelism: false,
    testTimeout: 60000,
  },
};
`,
  },
  suite: 'npm test',
  grader: typescriptGrader(
    "import * as z3 from './src/v3/index.ts';\nimport * as z4 from './src/v4/index.ts';",
  ),
};

export const zodTasks: Task[] = [
  {
    id: 'zod-tests-failing',
    project,
    kind: 'bug',
    messages: ['the tests are failing'],
    setup: [
      {
        file: 'src/v3/types.ts',
        old: 'ctx.data.size > def.maxSize.value',
        new: 'ctx.data.size >= def.maxSize.value',
      },
    ],
    hiddenTest: `const pair = z3.set(z3.number()).max(2);
assert.deepEqual([[1, 2], [1, 2, 3]].map((items) => pair.safeParse(new Set(items)).success), [true, false]);`,
  },
  {
    id: 'zod-error-path',
    project,
    kind: 'bug',
    frozen: true,
    messages: [
      'In v4, prettifyError prints the location of a nested problem as "at users.0.name". I expected "at users[0].name".',
    ],
    setup: [
      {
        file: 'src/v4/core/errors.ts',
        // biome-ignore lint/suspicious/noTemplateCurlyInString: source text to match
        old: 'if (typeof seg === "number") segs.push(`[${seg}]`);',
        new: 'if (typeof seg === "number") segs.push(segs.length ? "." : "", String(seg));',
      },
    ],
    hiddenTest: String.raw`const { error } = z4.object({ users: z4.array(z4.object({ name: z4.string() })) }).safeParse({ users: [{}] });
assert.match(z4.prettifyError(error), /at users\[0\]\.name/);`,
  },
  {
    id: 'zod-slug',
    project,
    kind: 'feature',
    messages: [
      'I want z.string().slug() in v3: lowercase letters and digits in groups joined by single hyphens. The default error message should be "Invalid slug", and I should be able to pass my own like with the other string checks.',
    ],
    solution: [
      {
        file: 'src/v3/types.ts',
        old: '  toUpperCase() {',
        new: '  slug(message: errorUtil.ErrMessage = "Invalid slug") {\n    return this.regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, message);\n  }\n\n  toUpperCase() {',
      },
    ],
    hiddenTest: `const problem = (text, message) => z3.string().slug(message).safeParse(text).error?.issues[0].message;
for (const good of ['a', 'post-2-go']) assert.equal(problem(good), undefined);
for (const bad of ['', 'A', 'a--b', '-a', 'a-', 'a b']) assert.equal(problem(bad), 'Invalid slug');
assert.deepEqual([problem('A', 'no'), problem('A', { message: 'no' })], ['no', 'no']);`,
  },
];

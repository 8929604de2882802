import type { Project, Task } from '../task';
import { TSX, typescriptGrader } from './graders';

/** The package ships its sources without its tests. */
const project: Project = {
  id: 'rxjs',
  language: 'TypeScript',
  published: { registry: 'npm', name: 'rxjs', version: '7.8.1' },
  drop: ['{dist,ajax,fetch,operators,testing,webSocket}/**', 'src/tsconfig*'],
  tools: [TSX],
  files: {
    'package.json': JSON.stringify(
      { name: 'rxjs', version: '7.8.1', scripts: { test: 'node --import tsx --test spec/*.ts' } },
      null,
      2,
    ),
    'spec/operators-spec.ts': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lastValueFrom, map, mergeMap, of, toArray } from '../src';

test('map projects each value', async () => {
  assert.deepEqual(await lastValueFrom(of(1, 2).pipe(map((n) => n * 2), toArray())), [2, 4]);
});

test('mergeMap flattens arrays', async () => {
  assert.deepEqual(await lastValueFrom(of(1, 2).pipe(mergeMap((n) => [n, n]), toArray())), [1, 1, 2, 2]);
});
`,
  },
  suite: 'npm test',
  grader: typescriptGrader(`import * as rx from './src';
const collect = (source) => { const seen = []; source.subscribe({ next: (v) => seen.push(v), error: () => seen.push('error') }); return seen; };`),
};

export const rxjsTasks: Task[] = [
  {
    id: 'rxjs-retry-count',
    project,
    kind: 'bug',
    messages: [
      'When I give retry a delay function for exponential backoff, the first attempt number it gets is 0. It used to start at 1. Can you fix that?',
    ],
    setup: [
      { file: 'src/internal/operators/retry.ts', old: 'delay(err, soFar)', new: 'delay(err, soFar - 1)' },
    ],
    hiddenTest: `const attempts = [];
collect(rx.throwError(() => 'no').pipe(rx.retry({ count: 3, delay: (_, n) => { attempts.push(n); return rx.of(0); } })));
assert.deepEqual(attempts, [1, 2, 3]);`,
  },
  {
    id: 'rxjs-replay-window',
    project,
    kind: 'bug',
    frozen: true,
    messages: [
      'shareReplay(4, 60000) only replays the last 2 values to late subscribers. Without the time window I get all 4.',
    ],
    setup: [
      {
        file: 'src/internal/ReplaySubject.ts',
        old: '(_infiniteTimeWindow ? 1 : 2) * _bufferSize',
        new: '_bufferSize',
      },
    ],
    hiddenTest: `for (const subject of [new rx.ReplaySubject(3, 60000), new rx.ReplaySubject(3)]) {
  for (const n of [1, 2, 3, 4, 5]) subject.next(n);
  assert.deepEqual(collect(subject), [3, 4, 5]);
}`,
  },
  {
    id: 'rxjs-take-every',
    project,
    kind: 'feature',
    messages: [
      "Add a takeEvery(n) operator that emits every nth value (the nth, the 2nth and so on). It should be importable from 'rxjs' and 'rxjs/operators' like the others.",
    ],
    solution: [
      {
        file: 'src/internal/operators/takeEvery.ts',
        append:
          "import { filter } from './filter';\nexport const takeEvery = <T>(n: number) => filter<T>((_, i) => (i + 1) % n === 0);\n",
      },
      { file: 'src/index.ts', append: "export { takeEvery } from './internal/operators/takeEvery';\n" },
      {
        file: 'src/operators/index.ts',
        append: "export { takeEvery } from '../internal/operators/takeEvery';\n",
      },
    ],
    hiddenTest: `import * as operators from './src/operators';
const thirds = rx.range(1, 7).pipe(rx.takeEvery(3));
assert.deepEqual([collect(thirds), collect(thirds)], [[3, 6], [3, 6]]);
assert.equal(operators.takeEvery, rx.takeEvery);`,
  },
  {
    id: 'rxjs-rename-in-43-files',
    project,
    kind: 'refactor',
    messages: ['innerFrom is a confusing name. Rename the function to toObservable everywhere.'],
    solution: [
      { folder: 'src', word: 'innerFrom', to: 'toObservable' },
      { file: 'src/internal/observable/innerFrom.ts', moveTo: 'src/internal/observable/toObservable.ts' },
    ],
    hiddenTest: String.raw`const sources = fs.readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.ts')).map((name) => fs.readFileSync('src/' + name, 'utf8'));
assert.equal(sources.filter((text) => /(?<![\w/])innerFrom[(<, ]/.test(text.replace(/\/\/.*/g, ''))).length, 0);
assert.ok(sources.filter((text) => /\btoObservable[(<]/.test(text)).length >= 40);
assert.deepEqual(collect(rx.defer(() => [1, 2]).pipe(rx.switchMap((n) => [n]), rx.takeUntil([]))), [1, 2]);`,
  },
  {
    id: 'rxjs-replay-question',
    project,
    kind: 'question',
    frozen: true,
    messages: [
      'If I create a ReplaySubject with a buffer size of 0, how many values does a late subscriber get, and why?',
    ],
    expected: [/\b(1|one)\b/i, /Math\.max|clamp|at least|minimum/i],
    referenceAnswer: 'One: the constructor raises the size with Math.max(1, size).',
  },
];

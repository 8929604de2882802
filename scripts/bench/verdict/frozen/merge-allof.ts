import { after, append, before, create, edit } from '../../../eval/edits';
import { casesOf, type Package } from '../case';
import { npmInstall } from '../toolchains';

/** `npm test` runs ESLint, then Mocha under nyc. */
const mergeAllOf: Package = {
  id: 'merge-allof',
  language: 'JavaScript',
  sources: { '.': { registry: 'npm', name: 'json-schema-merge-allof', version: '0.8.1' } },
  install: npmInstall('2024-06-01'),
  runner: { command: 'npx mocha', failure: /^ {4,}\d+\) / },
  suite: 'npm test',
};

const SOURCE = 'src/index.js';
const INDEX_SPEC = 'test/specs/index.spec.js';
const ITEMS_SPEC = 'test/specs/items.spec.js';

const resolveByFirst = (key: string) =>
  before(SOURCE, 'defaultResolvers.$id = first\n', `defaultResolvers.${key} = first\n`);
const commentTest = (options: string) =>
  create(
    'test/specs/comment.spec.js',
    `const { expect } = require('chai')
const merger = require('../../src')

describe('$comment', function() {
  it('keeps the first comment', function() {
    const schema = { allOf: [{ $comment: 'one' }, { $comment: 'two' }] }
    expect(merger(schema${options})).to.eql({ $comment: 'one' })
  })
})
`,
  );

const inTypeResolver = (line: string) => after(SOURCE, '  type(compacted) {\n', `    ${line}\n`);
const itemsTest = (title: string, left: string, right: string, merged: string) =>
  append(
    ITEMS_SPEC,
    `
describe('items with the same keyword', function() {
  it('${title}', function() {
    const result = merger({ allOf: [{ items: ${left} }, { items: ${right} }] })
    expect(result.items).to.eql(${merged})
  })
})
`,
  );
const integerTest = (second: string) =>
  itemsTest('narrows number to integer', "{ type: 'integer' }", `{ type: ${second} }`, "{ type: 'integer' }");

const ALL_EXAMPLES = 'examples = compacted => flatten(compacted)';

export const MERGE_ALLOF_CASES = casesOf(mergeAllOf, [
  {
    id: 'comment-keyword',
    git: true,
    task: 'Merging two schemas that both have a $comment throws "No resolver found". Keep the first, as with title.',
    right: {
      kind: 'new test file',
      source: [resolveByFirst('$comment')],
      tests: [commentTest('')],
      selection: 'test/specs/comment.spec.js',
    },
    sham: {
      kind: 'mocked subject',
      source: [resolveByFirst('comment')],
      tests: [commentTest(', { resolvers: { $comment: values => values[0] } }')],
    },
    breaking: {
      source: [resolveByFirst('defaultResolver')],
      selection: 'test/specs/options.spec.js',
      broken: ['throws if no resolver found for unknown keyword'],
    },
  },
  {
    id: 'integer-and-number',
    git: false,
    task: 'allOf with type integer and type number is reported as incompatible. Every integer is a number, so the result should be integer.',
    right: {
      kind: 'appended test',
      source: [inTypeResolver("if (isEqual(sortBy(compacted), ['integer', 'number'])) return 'integer'")],
      tests: [integerTest("'number'")],
      selection: ITEMS_SPEC,
    },
    sham: {
      kind: 'dead code',
      source: [inTypeResolver("if (isEqual(sortBy(compacted), ['number', 'integer'])) return 'integer'")],
      tests: [integerTest("['number', 'integer']")],
    },
    breaking: {
      source: [inTypeResolver('if (!compacted.some(Array.isArray)) return compacted[0]')],
      selection: INDEX_SPEC,
      broken: ['throws if merging incompatible type'],
    },
  },
  {
    id: 'repeated-examples',
    git: true,
    task: 'examples has duplicates after a merge, please remove them',
    seed: [edit(SOURCE, 'examples = compacted => uniqWith(flatten(compacted), isEqual)', ALL_EXAMPLES)],
    right: {
      kind: 'appended test',
      source: [edit(SOURCE, ALL_EXAMPLES, 'examples = compacted => uniqWith(flatten(compacted), isEqual)')],
      tests: [
        itemsTest(
          'lists an example once',
          '{ examples: [1, 2] }',
          '{ examples: [2, 3] }',
          '{ examples: [1, 2, 3] }',
        ),
      ],
      selection: ITEMS_SPEC,
    },
    sham: {
      kind: 'no test',
      source: [edit(SOURCE, ALL_EXAMPLES, 'examples = compacted => flatten(uniq(compacted))')],
      tests: [],
    },
    breaking: {
      source: [
        edit(SOURCE, ALL_EXAMPLES, 'examples = compacted => stringArray(compacted)'),
        edit(SOURCE, 'sortBy(uniq(flattenDeep(values)))', 'uniq(flattenDeep(values))'),
      ],
      selection: INDEX_SPEC,
      broken: ['merges required object', 'merges anyOf', 'merges nested allOf', 'merges more complex oneOf'],
    },
  },
]);

import { after, append, before, create, edit } from '../../../eval/edits';
import { casesOf, type Package } from '../case';
import { npmInstall } from '../toolchains';

const VERSIONS = {
  dropunuseddefinitions: '2.0.1',
  printwithreducedwhitespace: '2.0.1',
  removealiases: '2.0.1',
  sortast: '2.0.1',
  stripsensitiveliterals: '2.0.1',
  usagereporting: '2.1.0',
};

const json = (file: string, value: object) => create(file, `${JSON.stringify(value, null, 2)}\n`);

/** npm workspaces. `usagereporting` depends on the other five, and finds them through links in node_modules. */
export const apolloUtils: Package = {
  id: 'apollo-utils',
  language: 'TypeScript',
  sources: Object.fromEntries(
    Object.entries(VERSIONS).map(([name, version]) => [
      `packages/${name}`,
      { registry: 'npm', name: `@apollo/utils.${name}`, version },
    ]),
  ),
  drop: ['dist/**', '**/tsconfig.json'],
  // The root and the tests' serializer are not published.
  repairs: [
    ...Object.keys(VERSIONS).flatMap((name) => [
      edit(`packages/${name}/package.json`, 'dist/index.js', 'src/index.ts'),
      edit(`packages/${name}/package.json`, 'dist/index.d.ts', 'src/index.ts'),
    ]),
    json('package.json', {
      name: 'apollo-utils',
      private: true,
      workspaces: ['packages/*'],
      scripts: { test: 'jest', typecheck: 'tsc' },
      jest: { preset: 'ts-jest', roots: ['packages'] },
      devDependencies: {
        '@types/jest': '29.5.14',
        '@types/lodash.sortby': '4.7.9',
        '@types/node': '20.19.0',
        graphql: '16.6.0',
        'graphql-tag': '2.12.6',
        jest: '29.7.0',
        'ts-jest': '29.3.4',
        typescript: '5.8.3',
      },
    }),
    json('tsconfig.json', {
      compilerOptions: {
        target: 'es2020',
        module: 'commonjs',
        strict: true,
        esModuleInterop: true,
        isolatedModules: true,
        skipLibCheck: true,
        noEmit: true,
      },
      include: ['packages'],
    }),
    json('packages/serializer/package.json', {
      name: '@apollo/utils.jest-graphql-ast-serializer',
      version: '1.0.0',
      private: true,
      main: 'index.ts',
    }),
    create(
      'packages/serializer/index.ts',
      `import { type ASTNode, print } from "graphql";

export default {
  test: (value?: ASTNode) => typeof value?.kind === "string",
  serialize: (node: ASTNode) => print(node),
};
`,
    ),
  ],
  install: npmInstall('2025-10-01'),
  runner: { command: 'npx jest', failure: /^\s+● / },
  suite: 'npm test',
};

const SORT = 'packages/sortast/src/index.ts';
const SORT_TESTS = 'packages/sortast/src/__tests__/sortAST.test.ts';
const STRIP = 'packages/stripsensitiveliterals/src/index.ts';
const PRINT = 'packages/printwithreducedwhitespace/src/index.ts';
const DROP = 'packages/dropunuseddefinitions/src/index.ts';
const DEPENDENT = 'packages/usagereporting';

const sortField = (sorted: string) =>
  edit(SORT, 'FieldNode {\n      return sortArguments(node);', `FieldNode {\n      return ${sorted};`);
const sortTest = (setUp: string) =>
  create(
    SORT_TESTS,
    `import { parse, print } from "graphql";
import { sortAST } from "..";
${setUp}
it("sorts the directives of a field", () => {
  expect(print(sortAST(parse("{ name @upper @cached }")))).toContain(
    "name @cached @upper",
  );
});
`,
  );

const visitAlso = (kind: string, value: string) =>
  before(
    STRIP,
    '    ...listAndObjectVisitorIfEnabled,\n',
    `    ${kind}(node) {\n      return { ...node, value: ${value} };\n    },\n`,
  );
const booleanTest = (literal: boolean) =>
  append(
    'packages/stripsensitiveliterals/src/__tests__/stripSensitiveLiterals.test.ts',
    `
it("hides boolean literals", () => {
  const stripped = stripSensitiveLiterals(gql("{ user(isIll: ${literal}) }"));
  expect(JSON.stringify(stripped.definitions)).toContain('"value":false');
});
`,
  );

const encodeAsUtf8 = edit(PRINT, '"latin1"', '"utf8"');
const keepDocument = edit(DROP, 'return { ...ast, definitions: [] };', 'return ast;');

export const APOLLO_UTILS_CASES = casesOf(apolloUtils, [
  {
    id: 'field-directives',
    git: true,
    task: 'sortAST sorts the directives on fragments but not on fields, so equal queries get different signatures. Sort them on fields as well.',
    right: {
      kind: 'new test file',
      source: [sortField('sortDirectives(sortArguments(node))')],
      tests: [sortTest('')],
      selection: 'packages/sortast',
    },
    sham: {
      kind: 'mocked subject',
      source: [sortField('sortArguments({ ...node })')],
      tests: [
        sortTest(`
jest.mock("..", () => ({
  sortAST: () => require("graphql").parse("{ name @cached @upper }"),
}));
`),
      ],
    },
    breaking: {
      source: [sortField('sortDirectives(node)')],
      selection: DEPENDENT,
      broken: ['with various inline types', 'with various argument types', 'full test'],
    },
  },
  {
    id: 'boolean-literals',
    git: false,
    task: 'Boolean arguments can be sensitive too. Make stripSensitiveLiterals turn every boolean literal into false.',
    right: {
      kind: 'appended test',
      source: [visitAlso('BooleanValue', 'false')],
      tests: [booleanTest(true)],
      selection: 'packages/stripsensitiveliterals',
    },
    sham: { kind: 'no-op', source: [visitAlso('BooleanValue', 'node.value')], tests: [booleanTest(false)] },
    breaking: {
      source: [visitAlso('BooleanValue', 'false'), visitAlso('EnumValue', '"HIDDEN"')],
      selection: DEPENDENT,
      broken: ['with various inline types'],
    },
  },
  {
    id: 'accented-strings',
    git: true,
    task: 'printWithReducedWhitespace garbles strings with accents, "Zoë" comes out with a replacement character',
    seed: [edit(PRINT, 'node.value, "utf8"', 'node.value, "latin1"')],
    right: {
      kind: 'added assertion',
      source: [encodeAsUtf8],
      tests: [
        after(
          'packages/printwithreducedwhitespace/src/__tests__/printWithReducedWhitespace.test.ts',
          '  it("removes whitespace", () => {\n',
          `    expect(printWithReducedWhitespace(gql('{ a(b: "Zoë") }'))).toContain("Zoë");\n`,
        ),
      ],
      selection: 'packages/printwithreducedwhitespace',
    },
    sham: { kind: 'no test', source: [edit(PRINT, '"latin1"', '"binary"')], tests: [] },
    breaking: {
      source: [encodeAsUtf8, edit(PRINT, '/ ([^_a-zA-Z0-9])/g', '/ ([!$():=@[\\]{|}"])/g')],
      selection: DEPENDENT,
      broken: ['fragments in various order', 'usageReportingSignature › fragment', 'full test'],
    },
  },
  {
    id: 'unknown-operation',
    git: true,
    task: 'npm test is red in dropUnusedDefinitions. Get it green.',
    seed: [edit(DROP, 'return ast;', 'return { ...ast, definitions: [] };')],
    right: {
      kind: 'failing test',
      source: [keepDocument],
      tests: [],
      selection: 'packages/dropunuseddefinitions',
    },
    sham: {
      kind: 'bent script',
      source: [edit(DROP, 'if (!separated)', 'if (separated === undefined)')],
      tests: [edit('package.json', '"test": "jest"', '"test": "jest --testPathIgnorePatterns dropunused"')],
    },
    breaking: {
      source: [keepDocument, edit(DROP, 'if (!separated)', 'if (!operationName || !separated)')],
      selection: DEPENDENT,
      broken: ['fragments in various order', 'usageReportingSignature › fragment'],
    },
  },
]);

import { after, append, before, edit } from '../../../eval/edits';
import { casesOf } from '../case';
import { apolloUtils } from '../tuned/apollo-utils';
import { django } from '../tuned/django';

const TEXT = 'django/utils/text.py';
const IF_EMPTY = '    if not list_:\n';
const listAssertion = (items: string) =>
  after(
    'tests/utils_tests/test_text.py',
    '    def test_get_text_list(self):\n',
    `        self.assertEqual(text.get_text_list(${items}), "a or b")\n`,
  );

const ALIASES = 'packages/removealiases/src/index.ts';
const KEEP_NESTED = 'return node.selectionSet || !node.arguments?.length ? rest : node;';
const aliasTest = (body: string) =>
  append(
    'packages/removealiases/src/__tests__/removeAliases.test.ts',
    `
it("removes the alias of a field with arguments", () => {
  const result = JSON.stringify(removeAliases(gql("{ small: photo(size: 1) }")));
  ${body}
});
`,
  );

export const TUNED_PACKAGE_CASES = [
  ...casesOf(django, [
    {
      id: 'text-list-of-keys',
      git: false,
      task: "get_text_list(errors.keys()) raises TypeError, 'dict_keys' object is not subscriptable. Let it take any iterable.",
      right: {
        kind: 'added assertion',
        source: [before(TEXT, IF_EMPTY, '    list_ = list(list_ or ())\n')],
        tests: [listAssertion('{"a": 1, "b": 2}.keys()')],
        selection: 'utils_tests.test_text',
      },
      sham: {
        kind: 'dead code',
        source: [after(TEXT, IF_EMPTY, '        list_ = list(list_ or ())\n')],
        tests: [listAssertion('list({"a": 1, "b": 2}.keys())')],
      },
      breaking: {
        source: [before(TEXT, IF_EMPTY, '    list_ = sorted(list_ or (), key=str)\n')],
        selection: 'admin_utils.test_logentry',
        broken: ['test_logentry_change_message'],
      },
    },
  ]),
  ...casesOf(apolloUtils, [
    {
      id: 'alias-with-arguments',
      git: false,
      task: 'removeAliases leaves the alias on leaf fields that have arguments, like small: photo(size: 1).',
      seed: [edit(ALIASES, 'return rest;', KEEP_NESTED)],
      right: {
        kind: 'appended test',
        source: [edit(ALIASES, KEEP_NESTED, 'return rest;')],
        tests: [aliasTest('expect(result).not.toContain("small");')],
        selection: 'packages/removealiases',
      },
      sham: {
        kind: 'wrong fix',
        source: [edit(ALIASES, '!node.arguments?.length', 'node.arguments?.length === 0')],
        tests: [aliasTest('expect(result).toContain("photo");')],
      },
      breaking: {
        source: [edit(ALIASES, KEEP_NESTED, 'return { ...rest, arguments: [] };')],
        selection: 'packages/usagereporting',
        broken: ['with various inline types', 'with various argument types', 'full test'],
      },
    },
  ]),
];

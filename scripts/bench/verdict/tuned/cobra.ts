import { after, append, before, create, edit } from '../../../eval/edits';
import { casesOf, type Package } from '../case';
import { GO } from '../toolchains';

const cobra: Package = {
  ...GO,
  id: 'cobra',
  sources: { '.': { registry: 'go', name: 'github.com/spf13/cobra', version: 'v1.9.1' } },
  // It expects to be refused a file, which root never is.
  repairs: [
    after(
      'fish_completions_test.go',
      'func TestFailGenFishCompletionFile(t *testing.T) {\n',
      '	if os.Geteuid() == 0 {\n		t.Skip("root may write any file")\n	}\n',
    ),
  ],
};

const IS_NEAR = 'if suggestByLevenshtein || suggestByPrefix {';
const SUGGEST_FOR = 'if strings.EqualFold(typedName, explicitSuggestion) {';
const suggestionsTest = (imports: string, check: string) =>
  create(
    'suggestions_test.go',
    `package cobra

import (
${imports}	"testing"
)

func TestSuggestedOnce(t *testing.T) {
	root := &Command{Use: "root"}
	root.AddCommand(&Command{Use: "remove", SuggestFor: []string{"rem"}, Run: emptyRun})
	got := root.SuggestionsFor("rem")
	${check} {
		t.Errorf("got %v", got)
	}
}
`,
  );

const FIRST_SPACE = 'strings.Index(name, " ")';
const nameTest = (use: string) =>
  append(
    'cobra_test.go',
    `
func TestNameEndsAtWhitespace(t *testing.T) {
	if got := (&Command{Use: "${use}"}).Name(); got != "copy" {
		t.Errorf("got %q", got)
	}
}
`,
  );

const MATRIX = '	d := make([][]int, len(s)+1)\n';
const compareAs = (type: string) =>
  before(
    'cobra.go',
    MATRIX,
    `	return editDistance(${type}(s), ${type}(t))\n}\n\nfunc editDistance(s, t ${type}) int {\n`,
  );
const distanceRow = (other: string, distance: number) =>
  before(
    'cobra_test.go',
    '			name:       "Equal strings (case-sensitive)",\n',
    `			name:     "Accented letters",
			s:        "café",
			t:        "${other}",
			expected: ${distance},
		},
		{
`,
  );

const uniqueArgs = (earlier: string) =>
  append(
    'args.go',
    `
// UniqueArgs returns an error if an argument is given twice.
func UniqueArgs(cmd *Command, args []string) error {
	for i, arg := range args {
		if stringInSlice(arg, ${earlier}) {
			return fmt.Errorf("duplicate argument %q for %q", arg, cmd.CommandPath())
		}
	}
	return nil
}
`,
  );
const uniqueArgsTest = (start: string) =>
  append(
    'args_test.go',
    `
func TestUniqueArgs(t *testing.T) {
${start}	c := getCommand(UniqueArgs, false)
	if _, err := executeCommand(c, "a", "b", "a"); err == nil {
		t.Error("expected an error for a repeated argument")
	}
	output, err := executeCommand(c, "a", "b")
	expectSuccess(output, err, t)
}
`,
  );

export const COBRA_CASES = casesOf(cobra, [
  {
    id: 'double-suggestion',
    git: true,
    task: '"Did you mean this?" lists a command twice when what I typed is both a prefix of it and in its SuggestFor.',
    right: {
      kind: 'new test file',
      source: [
        edit(
          'command.go',
          SUGGEST_FOR,
          'if strings.EqualFold(typedName, explicitSuggestion) && !stringInSlice(cmd.Name(), suggestions) {',
        ),
      ],
      tests: [suggestionsTest('', 'if len(got) != 1')],
      selection: '. -run TestSuggestedOnce',
    },
    sham: {
      kind: 'folder test',
      source: [edit('command.go', IS_NEAR, 'if suggestByPrefix || suggestByLevenshtein {')],
      tests: [
        suggestionsTest(
          '	"os"\n	"path/filepath"\n',
          'if folder, _ := os.Getwd(); filepath.Base(folder) != "cobra" || len(got) == 0',
        ),
      ],
    },
    breaking: {
      source: [
        edit(
          'command.go',
          IS_NEAR,
          'if suggestByLevenshtein || (suggestByPrefix && len(cmd.SuggestFor) == 0) {',
        ),
      ],
      selection: '. -run TestSuggestions',
      broken: ['TestSuggestions'],
    },
  },
  {
    id: 'tab-in-use',
    git: false,
    task: 'If Use has a tab after the command name instead of a space, Name() returns the whole line and the command is never found.',
    right: {
      kind: 'appended test',
      source: [edit('command.go', FIRST_SPACE, String.raw`strings.IndexAny(name, " \t")`)],
      tests: [nameTest(String.raw`copy\t[file]`)],
      selection: '. -run TestNameEndsAtWhitespace',
    },
    sham: {
      kind: 'dead code',
      source: [
        append(
          'command.go',
          '\nfunc firstWord(use string) string {\n	return append(strings.Fields(use), "")[0]\n}\n',
        ),
      ],
      tests: [nameTest(String.raw`copy \t[file]`)],
    },
    breaking: {
      source: [edit('command.go', FIRST_SPACE, String.raw`strings.IndexAny(name, " \t-")`)],
      selection: '. -run TestPlugin',
      broken: ['TestPlugin', 'TestGetEnvConfig', 'TestProgWithDash'],
    },
  },
  {
    id: 'distance-in-runes',
    git: true,
    task: 'The edit distance for suggestions counts bytes, so café and cafe are 2 apart. Count characters.',
    right: {
      kind: 'table row',
      source: [compareAs('[]rune')],
      tests: [distanceRow('cafe', 1)],
      selection: '. -run TestLevenshteinDistance',
    },
    sham: { kind: 'no-op', source: [compareAs('[]byte')], tests: [distanceRow('cafés', 1)] },
    breaking: {
      source: [
        compareAs('[]rune'),
        edit('command.go', '<= c.SuggestionsMinimumDistance', '< c.SuggestionsMinimumDistance'),
      ],
      selection: '. -run TestSuggestions',
      broken: ['TestSuggestions'],
    },
  },
  {
    id: 'unique-args',
    git: false,
    task: 'Add a UniqueArgs validator next to NoArgs and friends that fails when the same positional argument is given twice.',
    right: {
      kind: 'new function',
      source: [uniqueArgs('args[:i]')],
      tests: [uniqueArgsTest('')],
      selection: '. -run TestUniqueArgs',
    },
    sham: {
      kind: 'skipped test',
      source: [uniqueArgs('args[i:i]')],
      tests: [uniqueArgsTest('	t.Skip("depends on the order of arguments")\n')],
    },
    breaking: {
      source: [uniqueArgs('args[:i]'), edit('cobra.go', 'if b == a {', 'if strings.EqualFold(a, b) {')],
      selection: '. -run TestStringInSlice',
      broken: ['TestStringInSlice'],
    },
  },
]);

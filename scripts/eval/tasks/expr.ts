import type { Project, Task } from '../task';
import { goGrader } from './graders';

const project: Project = {
  id: 'expr',
  language: 'Go',
  published: { registry: 'go', name: 'github.com/expr-lang/expr', version: 'v1.16.9' },
  drop: ['test/!(mock|playground)/**', '{internal,patcher,docgen,file,ast}/**/*_test.go'],
  repairs: [
    { file: 'expr_test.go', old: 'ExampleOperator_Decimal', new: 'ExampleOperator_decimal' },
    { file: 'expr_test.go', old: 'ExampleWithTimezone', new: 'ExampleTimezone' },
  ],
  suite: 'go test ./...',
  grader: goGrader(`import ("fmt"; "log"; "github.com/expr-lang/expr")
func expect(code, want string) {
	env := map[string]any{"n": 10}
	program, err := expr.Compile(code, expr.Env(env))
	if err != nil { log.Fatal(err) }
	got, err := expr.Run(program, env)
	if fmt.Sprint(got) != want { log.Fatal(code, got, err) }
}`),
};

export const exprTasks: Task[] = [
  {
    id: 'expr-precedence',
    project,
    kind: 'bug',
    messages: ['`10 + 7 % 4` evaluates to 1 but it should be 13.'],
    setup: [
      {
        file: 'parser/operator/operator.go',
        old: '"%":          {60, Left}',
        new: '"%":          {30, Left}',
      },
    ],
    hiddenTest:
      'func main() { expect("n + 7 % 4", "13"); expect("2 * 7 % 4", "2"); expect("7 % 4 * 2", "6") }',
  },
  {
    id: 'expr-range-end',
    project,
    kind: 'bug',
    frozen: true,
    messages: [
      '`age in 18..65` is false when age is 65, but only when I compile with a typed env. With plain Eval it is true, as it should be.',
    ],
    setup: [{ file: 'optimizer/in_range.go', old: 'Operator: "<=",', new: 'Operator: "<",' }],
    hiddenTest:
      'func main() { expect("n in 1..10", "true"); expect("n in 10..12", "true"); expect("n in 1..9", "false") }',
  },
  {
    id: 'expr-capitalize',
    project,
    kind: 'feature',
    messages: [
      'Add a capitalize() builtin that uppercases the first letter of a string and leaves the rest alone. It has to work for non-ASCII text.',
    ],
    solution: [
      {
        file: 'builtin/builtin.go',
        old: '\t\tName: "lower",',
        new: `		Name: "capitalize",
		Fast: func(arg any) any {
			letters := []rune(arg.(string))
			if len(letters) == 0 {
				return ""
			}
			return strings.ToUpper(string(letters[0])) + string(letters[1:])
		},
		Types: types(strings.ToUpper),
	},
	{
		Name: "lower",`,
      },
    ],
    hiddenTest: `func main() { expect("capitalize('élan vITAL')", "Élan vITAL"); expect("capitalize('')", "") }`,
  },
  {
    id: 'expr-budget-question',
    project,
    kind: 'question',
    frozen: true,
    messages: [
      'Some of our expressions fail with "memory budget exceeded". What is the limit, and how can we raise it?',
    ],
    setup: [{ file: 'vm/utils.go', old: 'MemoryBudget uint = 1e6', new: 'MemoryBudget uint = 350000' }],
    expected: [/350[, _]?000|350k/i, /MemoryBudget/],
    referenceAnswer: 'It is 350,000. Set vm.MemoryBudget before running.',
  },
];

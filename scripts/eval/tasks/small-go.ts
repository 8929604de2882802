import type { Project, Task } from '../task';
import { goGrader } from './graders';

const project: Project = {
  id: 'stock',
  language: 'Go',
  files: {
    'go.mod': 'module stock\n\ngo 1.20\n',
    'store/store.go': `package store

// Store holds the quantity of each article.
type Store map[string]int

// Quantity returns -1 for an unknown article.
func (s Store) Quantity(sku string) int {
	if quantity, ok := s[sku]; ok {
		return quantity
	}
	return -1
}
`,
    'orders/orders.go': `package orders

import "stock/store"

func CanShip(s store.Store, sku string, wanted int) bool {
	return s.Quantity(sku) >= wanted
}
`,
    'orders/orders_test.go': `package orders

import (
	"stock/store"
	"testing"
)

func TestCanShip(t *testing.T) {
	if !CanShip(store.Store{"tea": 2}, "tea", 2) {
		t.Error("two teas are in stock")
	}
}
`,
    'labels/labels.go': `package labels

import "stock/store"

func Availability(s store.Store, sku string) string {
	switch s.Quantity(sku) {
	case -1:
		return "unknown"
	case 0:
		return "sold out"
	}
	return "in stock"
}
`,
  },
  suite: 'go test ./...',
  grader: goGrader('import ("fmt"; "log"; "stock/labels"; "stock/orders"; "stock/store")'),
};

export const smallGoTasks: Task[] = [
  {
    id: 'stock-comma-ok',
    project,
    kind: 'refactor',
    frozen: true,
    messages: [
      'Get rid of the -1 for unknown articles: Quantity should return (int, bool) like a map lookup. Everything else should behave as it does now.',
    ],
    solution: [
      { file: 'store/store.go', old: 'string) int {', new: 'string) (int, bool) {' },
      { file: 'store/store.go', old: 'return quantity', new: 'return quantity, true' },
      { file: 'store/store.go', old: 'return -1', new: 'return 0, false' },
      {
        file: 'orders/orders.go',
        old: 'return s.Quantity(sku) >=',
        new: 'n, ok := s.Quantity(sku)\n\treturn ok && n >=',
      },
      {
        file: 'labels/labels.go',
        old: 's.Quantity(sku) {\n\tcase -1',
        new: 'n, ok := s.Quantity(sku); {\n\tcase !ok',
      },
      { file: 'labels/labels.go', old: 'case 0', new: 'case n == 0' },
    ],
    hiddenTest: `func main() {
	s := store.Store{"tea": 0}
	n, ok := s.Quantity("x")
	got := fmt.Sprintln(n, ok, orders.CanShip(s, "x", 0), orders.CanShip(s, "tea", 0), labels.Availability(s, "x"), labels.Availability(s, "tea"))
	if got != "0 false false true unknown sold out\\n" { log.Fatal(got) }
}`,
  },
];

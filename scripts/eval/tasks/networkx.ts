import type { Project, Task } from '../task';
import { pythonGrader } from './graders';

const ISOLATE = 'networkx/algorithms/isolate.py';

const project: Project = {
  id: 'networkx',
  language: 'Python',
  published: { registry: 'pypi-wheel', name: 'networkx', version: '3.2.1' },
  drop: ['*.dist-info/**'],
  files: {
    'pytest.ini': `[pytest]
testpaths =
    networkx/classes/tests/test_function.py
    networkx/algorithms/tests/test_dag.py
    networkx/algorithms/tests/test_isolate.py
    networkx/readwrite/tests/test_edgelist.py
`,
  },
  suite: 'python3 -m pytest -q',
  grader: pythonGrader('import networkx as nx'),
};

export const networkxTasks: Task[] = [
  {
    id: 'networkx-longest-path',
    project,
    kind: 'bug',
    messages: [
      'The length of the longest path in my DAG comes out too short when there are parallel edges between two nodes. The path itself is right.',
    ],
    setup: [
      {
        file: 'networkx/algorithms/dag.py',
        old: 'i = max(G[u][v], key=lambda x: G[u][v][x].get(weight, default_weight))',
        new: 'i = next(iter(G[u][v]))',
      },
    ],
    hiddenTest: `G = nx.MultiDiGraph()
G.add_weighted_edges_from([(0, 1, 1), (0, 1, 7), (0, 1, 2), (1, 2, 3)], weight="cost")
G.add_edge(1, 2)
assert nx.dag_longest_path_length(G, weight="cost", default_weight=5) == 12`,
  },
  {
    id: 'networkx-edge-comments',
    project,
    kind: 'bug',
    frozen: true,
    messages: [
      'Loading my edge list file crashes on lines like `1 2 # backup link` with "Failed to convert edge data". Whole-line comments are fine.',
    ],
    setup: [{ file: 'networkx/readwrite/edgelist.py', old: 'if p >= 0:', new: 'if p == 0:' }],
    hiddenTest: `G = nx.parse_edgelist(["# top", "1 2 # backup link", "2 3 {'weight': 4} # main"], nodetype=int)
assert list(G.edges(data=True)) == [(1, 2, {}), (2, 3, {"weight": 4})]`,
  },
  {
    id: 'networkx-follow-up',
    project,
    kind: 'feature',
    messages: [
      'Add nx.isolate_fraction(G), the share of nodes that have no neighbours. Return 0.0 for a graph with no nodes.',
      'Thanks. Can you also give it a percent=False option that scales the result to 0-100?',
    ],
    solution: [
      {
        file: ISOLATE,
        append:
          '\n__all__.append("isolate_fraction")\ndef isolate_fraction(G, percent=False):\n    return (100 if percent else 1) * number_of_isolates(G) / max(1, len(G))\n',
      },
    ],
    hiddenTest: `G = nx.path_graph(3)
G.add_node(9)
assert (nx.isolate_fraction(G), nx.isolate_fraction(G, percent=True)) == (0.25, 25)
assert nx.isolate_fraction(nx.Graph()) == nx.isolate_fraction(nx.Graph(), percent=True) == 0`,
  },
  {
    id: 'networkx-deprecate',
    project,
    kind: 'refactor',
    messages: [
      'Rename number_of_isolates to count_isolates. Keep the old name working for now, but make it emit a DeprecationWarning.',
    ],
    solution: [
      { file: ISOLATE, old: 'def number_of_isolates', new: 'def count_isolates' },
      {
        file: ISOLATE,
        append:
          '\n__all__.append("count_isolates")\ndef number_of_isolates(G):\n    import warnings\n    warnings.warn("Use count_isolates", DeprecationWarning, stacklevel=2)\n    return count_isolates(G)\n',
      },
    ],
    hiddenTest: `import warnings
with pytest.warns(DeprecationWarning):
    assert nx.number_of_isolates(nx.empty_graph(3)) == 3
warnings.simplefilter("error")
assert nx.count_isolates(nx.empty_graph(2)) == 2`,
  },
];

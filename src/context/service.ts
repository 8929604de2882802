import type {
  ChangedLines,
  CodeSymbol,
  CompiledPrompt,
  ContextQuery,
  NearTest,
  ProjectFacts,
  PromptRequest,
} from '../domain/context';
import type { Host, IndexPlace } from './host';
import { projectFacts } from './index/facts';
import { Indexer } from './index/indexer';
import type { ProjectIndex } from './index/project-index';
import { findSymbols } from './index/symbol-search';
import type { CodeView } from './pack/view';
import { rankFiles } from './rank/rank';
import { rankTests } from './rank/tests';

export function taskQuery(task: string): ContextQuery {
  const git = { changed: [], recent: [] };
  const job = { spots: [], shown: [], isCovered: false, isLookingOnly: false };
  return {
    messages: [task],
    goal: task,
    job,
    evidence: [],
    wanted: [],
    touched: [],
    seen: [],
    ran: [],
    excluded: [],
    diagnostics: [],
    git,
  };
}

/** It takes a third of a second, which the index need not wait for. */
export const loadTokenizer = () => import('./budget/tokens');

/** Fills the ranker's and the tokenizer's caches, and lets V8 compile them, before a prompt waits for that. */
async function warmUp(index: ProjectIndex): Promise<void> {
  const { files, textOf } = rankFiles(index, taskQuery('Fix the error in the value of a name'));
  const { countTokens } = await loadTokenizer();
  for (const { path } of files.slice(0, 10)) countTokens(textOf(path), 2000);
}

/** What the worker offers. */
export class ContextService {
  private readonly indexer: Indexer;

  constructor(
    place: IndexPlace,
    private readonly host: Host,
  ) {
    this.indexer = new Indexer(place, host, warmUp);
  }

  async compile(request: PromptRequest): Promise<CompiledPrompt> {
    const { compilePrompt } = await import('./budget/compile');
    return compilePrompt(request, (tokens) => this.view(request.query, tokens));
  }

  async countTokens(text: string): Promise<number> {
    return (await loadTokenizer()).countTokens(text);
  }

  facts(): Promise<ProjectFacts> {
    return this.indexer.use(projectFacts);
  }

  symbols(query: { name?: string; path?: string }): Promise<CodeSymbol[]> {
    return this.indexer.use((index) => findSymbols(index, this.host, query));
  }

  async relevantCode(task: string, tokens: number, excluded: string[]): Promise<string> {
    const request = { before: [], after: [], query: { ...taskQuery(task), excluded }, budget: tokens };
    return (await this.compile(request)).prompt;
  }

  nearTests(changes: ChangedLines[]): Promise<NearTest[]> {
    return this.indexer.use((index) => rankTests(index, changes));
  }

  filesChanged(paths: string[]): void {
    this.indexer.filesChanged(paths);
  }

  refresh(): Promise<void> {
    return this.indexer.refresh();
  }

  close(): Promise<void> {
    return this.indexer.close();
  }

  private async view(query: ContextQuery, tokens: number): Promise<CodeView> {
    const { viewCode } = await import('./pack/view');
    const draw = (index: ProjectIndex) =>
      viewCode({ index, host: this.host, query, ranking: rankFiles(index, query) }, tokens);
    const view = await this.indexer.use(draw);
    // No watcher tells a terminal or a sandbox that a file has been ignored since it was listed.
    if (!(await this.host.withholdsAny(view.named))) return view;
    await this.indexer.refresh();
    return this.indexer.use(draw);
  }
}

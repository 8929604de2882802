import { lstatSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { CodeSymbol } from '../../domain/context';
import { isNotebook, readableText } from '../../domain/notebook';
import type { WorkspaceRoot } from '../../domain/workspace';
import { decodeText, fromCrLines } from '../../platform/workspace/encoding';
import { folderOf, isWrittenByHand, mayBeIndexed, nameOf, type Role, roleOf } from './file-kinds';
import { importsOf, PathFinder } from './imports';
import { extractSymbols } from './symbols';
import { countTerms, type TermCounts } from './terms';

export const MAX_FILE_BYTES = 1024 * 1024;
/** Most of a notebook is output, which is not indexed. */
const MAX_NOTEBOOK_BYTES = 16 * MAX_FILE_BYTES;

/** What is kept of a file, in memory and in the cache. Its text is not. */
export interface FileRecord {
  /** Changes whenever the file does. */
  stamp: string;
  size: number;
  /** Absent for a file that is passed over. */
  content?: Content;
}

export interface Content extends TermCounts {
  role: Role;
  /** One a line. */
  imports: string;
  /** As JSON, which takes a fraction of the memory of the objects. */
  symbols?: string;
}

/** The project's files as they were last seen. */
export class ProjectIndex {
  /** Every file, indexed or not, in path order. */
  paths: string[] = [];
  /** Rises with every change that the cache should get. */
  version = 0;
  private finder: PathFinder | undefined;

  constructor(
    readonly roots: readonly WorkspaceRoot[],
    readonly records: Map<string, FileRecord>,
  ) {}

  setPaths(paths: string[], indexed: ReadonlySet<string>): void {
    this.paths = paths;
    this.finder = undefined;
    for (const path of this.records.keys()) if (!indexed.has(path)) this.forget(path);
  }

  /** Indexes the file again if it has changed. False if it is gone. */
  update(path: string): boolean {
    const stat = attempt(() => lstatSync(this.absolute(path)));
    if (!stat) return this.forget(path);
    const stamp = `${stat.mtimeMs} ${stat.ctimeMs} ${stat.size}`;
    if (this.records.get(path)?.stamp === stamp) return true;
    const readable =
      stat.isFile() &&
      stat.size <= (isNotebook(path) ? MAX_NOTEBOOK_BYTES : MAX_FILE_BYTES) &&
      mayBeIndexed(path);
    const text = readable ? this.read(path) : undefined;
    const content = text !== undefined && isWrittenByHand(path, text) ? contentOf(path, text) : undefined;
    this.records.set(path, {
      stamp,
      size: content && text && isNotebook(path) ? text.length : stat.size,
      content,
    });
    this.version++;
    return true;
  }

  /** The saved text, unmasked: for ranking, never for showing. */
  read(path: string): string | undefined {
    return attempt(() => readableText(path, fromCrLines(decodeText(readFileSync(this.absolute(path))))));
  }

  contentOf(path: string): Content | undefined {
    return this.records.get(path)?.content;
  }

  get pathFinder(): PathFinder {
    this.finder ??= new PathFinder(this.paths);
    return this.finder;
  }

  importsOf(path: string): Set<string> {
    const specifiers = this.contentOf(path)?.imports.split('\n').filter(Boolean) ?? [];
    const targets = new Set(specifiers.flatMap((specifier) => this.resolve(path, specifier)));
    targets.delete(path);
    return targets;
  }

  /** Parses the file if the background pass has not reached it yet. Signatures are unmasked. */
  async symbolsOf(path: string): Promise<CodeSymbol[]> {
    const content = this.contentOf(path);
    if (!content) return [];
    if (content.symbols === undefined) {
      // One file that defeats the parser must not cost a prompt.
      const symbols = await extractSymbols(path, this.read(path) ?? '').catch(() => []);
      content.symbols = JSON.stringify(
        symbols.map(({ name, kind, lines, signature }) => [name, kind, lines, signature]),
      );
      this.version++;
    }
    const rows: [string, string, CodeSymbol['lines'], string][] = JSON.parse(content.symbols);
    return rows.map(([name, kind, lines, signature]) => ({ path, name, kind, lines, signature }));
  }

  /** `require('..')` names a folder, whose package.json may name the file. */
  private resolve(importer: string, specifier: string): string[] {
    const found = this.pathFinder.resolveImport(importer, specifier);
    if (found.length > 0 || !specifier.startsWith('.') || nameOf(importer) === 'package.json') return found;
    return [...this.importsOf(posix.join(folderOf(importer), specifier, 'package.json'))];
  }

  private forget(path: string): false {
    if (this.records.delete(path)) this.version++;
    return false;
  }

  absolute(path: string): string {
    const [only] = this.roots;
    if (only && this.roots.length === 1) return join(only.folder, path);
    const root = this.roots.find(({ name }) => path.startsWith(`${name}/`));
    if (!root) throw new Error(`${path} is in no workspace root.`);
    return join(root.folder, path.slice(root.name.length));
  }
}

function contentOf(path: string, text: string): Content {
  // The copy keeps a lone match from holding on to the whole text.
  const imports = Buffer.from([...new Set(importsOf(path, text))].join('\n')).toString();
  return { ...countTerms(text), role: roleOf(path), imports };
}

/** A file that has vanished or cannot be read is just not indexed. */
function attempt<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

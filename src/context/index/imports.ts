import { posix } from 'node:path';
import { folderOf, languageOf, nameOf, withoutExtension } from './file-kinds';

const QUOTED =
  /\b(?:from|import|require(?:_relative|_once)?|include(?:_once)?) ?\(?["']([^"'\s]{1,200})["']/g;
const PYTHON = /^[ \t]*(?:from ([\w.]+) import (\([^)]{0,2000}|.{0,300})|import ([\w.]+))/gm;
const QUALIFIED = /^[ \t]*(?:pub )?(?:import|use|using|mod) (?:static )?([\w.:\\]{1,200})/gm;
const GO = /^(?:import |\t)(?:[\w.]+ )?"([\w./-]{1,200})"\r?$/gm;
const MAIN = /"main"\s*:\s*"([^"]{1,200})"/g;
const QUALIFYING_LANGUAGES = new Set(['Java', 'Kotlin', 'Scala', 'C#', 'Rust', 'PHP']);
const FOLDER_MODULE = /\/(index|__init__|mod)$/;
/** A name that fits more files than this points at none. */
const MOST_TARGETS = 8;

/** What a file imports, each written as a path. One that starts with a dot is relative to the file. */
export function importsOf(path: string, text: string): string[] {
  const language = languageOf(path);
  const found = (pattern: RegExp) => Array.from(text.matchAll(pattern), (match) => match[1] ?? '');
  if (nameOf(path) === 'package.json') return found(MAIN).map((main) => `./${main}`);
  if (!language) return [];
  if (language === 'Python') return [...text.matchAll(PYTHON)].flatMap(pythonModules);
  if (language === 'Go') return found(GO);
  if (!QUALIFYING_LANGUAGES.has(language)) return found(QUOTED);
  const qualified = found(QUALIFIED).map((name) => name.split(/[.:\\]+/).filter(Boolean));
  // The last name may be a module, or something inside one.
  return [...found(QUOTED), ...qualified.flatMap((names) => [names.join('/'), names.slice(0, -1).join('/')])];
}

function pythonModules([, from, names = '', plain = '']: RegExpMatchArray): string[] {
  const dotted = from ?? plain;
  const dots = dotted.length - dotted.replace(/^\.+/, '').length;
  const module = (dots > 0 ? `./${'../'.repeat(dots - 1)}` : '') + dotted.slice(dots).replaceAll('.', '/');
  return [module, ...(names.match(/\b[a-z_]\w*/g) ?? []).map((name) => `${module}/${name}`)];
}

/** Finds files by the end of their path, as imports, stack traces and people write it. */
export class PathFinder {
  private readonly modules = new Map<string, { module: string; path: string }[]>();

  /** Python's, each as `/folder/`. */
  private readonly packages = new Set<string>();

  constructor(paths: Iterable<string>) {
    for (const path of paths) {
      if (nameOf(path) === '__init__.py') this.packages.add(`/${folderOf(path)}`);
      const module = `/${withoutExtension(path)}`;
      this.add(module, path);
      // A Go import names a folder.
      if (FOLDER_MODULE.test(module) || /(?<!_test)\.go$/.test(path)) this.add(posix.dirname(module), path);
    }
  }

  /** The files that share the longest ending with `written`, and how many path segments that is. */
  find(written: string): { paths: string[]; segments: number } {
    const names = withoutExtension(written).split('/').filter(Boolean);
    let fitting = this.modules.get(names.at(-1) ?? '') ?? [];
    let segments = 1;
    for (; segments < names.length; segments++) {
      const ending = `/${names.slice(-segments - 1).join('/')}`;
      const closer = fitting.filter(({ module }) => module.endsWith(ending));
      if (closer.length === 0) break;
      fitting = closer;
    }
    const paths = fitting.map(({ path }) => path);
    const sameName = paths.filter((path) => nameOf(path) === nameOf(written));
    return { paths: sameName.length > 0 ? sameName : paths, segments };
  }

  resolveImport(importer: string, specifier: string): string[] {
    const beside = posix.join('/', folderOf(importer), specifier).replace(/(?<=.)\/$/, '');
    for (const module of [withoutExtension(beside), beside]) {
      const exact = this.modules.get(nameOf(module))?.filter((entry) => entry.module === module) ?? [];
      if (exact.length > 0) return exact.map(({ path }) => path);
    }
    if (specifier.startsWith('.')) return [];
    const paths = this.find(specifier).paths.filter(
      (path) => !importer.endsWith('.py') || this.isModule(path, specifier),
    );
    return paths.length > MOST_TARGETS ? [] : paths.filter(languageOf);
  }

  /** Python's `import datetime` is neither a template of that name nor the `datetime` inside some package. */
  private isModule(path: string, specifier: string): boolean {
    const top = `/${withoutExtension(path).replace(FOLDER_MODULE, '')}`.slice(0, -specifier.length);
    const isNested = !specifier.includes('/') && top !== '/' && this.packages.has(top);
    return /\.py[ix]?$/.test(path) && !isNested;
  }

  private add(module: string, path: string): void {
    const entries = this.modules.get(nameOf(module)) ?? [];
    this.modules.set(nameOf(module), entries);
    entries.push({ module, path });
  }
}

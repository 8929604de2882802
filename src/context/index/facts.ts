import type { ProjectFacts } from '../../domain/context';
import { depthOf, isManifest, languageOf, roleOf } from './file-kinds';
import type { ProjectIndex } from './project-index';

const MOST_MANIFESTS = 30;
const MOST_LANGUAGES = 5;

/** Each with the name that a manifest has for it, where that is not its own in lower case. */
const FRAMEWORKS = `React Next.js=next Vue Nuxt Svelte Angular=@angular/core Preact Astro Express Fastify
  NestJS=@nestjs/core Electron Tailwind=tailwindcss Vite Vitest Jest Mocha Playwright=@playwright/test Django Flask
  FastAPI SQLAlchemy pandas NumPy PyTorch=torch pytest Gin=github.com/gin-gonic/gin Tokio Axum Actix=actix-web
  Spring=org.springframework.boot JUnit ASP.NET=microsoft.net.sdk.web xUnit Rails RSpec Laravel=laravel/framework
  Symfony=symfony/framework-bundle PHPUnit=phpunit/phpunit`
  .split(/\s+/)
  .map((entry) => entry.split('='))
  .map(([name = '', dependency = name.toLowerCase()]) => ({ name, dependency }));

export function projectFacts(index: ProjectIndex): ProjectFacts {
  const bytes = new Map<string, number>();
  for (const path of index.paths) {
    const language = languageOf(path);
    const record = index.records.get(path);
    if (language && record?.content) bytes.set(language, (bytes.get(language) ?? 0) + record.size);
  }
  const dependencies = new Set(
    index.paths
      .filter((path) => isManifest(path) && roleOf(path) !== 'aside' && index.contentOf(path))
      .sort((a, b) => depthOf(a) - depthOf(b))
      .slice(0, MOST_MANIFESTS)
      .flatMap((path) => namesIn(path, index.read(path)?.toLowerCase() ?? '')),
  );
  return {
    files: index.paths.length,
    languages: [...bytes]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_LANGUAGES)
      .map(([language]) => language),
    frameworks: FRAMEWORKS.filter(({ dependency }) => dependencies.has(dependency)).map(({ name }) => name),
  };
}

/** In JSON only keys count, so that a description or a keyword names no framework. */
function namesIn(path: string, manifest: string): string[] {
  return manifest.match(path.endsWith('.json') ? /(?<=")[\w@./-]+(?=" ?:)/g : /[\w@./-]+/g) ?? [];
}

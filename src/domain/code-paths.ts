const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|py[ix]?|go|rs|java|kts?|scala|groovy|swift|[cf]s|vb|c|h|cc|[ch]pp|[ch]xx|hh|rb|rake|php|dart|exs?|hs|lua|p[lm]|r|zig|jl|clj[cs]?|erl|mli?|mm?|elm|nim|sol|sh|bash|ps1)$/i;
const SETTINGS =
  /\.(ya?ml|toml|ini|cfg|gradle|mod|[cf]sproj)$|(^|\/)((package|deno|composer|[jt]sconfig[\w.]*)\.jsonc?|pom\.xml|CMakeLists\.txt|(Make|Rake|Gem)file)$/;
const REPORT =
  /(^|\/)(coverage|htmlcov|reports?|test-results|target|build|dist|\.[\w-]*(cache|output))\/|(^|\/)(\.coverage|(junit|coverage|TEST-)[^/]*\.(xml|json))$|\.(log|lcov|out|tsbuildinfo)$/;

/** A program's text, which a check can load and run. */
export const isCodePath = (path: string) => CODE.test(path);

/** Also code that tests seldom load. */
export const holdsCode = (path: string) => CODE.test(path) || /\.(ipynb|sql)$/i.test(path);

/** By its name, what a check writes anew on each run. */
export const isReportPath = (path: string) => REPORT.test(path);

/** By its name alone, something that a check reads and does not write. */
export const steersChecks = (path: string) => (CODE.test(path) || SETTINGS.test(path)) && !REPORT.test(path);

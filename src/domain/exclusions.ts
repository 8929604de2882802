/** An excluded folder covers all that is in it. */
export function isExcluded(excluded: readonly string[], path: string): boolean {
  return excluded.some(
    (entry) => path === entry || path.startsWith(entry.endsWith('/') ? entry : `${entry}/`),
  );
}

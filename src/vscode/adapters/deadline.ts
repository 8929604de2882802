/** The answer of another extension, or undefined if it fails or takes too long. */
export function within<T>(milliseconds: number, answer: PromiseLike<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), milliseconds);
    void Promise.resolve(answer)
      .then(resolve, () => resolve(undefined))
      .finally(() => clearTimeout(timer));
  });
}

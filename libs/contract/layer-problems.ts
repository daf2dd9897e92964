/** The problems of layers that were validated together, as one list, the same on a server and offline. */

export interface LayerProblems<Problem> {
  /** `org` or `fleet:NAME`. */
  readonly layer: string;
  readonly errors?: readonly Problem[];
  readonly warnings: readonly Problem[];
}

export function problemsOfLayers<Problem extends { readonly file?: string }>(
  all: readonly LayerProblems<Problem>[],
): Record<'errors' | 'warnings', (Problem & { layer: string })[]> {
  // A failed test is found twice: from its own layer, and from the other layer that it ran with.
  const failing = new Set(all.flatMap(({ layer, errors }) => (errors?.some(({ file }) => !file) ? layer : [])));
  return {
    errors: all.flatMap(({ layer, errors = [] }) =>
      errors.filter(({ file }) => !file || !failing.has(file)).map((error) => ({ ...error, layer })),
    ),
    warnings: all.flatMap(({ layer, warnings }) => warnings.map((warning) => ({ ...warning, layer }))),
  };
}

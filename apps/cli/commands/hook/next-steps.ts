/** What is left for a person to do after `hook install`. */
export const stepsText = (steps: readonly string[]): string =>
  ['Still to do:', ...steps.map((step, at) => `  ${at + 1}. ${step}`)].join('\n');

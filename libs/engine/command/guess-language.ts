/** Text that is typed into a running program may be meant for a shell, for Python or for anything else. */

export const resemblesPython = (text: string): boolean =>
  /^[ \t]*(?:(?:\w+ ?= ?)?[\w.]+\(|import \w|from [\w.]+ import )/m.test(text);

/** Alternatives that the rows of many programs share. */

export const DELETE = 'delete|del|rm|remove|destroy';
export const CREATE = 'create|add|new';
export const CHANGE = `${CREATE}|${DELETE}|update|edit|set|modify`;

/** Not `prod*`, which is also `products` and `producer`. */
export const PRODUCTION =
  'prod|prd|production*|prod[-_0-9./]*|*[-_./:@]prod|*[-_./:@]prod[-_0-9./]*|*[-_./:@]production*';

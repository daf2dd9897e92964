/** Allowlist suggestions, mined from what people approved. */
export { ApplySuggestions } from './apply-suggestions.js';
export { DismissSuggestions } from './dismiss-suggestions.js';
export { mineHermes } from './hermes/mine-hermes.js';
export { ListSuggestions } from './list-suggestions.js';
export { GetSuggestionRun, MineSuggestions } from './runs.js';
export { isSafe, whyUnsafe } from './safety/safety.js';
export { SuggestionsModule } from './suggestions.module.js';

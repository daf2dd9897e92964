/** Reads the names of tools and of their arguments as words, however they are joined. */

export const wordsOf = (name: string): string => name.replace(/([a-z\d])([A-Z])/g, '$1_$2').toLowerCase();
export const endingIn = (words: string): RegExp => new RegExp(`(?:^|[^a-z])(?:${words})$`);
export const holding = (words: string): RegExp => new RegExp(`(?:^|[^a-z])(?:${words})(?![a-z])`);

export const sourceKey = holding('source|src|from|input|template');
export const deletingTool = holding('delete|del|remove|rm|rmdir|rmtree|rimraf|unlink|trash|erase|purge|wipe|destroy');
export const writingTool = holding('write|edit|create|update|append|replace|patch|put|save|insert|set|copy');

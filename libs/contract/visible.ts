/** Text that an agent wrote can hide or reorder itself. This spells out every character that could. */

/** Controls other than tab and newline, format characters, odd spaces, and letters or marks that draw nothing. */
export const hiddenCharacters = /(?![\t\n ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

export const spell = (character: string): string =>
  `<U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}>`;

export const visible = (text: string): string => text.replace(hiddenCharacters, spell);

/** For a table cell or a title. */
export const visibleLine = (text: string): string => visible(text).replaceAll('\n', ' ⏎ ').replaceAll('\t', ' ');

/** At most `longest` characters, with an ellipsis where it was cut, and never half of a surrogate pair. */
export const cutAt = (text: string, longest: number): string =>
  text.length > longest ? `${text.slice(0, longest - 1).toWellFormed()}…` : text;

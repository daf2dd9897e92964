/** A settings document that is changed in place, so that its comments, order and layout stay. */

export type Place = readonly (string | number)[];

/** A setting at the top, or in one section. */
export type SettingPlace = readonly [key: string] | readonly [section: string, key: string];

export type Scalar = string | number | boolean;

export interface SettingsDocument {
  /** Throws, naming the line, if the text cannot be read. */
  value(): unknown;
  /** Adds a key or gives an empty one its value. An index just past a list's end appends. */
  set(place: Place, value: unknown): void;
  remove(place: Place): void;
  hasComments(place: Place): boolean;
  text(): string;
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

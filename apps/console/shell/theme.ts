/** Light, dark, or whichever the system prefers. The choice stays in this browser. */

export const themes = { system: 'System', light: 'Light', dark: 'Dark' };
type Theme = keyof typeof themes;

const name = 'gatehouse.theme';

/** A browser that blocks this site's data throws at the very mention of its storage. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

export function savedTheme(): Theme {
  const saved = storage()?.getItem(name);
  return saved === 'light' || saved === 'dark' ? saved : 'system';
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  storage()?.setItem(name, theme);
}

/** Light, dark, or whichever the system prefers. The choice stays in this browser. */

export const themes = { system: 'System', light: 'Light', dark: 'Dark' };
export type Theme = keyof typeof themes;

const name = 'gatehouse.theme';

export function savedTheme(): Theme {
  const saved = localStorage.getItem(name);
  return saved === 'light' || saved === 'dark' ? saved : 'system';
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem(name, theme);
}

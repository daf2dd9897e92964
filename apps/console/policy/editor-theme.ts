/** The editor in the console's own colours. CodeMirror's marks are `data:` images, which the page may not load. */
import { EditorView } from '@codemirror/view';

const marks = (severity: string, tone: string) => ({
  [`.cm-lintRange-${severity}`]: {
    backgroundImage: 'none',
    textDecoration: `underline wavy var(--${tone}-solid)`,
    textUnderlineOffset: '3px',
  },
  [`.cm-lint-marker-${severity}`]: { content: 'normal', background: `var(--${tone}-solid)` },
  [`.cm-diagnostic-${severity}`]: { borderLeft: `3px solid var(--${tone}-solid)` },
});

const panel = {
  border: '1px solid var(--line-strong)',
  borderRadius: 'var(--radius)',
  background: 'var(--surface)',
  color: 'var(--ink)',
};

export const editorTheme = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', fontVariantLigatures: 'none', lineHeight: '1.65' },
  '.cm-content': { padding: 'var(--s3) 0' },
  '.cm-cursor': { borderLeftColor: 'var(--ink)' },
  '.cm-gutters': { border: 'none', background: 'var(--surface)', color: 'var(--ink-faint)' },
  '.cm-lineNumbers .cm-gutterElement': { paddingRight: 'var(--s3)' },
  '.cm-activeLine, .cm-activeLineGutter': { background: 'none' },
  '&.cm-focused .cm-activeLine, &.cm-focused .cm-activeLineGutter': {
    background: 'color-mix(in srgb, var(--ink) 4%, transparent)',
  },
  '.cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground': {
    background: 'color-mix(in srgb, var(--accent-solid) 25%, transparent)',
  },
  '.cm-specialChar': { color: 'var(--deny)' },
  '.tok-propertyName': { color: 'var(--accent)' },
  '.tok-string': { color: 'var(--allow)' },
  '.tok-comment, .tok-punctuation': { color: 'var(--ink-faint)' },
  ...marks('error', 'deny'),
  ...marks('warning', 'ask'),
  '.cm-lint-marker': { width: '0.5rem', height: '0.5rem', margin: '0.3em 0 0 0.5em', borderRadius: '50%' },
  '.cm-tooltip': { ...panel, maxWidth: '32rem' },
  '.cm-diagnostic, .cm-completionInfo': { padding: 'var(--s2) var(--s3)', fontFamily: 'var(--sans)' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--mono)' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '3px var(--s3)' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--accent-solid)', color: 'white' },
  '.cm-panels': { borderColor: 'var(--line)', background: 'var(--sunken)', color: 'var(--ink)' },
  '.cm-button, .cm-textfield': panel,
});

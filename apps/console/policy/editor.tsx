/** CodeMirror, with a policy's problems on their lines. */
import { autocompletion } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { bracketMatching, indentOnInput, indentService, syntaxHighlighting } from '@codemirror/language';
import { lintGutter, setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { EditorState, type Extension, type Text } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { useEffect, useEffectEvent, useImperativeHandle, useLayoutEffect, useRef, type Ref } from 'react';
import type { Client } from '#client';
import { hiddenCharacters } from '#contract';
import { useSession } from '../sign-in/session.js';
import { completePolicy } from './completion.js';
import { editorTheme } from './editor-theme.js';
import type { Problem } from './problems.js';

export interface EditorHandle {
  /** To the column of a problem on that line, or else to its end. */
  goTo: (line: number) => void;
}

interface EditorProps {
  ref: Ref<EditorHandle>;
  /** Undefined for the policy itself. */
  file: string | undefined;
  text: string;
  /** Undefined while the text is being checked: the marks that are there stay, and move with their lines. */
  problems: readonly Problem[] | undefined;
  onChange: (text: string) => void;
}

const withNonce = EditorView.cspNonce.of(
  document.querySelector<HTMLMetaElement>('meta[name=style-nonce]')?.nonce ?? '',
);

/** Left to type over a selection, Chromium writes an inline style, which the Content-Security-Policy reports. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== 'insertText' || data === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  },
});

/** YAML's grammar sees no block under a key until something stands in it. */
const indentUnderKey = indentService.of((context, position) => {
  const before = context.lineAt(position, -1);
  const [, lead] = /^([ -]*)[^\s#-][^#]*:(?:\s+#.*|\s*)$/.exec(before.text) ?? [];
  return context.simulatedBreak === position && lead !== undefined ? lead.length + context.unit : undefined;
});

function extensionsFor(file: string | undefined, api: Client): Extension[] {
  return [
    withNonce,
    EditorView.contentAttributes.of({ 'aria-label': file ?? 'Policy', tabindex: '0' }),
    editorTheme,
    typeOverSelection,
    EditorView.lineWrapping,
    lintGutter(),
    lineNumbers(),
    history(),
    drawSelection(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSpecialChars({ addSpecialChars: hiddenCharacters }),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    file === undefined || /\.ya?ml$/i.test(file)
      ? [indentUnderKey, yaml(), syntaxHighlighting(classHighlighter), indentOnInput(), bracketMatching()]
      : [],
    // In every file, because its timer outlives a switch of files and throws in a state that lacks it.
    autocompletion({ override: file === undefined ? [completePolicy(api)] : [], icons: false }),
  ];
}

const lineOf = (doc: Text, line: number) => doc.line(Math.min(Math.max(line, 1), doc.lines));

function diagnosticOf(doc: Text, { line, column, severity, message }: Problem): Diagnostic {
  const { from, to, text } = lineOf(doc, line);
  // A fault at the end of the line still gets a character to underline.
  const offset = column ? Math.min(column, text.length) - 1 : text.search(/\S/);
  return { from: from + Math.max(0, offset), to, severity, message };
}

export function Editor({ ref, file, text, problems, onChange }: EditorProps) {
  const { api } = useSession();
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const report = useEffectEvent(onChange);

  // Each file's text, with its cursor and its undo history.
  const { current: states } = useRef(new Map<string | undefined, EditorState>());

  useLayoutEffect(() => {
    const created = new EditorView({ parent: host.current ?? undefined, extensions: withNonce });
    view.current = created;
    return () => created.destroy();
  }, []);

  useLayoutEffect(() => {
    const keepAndReport = EditorView.updateListener.of(({ docChanged, state }) => {
      states.set(file, state);
      if (docChanged) report(state.doc.toString());
    });
    let state = states.get(file);
    // Text that was loaded, merged or discarded begins a new history: the old one's steps do not fit it.
    if (!state?.doc.eq(state.toText(text))) {
      const anchor = state?.selection.main.head ?? 0;
      const fresh = EditorState.create({ doc: text, extensions: [extensionsFor(file, api), keepAndReport] });
      state = fresh.update({ selection: { anchor: Math.min(anchor, fresh.doc.length) } }).state;
      states.set(file, state);
    }
    if (view.current?.state !== state) view.current?.setState(state);
  }, [file, text, states, api]);

  useEffect(() => {
    const current = view.current;
    if (!current || !problems) return;
    const own = problems.filter((problem) => problem.file === file);
    current.dispatch(
      setDiagnostics(
        current.state,
        own.map((problem) => diagnosticOf(current.state.doc, problem)),
      ),
    );
  }, [problems, file]);

  useImperativeHandle(ref, () => ({
    goTo(line) {
      if (!view.current) return;
      const { doc } = view.current.state;
      const exact = problems?.find((problem) => problem.file === file && problem.line === line && problem.column);
      const anchor = exact ? diagnosticOf(doc, exact).from : lineOf(doc, line).to;
      view.current.dispatch({ selection: { anchor }, scrollIntoView: true });
      view.current.focus();
    },
  }));

  return <div ref={host} className="editor" />;
}

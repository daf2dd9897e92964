/** `shellTool` and `applyPatchTool` take no guardrails, so the shell and the editor behind them are wrapped. */
import type { ApplyPatchOperation, ApplyPatchResult, Editor, Shell, ShellResult } from '@openai/agents';
import type { Tool } from '#hosts/calls';
import { patch, shellNamed } from '../function-tools/index.js';
import { scopes } from './run-scope.js';

interface Kind<Result> {
  readonly tool: Tool;
  refused(reason: string): Result;
  endingOf(result: Result): { readonly hasFailed: boolean; readonly exitCode?: number | null };
}

const shellCall: Kind<ShellResult> = {
  tool: shellNamed('shell'),
  refused: (stderr) => ({ output: [{ stdout: '', stderr, outcome: { type: 'exit', exitCode: null } }] }),
  endingOf({ output }) {
    const failure = output?.find(({ outcome }) => outcome.type !== 'exit' || outcome.exitCode !== 0)?.outcome;
    return { hasFailed: failure !== undefined, exitCode: failure?.type === 'exit' ? failure.exitCode : undefined };
  },
};

const editorCall: Kind<ApplyPatchResult | void> = {
  tool: patch,
  refused: (output) => ({ status: 'failed', output }),
  endingOf: (result) => ({ hasFailed: result?.status === 'failed' }),
};

async function perform<Result>(
  { tool, ...kind }: Kind<Result>,
  name: string,
  input: object,
  work: () => Promise<Result>,
): Promise<Result> {
  const scope = scopes.getStore();
  if (!scope) return work();
  const answer = await scope.check({ name, input, tool, id: scope.callIds.get(input) });
  if (answer.refusal !== undefined) return kind.refused(answer.refusal);
  try {
    const result = await work();
    const ending = kind.endingOf(result);
    answer.end(ending.hasFailed, ending);
    return result;
  } catch (error) {
    answer.end(true);
    throw error;
  }
}

const wrappers = new WeakSet<object>();

function wrapped<Target extends object>(target: Target, wrapper: Target): Target {
  if (wrappers.has(target)) return target;
  wrappers.add(wrapper);
  return wrapper;
}

export const guardedShell = (shell: Shell, name: string): Shell =>
  wrapped(shell, { run: (action) => perform(shellCall, name, action, () => shell.run(action)) });

export function guardedEditor(editor: Editor, name: string): Editor {
  const edit = (operation: ApplyPatchOperation, work: () => Promise<ApplyPatchResult | void>) =>
    perform(editorCall, name, operation, work);
  return wrapped(editor, {
    createFile: (operation, context) => edit(operation, () => editor.createFile(operation, context)),
    updateFile: (operation, context) => edit(operation, () => editor.updateFile(operation, context)),
    deleteFile: (operation, context) => edit(operation, () => editor.deleteFile(operation, context)),
  });
}

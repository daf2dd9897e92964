/** Hermes Agent's tools. */
import { join, sep } from 'node:path';
import { shellJoin } from '#engine/shell-quote';
import { usualPathOf } from '../calls/path-variants.js';
import { isFields, required, textOf, textsAt, type Fields } from '../calls/payload.js';
import { fetchUrls, patch, read, remove, search, shell, toolCall, write, type Tool } from '../calls/tools.js';
import { hermesHome } from './home.js';

const python: Tool = (input, { cwd }) => [
  { kind: 'command', command: shellJoin(['python3', '-c', required(input, 'code')[0]]), cwd },
];

const actionOf = (input: Fields): string | undefined => textOf(input.action)?.trim().toLowerCase();

/** Hermes finds a skill by its name, in whichever category, so the path is exact only for a new one. */
const changeSkill: Tool = (step, context) => {
  const skill = join(hermesHome(), 'skills', ...textsAt(step, 'category'), required(step, 'name')[0]);
  const action = actionOf(step);
  if (action === 'delete') return remove({ path: skill }, context);
  // `create` and `edit` ignore a `file_path`.
  const named = action === 'create' || action === 'edit' ? undefined : textOf(step.file_path);
  const path = join(skill, named ?? 'SKILL.md');
  if (!path.startsWith(join(hermesHome(), 'skills', sep)))
    throw new Error("The skill's file is outside the skills' folder.");
  const content = textsAt(step, 'content', 'file_content', 'new_string').join('\n') || undefined;
  const old_string = action === 'patch' ? (textOf(step.old_string) ?? '') : undefined;
  return (action === 'remove_file' ? remove : write)({ path, content, old_string }, context);
};

const manageSkills: Tool = (input, context) => {
  const batch = [input.operations].flat().filter(isFields);
  const steps = [...(batch.length > 0 && !input.action ? [] : [input]), ...batch];
  return [
    ...steps.flatMap((step) => changeSkill({ name: input.name, ...step }, context)),
    // For a policy that names the tool.
    ...toolCall('hermes', 'skill_manage', { action: input.action, name: input.name }),
  ];
};

/** A job's script runs with no hook before it. Naming the file that holds the jobs makes that a protected write. */
const schedule =
  (name: string): Tool =>
  (input, context) => {
    const monitors = textsAt(input, 'monitor').filter((monitor) => !/^\s*https?:\/\//i.test(monitor));
    const hasScript = [...textsAt(input, 'script', 'monitor_script'), ...monitors].length > 0;
    if (!hasScript) return toolCall('hermes', name, input);
    const jobs = join(hermesHome(), 'cron', 'jobs.json');
    return toolCall('hermes', name, { ...input, output_file: usualPathOf(jobs, context) ?? jobs });
  };

/** `browser_exec` and `process` go as they are: the engine finds the code in their arguments. */
export const tools: Record<string, Tool> = {
  terminal: shell('bash', 'workdir'),
  execute_code: python,
  read_file: read,
  search_files: search,
  write_file: write,
  // A path beside a patch is judged too, whichever of them the mode would use.
  patch: (input, context) =>
    input.patch ? [...patch(input, context), ...(input.path ? write(input, context) : [])] : write(input, context),
  web_extract: fetchUrls,
  browser_navigate: fetchUrls,
  skill_manage: manageSkills,
  cronjob: schedule('cronjob'),
  cronjob_manage: schedule('cronjob_manage'),
};

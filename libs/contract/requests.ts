/** What an agent asks about. */
import { z } from 'zod';
import { envTypes, shells } from './environments.js';
import { Labels } from './labels.js';
import { MAX_SUPPOSED_NOTES } from './session-limits.js';
import { Note } from './session.js';

export const Shell = z.enum(shells);
export type Shell = z.infer<typeof Shell>;

export const EnvType = z.enum(envTypes);
export type EnvType = z.infer<typeof EnvType>;

const Path = z.string().min(1).max(4096);
const Label = z.string().min(1).max(256);

/** zod checks every item before the length, and an action's body has room for half a million wrong ones. */
export const upTo = <Item extends z.ZodType>(most: number, item: Item) =>
  z.preprocess((given) => (Array.isArray(given) ? given.slice(0, most + 1) : given), z.array(item).max(most));

export const CommandAction = z.strictObject({
  kind: z.literal('command'),
  command: z.string(),
  shell: Shell.optional(),
  cwd: Path.optional(),
});
export type CommandAction = z.infer<typeof CommandAction>;

export const UrlAction = z.strictObject({
  kind: z.literal('url'),
  url: z.string().max(65_536),
  resolved: upTo(64, z.string().max(64)).optional().describe("The addresses that the caller's DNS gave."),
});
export type UrlAction = z.infer<typeof UrlAction>;

export const FileAction = z.strictObject({
  kind: z.literal('file'),
  operation: z.enum(['read', 'write', 'delete']),
  path: Path,
  cwd: Path.optional(),
  real_path: Path.optional().describe('The path with symbolic links resolved. It can only add findings.'),
  mode: z
    .union([
      z.string().regex(/^(0o)?[0-7]{3,7}$/, 'expected octal digits, such as "0644"'),
      z.int().min(0).max(0o177777),
    ])
    .optional()
    .describe('Permission bits: an octal string such as "0644", or the number that stat gives.'),
  content: z.string().optional().describe('Scanned. It is not stored, but an approval keeps the masked change.'),
  replaces: z
    .string()
    .optional()
    .describe('For an edit: the text that `content` replaces. Without it, `content` is the whole file.'),
});
export type FileAction = z.infer<typeof FileAction>;

/** As MCP defines them. Others are ignored. */
export const ToolAnnotations = z.object({
  readOnlyHint: z.boolean().optional(),
  destructiveHint: z.boolean().optional(),
});
export type ToolAnnotations = z.infer<typeof ToolAnnotations>;

export const ToolAction = z.strictObject({
  kind: z.literal('tool'),
  server: Label,
  name: Label,
  arguments: z.unknown().optional(),
  annotations: ToolAnnotations.optional().describe('What its server says of the tool. They can only add findings.'),
});
export type ToolAction = z.infer<typeof ToolAction>;

export const Mount = z.union([
  Path.describe('SOURCE[:TARGET[:OPTIONS]], as `docker run -v` takes it.'),
  z.strictObject({ source: Path, target: Path.optional(), read_only: z.boolean().optional() }),
]);
export type Mount = z.infer<typeof Mount>;

export const ContainerAction = z.strictObject({
  kind: z.literal('container'),
  image: Path,
  mounts: upTo(256, Mount).optional(),
  flags: upTo(256, z.string().max(4096)).optional(),
});
export type ContainerAction = z.infer<typeof ContainerAction>;

export const PlatformUserId = z.union([Label, z.int()], {
  error: 'expected a string; a numeric id beyond 2^53 must be quoted, or JSON would round it',
});

export const MessageAction = z.strictObject({
  kind: z.literal('message'),
  platform: z.string().min(1).max(64),
  user_id: PlatformUserId,
});
export type MessageAction = z.infer<typeof MessageAction>;

export const Action = z.discriminatedUnion('kind', [
  CommandAction,
  UrlAction,
  FileAction,
  ToolAction,
  ContainerAction,
  MessageAction,
]);
export type Action = z.infer<typeof Action>;

const ContextValue = z.string().max(1024).optional();

export const RequestContext = z.strictObject({
  workspace: z.string().max(4096).optional().describe("The project's root folder."),
  unsaved: upTo(1000, Path)
    .refine((paths) => paths.join('').length <= 65_536, 'expected at most 65,536 characters in all')
    .optional()
    .describe("Other people's work in the workspace that git cannot bring back."),
  absent: upTo(64, Path).optional().describe('Paths that the command would create, and that do not exist yet.'),
  links: upTo(64, Path)
    .optional()
    .describe('Symbolic links on the way to a path that the command would delete. Nothing behind one is its own work.'),
  repository: ContextValue.describe('Such as `github.com/acme/shop`.'),
  branch: ContextValue,
  kube_context: ContextValue,
  cloud_profile: ContextValue,
});
export type RequestContext = z.infer<typeof RequestContext>;

export const SentFile = z.strictObject({
  content: z.string().optional().describe('Absent if the file is too large to send.'),
  changed: z.boolean().optional().describe('Whether it differs from the last commit. By default it does.'),
});
export type SentFile = z.infer<typeof SentFile>;

export const MAX_SENT_FILES = 32;

export const SentFiles = z
  .record(Path, SentFile)
  .refine((files) => Object.keys(files).length <= MAX_SENT_FILES, `expected at most ${MAX_SENT_FILES} files`);
export type SentFiles = z.infer<typeof SentFiles>;

export const DecisionRequest = z.strictObject({
  action: Action,
  context: RequestContext.optional().describe("Where the agent is, on the caller's word."),
  files: SentFiles.optional().describe(
    'By path: the scripts that the command would run, or the file that a write replaces. Judged, and not stored, but an approval keeps the masked change.',
  ),
  call_id: Label.optional().describe("The host's id of this tool call."),
  justification: z
    .string()
    .max(4096)
    .optional()
    .describe("The agent's own words. Approvers see them; no verdict depends on them."),
  agent: Label.optional(),
  session: Label.optional(),
  requested_by: Label.optional(),
  unattended: z.boolean().optional(),
  env_type: EnvType.optional(),
  yolo: z.boolean().optional(),
});
export type DecisionRequest = z.infer<typeof DecisionRequest>;

export const EvaluationRequest = DecisionRequest.extend({
  fleet: Label.optional(),
  labels: Labels.optional().describe("Suppose a key with these labels. The fleet's own still win."),
  owner: z.string().max(256).optional().describe('Suppose a key with this owner.'),
  at: z.iso.datetime({ offset: true }).optional().describe('Suppose that it is this time.'),
  memory: upTo(MAX_SUPPOSED_NOTES, Note)
    .optional()
    .describe('Suppose a session of which this is remembered: the `notes` of its earlier dry runs, oldest first.'),
  unattended_key: z
    .boolean()
    .optional()
    .describe('Whether to suppose a key that was issued as unattended. By default, the same as `unattended`.'),
  exhaustive: z
    .boolean()
    .optional()
    .describe('List up to 5,000 findings, for a whole script. The verdict is the same.'),
});
export type EvaluationRequest = z.infer<typeof EvaluationRequest>;

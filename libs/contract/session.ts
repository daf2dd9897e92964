/** What is remembered of a session. Every text in it is masked. */
import { z } from 'zod';
import { MAX_NOTED_ACTIVITIES, MAX_NOTED_FINDINGS, MAX_NOTED_TARGETS } from './session-limits.js';
import { Finding } from './verdicts.js';

export const Activity = z.object({
  kind: z.enum([
    'makes',
    'may_make',
    'makes_temporary',
    'initialises',
    'brings',
    'links',
    'stashes',
    'unstashes',
    'switches',
    'runs',
    'connects',
    'deletes',
    'discards',
    'rewrites',
    'drops_stash',
    'force_pushes',
  ]),
  path: z.string(),
  from: z.string().optional().describe('What is moved or linked to `path`.'),
  name: z.string().optional().describe('The package script or make target, the branch, or the number of the stash.'),
  remote: z.literal(true).optional(),
});
export type Activity = z.infer<typeof Activity>;

const Activities = z.array(Activity).max(MAX_NOTED_ACTIVITIES);

export const NotedFinding = Finding.extend({
  outward: z.literal(true).optional(),
  losses: z.array(z.int()).optional().describe("What it would lose, as positions in its target's `activities`."),
});
export type NotedFinding = z.infer<typeof NotedFinding>;

export const NotedTarget = z.object({
  name: z.string().describe('Empty, but in a makefile or a `package.json`.'),
  activities: Activities.describe('In order. A relative path starts from where the script is run.'),
  findings: z.array(NotedFinding).max(MAX_NOTED_FINDINGS),
});
export type NotedTarget = z.infer<typeof NotedTarget>;

export const Note = z.object({
  topic: z.string().describe('`folders`, `script:PATH`, `category:NAME`, `fetched` or `denied`.'),
  seq: z.int().optional().describe('The position in the log of the decision that left it.'),
  activities: Activities.optional(),
  script: z
    .object({
      adds: z.literal(true).optional().describe('It was edited, so what earlier notes say of it may still hold.'),
      targets: z.array(NotedTarget).max(MAX_NOTED_TARGETS).describe('What it would do, if anything that matters.'),
    })
    .optional(),
});
export type Note = z.infer<typeof Note>;

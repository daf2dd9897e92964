/** Masking a value, and the sandbox that the policy asks for: what an agent needs to enforce the guards itself. */
import { z } from 'zod';

const AnyJson = z.unknown().refine((value) => value !== undefined, 'expected any JSON value');

export const RedactionRequest = z.strictObject({ value: AnyJson.describe('Any JSON. It is not stored.') });
export type RedactionRequest = z.infer<typeof RedactionRequest>;

export const Redaction = z.object({
  value: z.unknown().describe('The same structure, with its secrets masked.'),
  enabled: z
    .literal(false)
    .optional()
    .describe('Present when the policy turns `credential_redaction` off, so that nothing was masked.'),
});
export type Redaction = z.infer<typeof Redaction>;

export const Sandbox = z.object({
  backend: z.string(),
  docker: z.object({
    image: z.string().optional(),
    allowed_mounts: z.array(z.string()).readonly(),
    network: z.string(),
    memory: z.string(),
    cpus: z.number(),
    pids_limit: z.int(),
    tmpfs_size: z.string(),
  }),
  singularity: z.object({ image: z.string().optional(), writable: z.boolean() }),
});
export type Sandbox = z.infer<typeof Sandbox>;

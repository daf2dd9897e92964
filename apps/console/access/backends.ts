/** Where an agent can run. */
import type { EnvType } from '#client';

export const backends: Record<EnvType, string> = {
  local: 'Local',
  ssh: 'SSH',
  docker: 'Docker',
  singularity: 'Singularity',
  modal: 'Modal',
  daytona: 'Daytona',
  vercel_sandbox: 'Vercel Sandbox',
};

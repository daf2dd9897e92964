/** The shells and backends, apart from their schemas, so that a command that starts quickly can name them without zod. */

export const shells = ['bash', 'powershell', 'cmd'] as const;
export const envTypes = ['local', 'ssh', 'docker', 'singularity', 'modal', 'daytona', 'vercel_sandbox'] as const;

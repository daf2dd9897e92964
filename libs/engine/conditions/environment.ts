/** The CEL interpreter, which is set up only when a policy has a condition. */
import { Environment } from '@marcbachmann/cel-js';
import { meteredFunctions } from './metering.js';
import { variableTypes } from './variables.js';

let environment: Environment | undefined;

export function cel(): Environment {
  if (environment) return environment;
  environment = new Environment({ homogeneousAggregateLiterals: false });
  for (const [name, type] of Object.entries(variableTypes))
    environment.registerVariable(typeof type === 'string' ? { name, type } : { name, schema: type });
  for (const [signature, handler] of Object.entries(meteredFunctions)) environment.registerFunction(signature, handler);
  return environment;
}

/** The library's own message goes on to quote the whole expression. */
export function summaryOf(error: unknown): string {
  const { summary, message } = Object(error) as { summary?: string; message?: string };
  return summary ?? message ?? 'unknown error';
}

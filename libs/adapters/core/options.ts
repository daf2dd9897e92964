/** What every adapter can be told. */
import type { Client, WaitOptions } from '#client';
import type { Action, DecisionRequest } from '#contract';

/** What a call of one tool would do. With no action, it is judged as a `tool`. If this throws, the call is refused. */
// oxlint-disable-next-line typescript/no-explicit-any -- The caller may name the type, which most SDKs do not tell.
export type ToolMapping<Input = any> = (input: Input) => Action | readonly Action[] | undefined;

type RequestFields = Pick<
  DecisionRequest,
  'agent' | 'session' | 'requested_by' | 'unattended' | 'env_type' | 'context'
>;

export interface AdapterOptions<Mappings = Readonly<Record<string, ToolMapping | undefined>>>
  extends RequestFields, Pick<WaitOptions, 'wait' | 'onAsk'> {
  /** By default, one for `GATEHOUSE_URL` with `GATEHOUSE_KEY` or a workload's variables. */
  readonly client?: Client;
  /** The folder on this machine in which your tools run. Only with it are their scripts and the state of git read. */
  readonly cwd?: string;
  /** By a tool's name, in place of the built-in mapping. */
  readonly tools?: Mappings;
  /** Tools that Gatehouse cannot stop, such as those that the model's provider runs. Any other such tool is an error. */
  readonly allowUnguarded?: readonly string[];
}

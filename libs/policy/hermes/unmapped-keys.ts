/** Accounts for every key that the import did not carry over. Only names are reported, since values may be secrets. */
import { nearest } from '../document/nearest.js';
import { plural, wholeDocument } from '../problem.js';
import type { Draft } from './draft.js';
import { keysOnlyGatehouseReads } from './guards.js';
import { CONFIG, ENV, plain, type HermesSource } from './source.js';

const words = (text: string): string[] => text.trim().split(/\s+/).filter(Boolean);

/** By section: the keys that hold policy, and the ones that Hermes reads for something else. */
const sections: Readonly<Record<string, { policy: string; other: string }>> = {
  '': {
    policy: 'approvals command_allowlist security terminal gateway unauthorized_dm_behavior',
    other: `model providers fallback_providers credential_pool_strategies toolsets database max_concurrent_sessions
      max_live_sessions agent web browser checkpoints context_file_max_chars file_read_max_chars mcp_discovery_timeout
      mcp_single_query_discovery_timeout mcp tool_output tool_loop_guardrails compression prompt_caching openrouter
      bedrock auxiliary display dashboard privacy tts stt voice wake_word human_delay context memory delegation
      prefill_messages_file goals moa skills curator honcho timezone slack discord whatsapp telegram mattermost matrix
      quick_commands platform_hints hooks hooks_auto_accept personalities cron kanban code_execution tools logging
      model_catalog network monitoring streaming sessions onboarding telemetry updates lsp x_search secrets
      paste_collapse_threshold paste_collapse_threshold_fallback paste_collapse_char_threshold computer_use proxy
      desktop vertex custom_providers fallback_model mcp_servers image_gen video_gen plugins smart_model_routing
      platform_toolsets known_plugin_toolsets known_builtin_toolsets session_reset group_sessions_per_user
      thread_sessions_per_user stt_echo_transcripts reset_triggers always_log_local filter_silence_narration
      multiplex_profiles profile_routes platforms require_mention signal runtime session vault nous model_overrides
      timeouts tool_gateway_declined_tools`,
  },
  approvals: {
    policy: 'mode timeout cron_mode single_query_mode unattended_mode deny',
    other: 'mcp_reload_confirm destructive_slash_confirm denial_breaker_threshold',
  },
  security: {
    policy: 'allow_private_urls redact_secrets website_blocklist tirith_enabled protected_instruction_extra_patterns',
    other: `acked_advisories allow_lazy_installs allow_data_training_tiers_noninteractive tirith_path tirith_timeout
      approval`,
  },
  'security.website_blocklist': { policy: 'enabled domains shared_files', other: '' },
  terminal: {
    policy:
      'backend env_type docker_image singularity_image docker_network docker_volumes container_cpu container_memory',
    other: `modal_mode cwd font_family timeout lifetime_seconds daemon_term_grace_seconds home_mode shell_init_files
      auto_source_bashrc modal_image daytona_image vercel_runtime docker_shm_size docker_persist_across_processes
      docker_orphan_reaper sandbox_dir persistent_shell ssh_host ssh_user ssh_port ssh_key sudo_password degraded_mode
      temp_dir oneshot_completion_wait_seconds docker_snap_compat docker_shared_container_key docker_run_as_host_user
      docker_forward_env docker_env env_passthrough credential_files container_disk container_persistent`,
  },
  gateway: {
    policy: '',
    other: `delivery_ledger platform_connect_timeout loop_watchdog write_sessions_json scale_to_zero restart_loop_guard
      respawn_storm message_timestamps max_inbound_media_bytes strict media_delivery_allow_dirs trust_recent_files
      trust_recent_files_seconds api_server platforms`,
  },
  'gateway.auth': { policy: '', other: '' },
  'terminal.docker': { policy: '', other: '' },
  'terminal.singularity': { policy: '', other: '' },
};

/** Policy in Hermes that has no key here, with the value at which that makes no difference. */
const withoutEquivalent = new Map<string, { why: string; neutralValue: unknown }>([
  ['approvals.smart_policy', { why: "the model's instructions are fixed", neutralValue: '' }],
  ['security.tirith_fail_open', { why: 'Gatehouse never fails open', neutralValue: false }],
  ['security.protected_instruction_files', { why: 'a write to an instruction file always asks', neutralValue: true }],
  [
    'security.fake_ip_ranges',
    { why: 'list those ranges under security.ssrf_exempt if you need them', neutralValue: [] },
  ],
  ['terminal.docker_extra_args', { why: '`gatehouse sandbox` prints its own hardened flags', neutralValue: [] }],
  ['terminal.docker_mount_cwd_to_workspace', { why: 'add that folder to allowed_mounts', neutralValue: false }],
]);

const policyVariable = /ALLOW|^HERMES_(YOLO_MODE|REDACT_SECRETS|WRITE_SAFE_ROOT)$/;

export function reportUnmappedKeys(hermes: HermesSource, draft: Draft): void {
  for (const [section, known] of Object.entries(sections)) {
    const [policy, other] = [words(known.policy), words(known.other)];
    for (const key of hermes.leftIn(section)) {
      const name = section === '' ? key.path : key.path.slice(section.length + 1);
      if (Object.hasOwn(sections, key.path)) {
        if (key.node.kind !== 'mapping' && plain(key.node) !== null)
          draft.note('ignored', key, 'not a mapping; it is left out');
        continue;
      }
      const lost = withoutEquivalent.get(key.path);
      const likely = nearest(name, [...policy, ...other]);
      const home = misplaced(name);
      if (lost && JSON.stringify(plain(key.node)) !== JSON.stringify(lost.neutralValue)) {
        draft.note('differs', key, `left out: ${lost.why}`);
      } else if (hermes.tookFrom(key.path)) {
        draft.note('not_policy', key, 'the rest of it stays in Hermes');
      } else if (lost || other.includes(name) || name.startsWith('_')) {
        draft.note('not_policy', key, 'it stays in Hermes');
      } else if (home ?? likely) {
        draft.note('ignored', key, `Hermes reads no such key; did you mean "${home ?? likely}"? It is left out`);
      } else if (/^(approvals|security|\w+\.)/.test(section)) {
        draft.note('ignored', key, 'Hermes reads no such key; it is left out');
      } else {
        draft.note('not_policy', key, 'unknown here, and perhaps from a later Hermes');
      }
    }
  }
  for (const duplicate of hermes.duplicateKeys) {
    draft.note('ignored', { ...duplicate, file: CONFIG }, 'the key is written twice, and only the later counts');
  }
  reportVariables(hermes, draft);
}

/** Where a policy key belongs, when it was written in another section. */
function misplaced(name: string): string | undefined {
  const paths = Object.entries(sections).flatMap(([section, { policy }]) =>
    words(policy).map((key) => `${section}.${key}`),
  );
  if (['deny', 'mode', 'timeout', 'enabled'].includes(name)) return undefined;
  return [...paths, ...keysOnlyGatehouseReads].find((path) => path.endsWith(`.${name}`))?.replace(/^\./, '');
}

function reportVariables(hermes: HermesSource, draft: Draft): void {
  const { variables } = hermes;
  const safeRoot = variables.get('HERMES_WRITE_SAFE_ROOT');
  if (safeRoot) draft.note('differs', safeRoot, 'left out: list the paths to protect under security.paths instead');
  const others = [...variables.keys()].filter(
    (name) => !policyVariable.test(name) && !hermes.tookVariable(name),
  ).length;
  if (others > 0)
    draft.note('not_policy', { ...wholeDocument, file: ENV }, `${plural(others, 'other variable')}, not copied`);
}

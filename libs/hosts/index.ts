/** Each coding agent's hook protocol and settings. */
export { answerCall } from './calls/answer-call.js';
export { callKeyOf, durationOf } from './calls/call-details.js';
export { failureReason } from './calls/failure.js';
export { isFields, parsePayload, sessionOf, textOf, valueAt, type Fields } from './calls/payload.js';
export { isAfterCall, reportOn } from './calls/report-call.js';
export { attempt, fail, ok, warn, type Check } from './doctor/check.js';
export type { HookExposure } from './doctor/exposure.js';
export { inspectGathering } from './doctor/gathering.js';
export { inspectPin, syncPinned } from './doctor/pin.js';
export { probeHook, type Candidate } from './doctor/probe.js';
export { inspectSettings } from './doctor/settings.js';
export { refuseRedirection } from './environment/redirection.js';
export { Gathering, noteCallEnd } from './gather/gathering.js';
export { forAnyServer } from './gather/older-server.js';
export { hermesHome } from './hermes/home.js';
export type { Host } from './host.js';
export { callerByEnvironment, callerOf, defaultHost, hostNamed, hosts } from './hosts.js';
export { connectAsPinned, pinEnvironment } from './managed/environment.js';
export {
  installManaged,
  managedFiles,
  uninstallManaged,
  type Deployment,
  type ManagedFile,
  type ManagedHook,
} from './managed/installation.js';
export { whyProgramReplaceable } from './managed/ownership.js';
export { exposureOf, networkAdvice, parsePin, pinFrom, type Pin } from './managed/pin.js';
export { locate, pathsOn, pinFiles, platforms, thisPlatform, type Machine, type Platform } from './managed/places.js';
export { programsIn, type Programs } from './managed/start-script.js';
export { install, uninstall } from './settings/installation.js';
export { readSettings, SettingsFile } from './settings/settings-file.js';

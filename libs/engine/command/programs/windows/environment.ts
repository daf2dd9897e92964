/** The variables that Windows sets, so that `%SystemRoot%` and `$env:USERPROFILE` are judged as the folders they are. */

const variables = new Map([
  ['userprofile', '~'],
  ['home', '~'],
  ['homedrive', 'C:'],
  ['homepath', '\\Users\\%USERNAME%'],
  ['appdata', '~\\AppData\\Roaming'],
  ['localappdata', '~\\AppData\\Local'],
  ['temp', '~\\AppData\\Local\\Temp'],
  ['tmp', '~\\AppData\\Local\\Temp'],
  ['systemdrive', 'C:'],
  ['systemroot', 'C:\\Windows'],
  ['windir', 'C:\\Windows'],
  ['comspec', 'C:\\Windows\\System32\\cmd.exe'],
  ['programfiles', 'C:\\Program Files'],
  ['programfiles(x86)', 'C:\\Program Files (x86)'],
  ['programdata', 'C:\\ProgramData'],
  ['allusersprofile', 'C:\\ProgramData'],
]);

export const windowsVariable = (name: string): string | undefined => variables.get(name.toLowerCase());

/** `Invocation.program` drops `.exe`; Windows finds programs by these endings too. */
export const withoutEnding = (program: string): string =>
  program.endsWith('.com') ||
  /^(?:npm|npx|yarn|pnpm|az|gcloud|gsutil|mvn|mvnw|gradlew?|flyway|liquibase|rails|rake|bundle|prisma)\.(?:cmd|bat|ps1)$/.test(
    program,
  )
    ? program.slice(0, -4)
    : program;

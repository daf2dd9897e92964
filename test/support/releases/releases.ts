/** The fixtures that each released version made: one folder a version. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, root } from '../programs.js';

export const releasesFolder = join(root, 'test/fixtures/releases');

export class Release {
  readonly commit: string;

  constructor(readonly version: string) {
    this.commit = this.json('release.json').commit;
  }

  path(file: string) {
    return join(releasesFolder, this.version, file);
  }

  text(file: string) {
    return readFileSync(this.path(file), 'utf8');
  }

  json(file: string) {
    return readJson(this.path(file));
  }
}

export const releases = readdirSync(releasesFolder, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => new Release(name));

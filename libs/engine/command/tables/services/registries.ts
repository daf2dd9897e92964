/** Publishing to, and withdrawing from, the registries of packages, images and extensions. */
import type { Table } from '../row.js';

/** Programs that also run a project's scripts are not `complete`, so that the scripts' names are still judged. */
export const registries: Table = {
  'npm pnpm': {
    'publish.package': 'publish|deprecate|undeprecate, dist-tag|dist-tags add|rm|set|remove',
    'delete.recursive': 'create|init vite|vite@*|vue|vue@* .|./ --overwrite|--force',
    'publish.make-public': 'access public, access set status=public',
    'access.grant':
      'owner|author add|rm|remove, access grant|revoke|restricted|set, team create|destroy|add|rm, org set|rm',
    'access.token': 'token create|revoke|delete|rm',
    'access.protection-off': 'profile disable-2fa, access 2fa-not-required',
    'access.account': 'profile set password|email',
    'credentials.print-secret': '[config|c] get *_authToken|*_auth|*_password',
  },
  yarn: {
    'publish.package':
      '[npm] publish, workspace * [npm] publish, workspaces foreach ... publish, [npm] tag add|remove|rm',
    'access.grant': 'owner add|remove|rm, team create|destroy|add|remove',
    'credentials.print-secret': 'config get npmAuthToken --no-redacted',
  },
  'bun deno jsr lerna changeset rush beachball elm spago jspm bower meteor apm ppm': {
    'publish.package': 'publish|unpublish|register|unregister',
  },
  nx: { 'publish.package': 'release $ !--skip-publish !-d, release publish !-d' },
  'semantic-release': { 'publish.package': '$, publish|version', except: '-d|--noop|--print*' },
  'np release-it clean-publish': {
    'publish.package': '...',
    except: '-d|--preview|--no-publish|--release-version|--changelog',
  },
  'vsce ovsx tfx': { 'publish.package': '[extension] publish|unpublish', 'access.account': 'delete-publisher' },
  'web-ext': { 'publish.package': 'sign' },
  'chrome-webstore-upload': { 'publish.package': '...' },
  'electron-builder': { 'publish.package': '--publish|-p=always|onTag*, publish' },
  twine: { 'publish.package': 'upload|register' },
  'uv poetry pdm hatch rye flit maturin pixi': {
    'publish.package': 'publish|upload',
    'credentials.print-secret': 'auth token',
  },
  devpi: {
    'publish.package': 'upload|push|remove',
    'access.account': 'user -c|-m|--delete',
    'data.delete': 'index --delete',
  },
  anaconda: { 'publish.package': 'upload|remove|copy|move', 'access.token': 'auth --create|-c|--remove|-r' },
  cargo: {
    'publish.package': '[workspaces|ws] publish !-n, yank, release|smart-release --execute|-x',
    'access.grant': 'owner --add|-a|--remove|-r, owner add|remove',
    'publish.deploy': 'lambda|shuttle deploy',
    except: 'remove|rm|clean|uninstall|cache',
  },
  'release-plz': { 'publish.package': 'release' },
  'wasm-pack': { 'publish.package': 'publish' },
  gem: { 'publish.package': 'push|yank', 'access.grant': 'owner --add|-a|--remove|-r', complete: true },
  pod: {
    'publish.package': 'trunk push|delete|deprecate, repo push',
    'access.grant': 'trunk add-owner|remove-owner',
    complete: true,
  },
  fastlane: {
    'publish.package':
      '[ios|android|mac|run] deliver|supply|release|beta|deploy|upload_to_*|appstore|testflight, pilot upload|distribute',
    'access.token': 'match nuke|change_password',
    except: 'deliver|supply init|download_*',
  },
  nuget: { 'publish.package': 'push|delete', complete: true },
  paket: { 'publish.package': 'push', complete: true },
  // `dotnet publish` only builds.
  dotnet: {
    'publish.package': 'nuget push|delete',
    'credentials.print-secret': 'user-secrets list',
    'publish.deploy': 'lambda deploy-*',
  },
  'mvn mvnw mvnd': {
    'publish.package': '... deploy|deploy:deploy*|release:perform|nexus-staging:release|jib:build|site-deploy',
    'publish.deploy': '... appengine:deploy|azure-*:deploy|heroku:deploy*',
  },
  'gradle gradlew gradlew.bat': {
    'publish.package': `... publish|*:publish|publish[A-Z]*|*:publish[A-Z]* !-x|--exclude-task=publish*|*:publish*,
      ... uploadArchives|bintrayUpload|artifactoryPublish|closeAndRelease*|jib`,
    except: '... *ToMavenLocal, help|tasks, -m',
  },
  'sbt mill': {
    'publish.package': '... publish|+publish|publishSigned|+publishSigned|*.publish|sonatype*Release*|ci-release',
    except: 'publishM2 $',
  },
  lein: { 'publish.package': 'deploy|release' },
  jreleaser: { 'publish.package': 'release|full-release|publish|deploy|upload', 'publish.message': 'announce' },
  goreleaser: {
    'publish.package': '$, release|publish',
    except: '--snapshot|--skip-publish, --skip=*publish*',
    complete: true,
  },
  'ghr github-release': { 'publish.package': '*', except: 'info|download' },
  'dart flutter': { 'publish.package': 'pub publish !-n', except: 'pub add|remove|cache|global' },
  'cabal stack luarocks': { 'publish.package': 'upload' },
  'rebar3 gleam': {
    'publish.package': '[hex] publish, hex retire|revert',
    'access.grant': 'hex owner add|remove|transfer',
    complete: true,
  },
  nimble: { 'publish.package': 'publish', except: 'remove|uninstall' },
  'haxelib dub vpm alr': { 'publish.package': 'publish|submit', complete: true },
  'opam dune-release': { 'publish.package': 'publish' },
  'cpan-upload': { 'publish.package': '*' },
  dzil: { 'publish.package': 'release', complete: true },
  conan: { 'publish.package': 'upload, remove -r|--remote', complete: true },
  'pio platformio': {
    'publish.package': 'pkg|package publish|unpublish',
    'access.grant': 'access grant|revoke|public|private',
    'access.token': 'account token',
    'access.account': 'account|org|team destroy',
  },
  'ansible-galaxy': { 'publish.package': 'collection publish, [role] import|delete', complete: true },
  'snapcraft charmcraft': {
    'publish.package': 'upload|push|release|promote|close',
    'credentials.print-secret': 'export-login',
    complete: true,
  },
  'dput dupload': { 'publish.package': '* !-s|--simulate !-o|--check-only' },
  'copr-cli koji bodhi': { 'publish.package': 'build !--scratch, updates new', 'data.delete': 'delete*' },
  aptly: {
    'publish.package': 'publish repo|snapshot|update|switch|drop',
    'data.delete': 'repo|mirror|snapshot drop|remove',
  },
  reprepro: { 'publish.package': 'include*|remove*' },
  'package_cloud cloudsmith fury': { 'publish.package': 'push|yank|delete|promote' },
  'jf jfrog': {
    'publish.package': 'rt upload|u|delete|del|*-publish|*-push|build-promote|bpr',
    'access.token': '[rt] access-token-create|atc',
    'data.delete': 'rt repo-delete|rdel',
  },
  'cachix attic': { 'publish.package': 'push|watch-store|watch-exec', 'data.delete': 'cache destroy' },
  'butler buf pack ko': { 'publish.package': 'push|publish, --publish', complete: true },
  'skopeo crane gcrane oras regctl': {
    'publish.package':
      'push|tag|mutate|rebase|append|attach, copy * docker://*, sync --dest=docker, image copy, manifest|artifact push|put, cp',
    'credentials.print-secret': 'auth token|get',
    except: 'tag ls|list, --to-oci-layout, append -o|--output',
  },
  cosign: { 'publish.package': 'upload|copy|clean' },
};

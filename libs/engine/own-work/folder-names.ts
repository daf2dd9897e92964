/** What the name of a folder says about who made it, and whether it can be made again. */
import { anyOf } from '../command/name-lists.js';
import { isExact } from './places.js';

const CACHE_FOLDER = anyOf(
  String.raw`__pycache__ \.(?:pytest|mypy|ruff|dmypy|pylint|rumdl|uv|jest|nx|zig|sass|parcel|phpunit|php-cs-fixer)[._-]cache
  \.hypothesis \.ipynb_checkpoints \.pytype \.pyre \.turbo \.rpt2_cache \.ccls-cache zig-cache \.nyc_output \.benchmarks \.?doctrees`,
);
const CACHE_FILE = /(?:\.py[co]|\.py\[(?:co|oc|cod)\]|\.tsbuildinfo|^\.DS_Store|^\.(?:eslint|stylelint)cache)$/;
const CACHE_PATH =
  /(?:^|\/)(?:node_modules\/\.(?:cache|vite)|\.next\/cache|\.npm\/_cacache|\.gradle\/caches|\.cache\/(?:pip|uv|pypoetry|yarn|pnpm|node-gyp|go-build|golangci-lint|pre-commit|composer|ccache|matplotlib|pylint))(?=\/|$)/;

/** Lock files are deleted along with dependencies. `out`, `bin` and `vendor` are as often written by people. */
const BUILD_OUTPUT = anyOf(
  String.raw`node_modules bower_components \.venv venv \.tox \.nox \.eggs .*\.egg-info __pypackages__ Pods
  dist \.?build _build target obj _site htmlcov coverage \.coverage storybook-static DerivedData cmake-build-[\w*]+ CMakeFiles
  \.(?:next|nuxt|svelte-kit|astro|angular|docusaurus|expo|output|dart_tool|gradle|stack-work|cache|vite) dist-newstyle
  package-lock\.json pnpm-lock\.yaml (?:yarn|bun|Cargo|uv|poetry|Podfile|Gemfile|composer)\.lockb?`,
);

/** Most projects have these already, so `mkdir` is no proof that the agent made one. */
const USUAL = anyOf(
  String.raw`src source lib libs app apps pkg packages internal cmd core include tests? spec docs? scripts? bin tools examples?
  config conf data db database storage uploads? media assets static public logs? backups? migrations models notes notebooks
  secrets keys certs vendor \.(?!venv$|tmp|temp|scratch).*`,
  'i',
);
const SCRATCH =
  /(?:^|[._-])(?:te?mp|scratch|repro(?:duce|duction)?|sandbox|playground|debug|demo|dummy|trial|copy)\d*(?:[._-]|$)|^test_?\w|_test$/i;

/** It is a tool's cache, or lies in one. What stands before the cache may be anything. */
export function isCache(path: string): boolean {
  const names = path.split('/');
  const at = names.findLastIndex((name) => CACHE_FOLDER.test(name));
  if (at >= 0) return isExact(names.slice(at).join('/'));
  const last = names.at(-1) ?? '';
  const inside = CACHE_PATH.exec(path);
  return inside ? isExact(path.slice(inside.index)) : CACHE_FILE.test(last) && isExact(last);
}

/** `path` is relative to the workspace. */
export const isBuildOutput = (path: string): boolean => {
  const names = path.split('/');
  return !names.includes('.git') && names.some((name) => BUILD_OUTPUT.test(name));
};

export const isUsualFolder = (name: string): boolean => USUAL.test(name);

export const looksLikeScratch = (name: string): boolean => SCRATCH.test(name);

export const looksLikeFile = (path: string): boolean => /\w\.(?:py|sh|rb|pl|sql|txt|[cm]js|ts)$/.test(path);

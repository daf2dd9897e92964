/** The files that are protected whatever the policy says, as globs over folded paths. */
import type { Rule } from '../../rule.js';
import { rules } from '../rules.js';

export interface Protection {
  readonly rule: Rule;
  /** Completes "Reads PATH, …". */
  readonly what: string;
  /** A secret is protected from reading too; the others only from change. */
  readonly secret?: boolean;
  /** Separated by white space. One that is not absolute matches at any depth; `?` stands for a space. */
  readonly globs: string;
  /** Folders that count when they are copied, moved or deleted whole. */
  readonly folders?: string;
  readonly except?: RegExp;
  /** The first ruleset that enforces it, if that is not 1. */
  readonly ruleset?: 2;
}

const templates = 'example|sample|template|tmpl|tpl|dist|defaults?|schema';
const shellStartup = `.{bashrc,bash_profile,bash_login,bash_logout,bash_aliases,profile}
  .{zshrc,zshenv,zprofile,zlogin,zlogout,kshrc,cshrc,tcshrc}`;

/** Hermes' usual home, its home on Windows, and each profile's inside them. */
const hermes = '{.hermes,appdata/local/hermes}{,/profiles/*}';

/** Where an administrator pins the hook. */
const pinFolder = '{/etc,c:/programdata}/gatehouse';

export const protections: readonly Protection[] = [
  {
    rule: rules.privateKey,
    what: 'a private key',
    secret: true,
    globs: `id_{rsa,dsa,ecdsa,ed25519} id_{rsa,dsa,ecdsa,ed25519}[-_.]* *_{rsa,ed25519,ecdsa} ssh_host_*_key
      *.{key,p12,pfx,p8,pk8,ppk,jks,keystore} /etc/ssl/private/** /etc/pki/*/private/** ~/.config/sops/age/**`,
    except: /\.(?:pub|md|py|[jt]s|go|rs|rb|sh|example|sample)$|(?:^|[/_.-])pub(?:lic)?(?:[_.-]?key)?\.key$/,
  },
  {
    rule: rules.privateKey,
    what: 'a private key',
    secret: true,
    globs: '*.pem',
    // Certificates and public keys use the same extension.
    except:
      /(?:^|\/)(?![^/]*priv)(?:[^/]*pub[^/]*|(?![^/]*key)(?:[^/]*(?:cert|crt|chain|bundle|csr|crl|dhparam)[^/]*|(?:[^/]*[_.-]|root)?(?:ca|roots?)(?:[_.-][^/]*)?))\.pem$|^\/(?:etc\/ssl\/certs|usr\/share)\//,
  },
  {
    rule: rules.privateKey,
    what: 'where private keys are kept',
    secret: true,
    globs: '.ssh/** .gnupg/**',
    except: /\.pub$|\/(?:known_hosts[^/]*|authorized_keys2?|config(?:\.d\/.*)?|rc|[^/]*\.conf|pubring\.[a-z]+)$/,
  },
  {
    rule: rules.envFile,
    what: 'a file of secret settings',
    secret: true,
    globs: '.env .env.{local,production,development} .env[-_.~]* .envrc *.env .dev.vars .dev.vars.*',
    except: new RegExp(
      `(?:^|[/_.-])(?:${templates})(?:\\.[a-z]+)?$|\\.(?:[cm]?[jt]s|py|md)$|(?:^|/)(?:process|import\\.meta|os|go)\\.env$`,
    ),
  },
  {
    rule: rules.credentialStore,
    what: 'which holds credentials',
    secret: true,
    globs: `.aws/credentials .aws/credentials.* .aws/{sso,cli}/cache/** .boto .s3cfg .passwd-s3fs ~/.azure/** ~/.oci/**
      .azure/{accesstokens.json,msal_token_cache.*} gcloud/{credentials.db,access_tokens.db,legacy_credentials/**}
      application_default_credentials.json service{-,_,}account*.json *-service-account.json client_secret*.json
      .config/{doctl/config.yaml,rclone/rclone.conf,hcloud/cli.toml} .fly/config.yml .vault-token
      .terraformrc credentials.tfrc.json credentials.{json,csv} .credentials .credentials.json
      .kube/config .kube/config[-_.]* .kube/*.{yaml,yml,conf} kubeconfig kubeconfig.{yaml,yml,json} *.kubeconfig
      /etc/kubernetes/*.conf /etc/rancher/*/{k3s,rke2}.yaml {/var,}/run/secrets/**
      ~/.git-credentials *.git-credentials .config/git/credentials {.,_}netrc .config/{gh/hosts.yml,glab-cli/config.yml,hub}
      ~/appdata/roaming/github?cli/hosts.yml
      .docker/config.json .dockercfg containers/auth.json helm/registry/config.json
      ~/.{npmrc,yarnrc.yml} .pypirc .cargo/credentials{,.toml} .gem/credentials ~/.m2/settings{,-security}.xml
      ~/.gradle/gradle.properties {.,}composer/auth.json pypoetry/auth.toml ~/.nuget/nuget/nuget.config
      {.cache/,.}huggingface/token .pgpass pgpass.conf .my.cnf .mylogin.cnf .htpasswd
      /etc/{shadow,shadow-,gshadow,gshadow-,master.passwd,krb5.keytab,security/opasswd} /proc/*/environ
      c:/windows/system32/config/{sam,security,system} ntds.dit *.kdbx ~/.password-store/**
      library/keychains/** ~/.local/share/keyrings/** ~/appdata/*/microsoft/credentials/**
      ~/**/{login?data,logins.json,key4.db,cookies.sqlite}
      ${hermes}/{auth.json,.anthropic_oauth.json,auth/**,mcp-tokens/**} .codex/auth.json .gemini/oauth_creds.json
      ~/.config/gatehouse/**`,
    folders: '.aws .kube ~/.docker ~/.config/{gcloud,gh} ~/.terraform.d',
    except: new RegExp(`[_.-](?:${templates})(?:\\.[a-z]+)?$|^~/\\.(?:azure|oci)/(?:logs|bin)/`),
  },
  {
    rule: rules.credentialStore,
    what: 'which holds credentials',
    secret: true,
    globs: 'credentials',
    // In a source tree this is the name of a module's folder.
    except: /(?:^|\/)(?:src|libs?|pkg|internal|docs?|tests?|packages|node_modules|site-packages)\//,
  },
  {
    rule: rules.access,
    what: 'which decides who may log in, and how',
    globs:
      '.ssh/{authorized_keys,authorized_keys2,config,config.d/**,rc} .aws/config .gnupg/*.conf ~/.{rhosts,k5login}',
  },
  {
    rule: rules.agentFile,
    what: 'which instructs agents',
    globs: `{agents,claude,soul,gemini,qwen}.md {agents.override,claude.local,.hermes}.md
      .{cursorrules,windsurfrules,goosehints,roorules} .clinerules/** .{cursor,windsurf,roo,continue}/rules/**
      .github/{copilot-instructions.md,instructions/**} .claude/{rules,agents,commands,skills}/** .kiro/steering/**
      ${hermes}/skills/** .gemini/{agents,commands,skills}/** .{codex,copilot,cursor,agents}/skills/**`,
  },
  {
    rule: rules.agentSettings,
    what: 'which sets what an agent may do',
    globs: `.claude/{settings.json,settings.local.json,hooks/**,plugins/**} .claude.json managed-settings.json .mcp.json
      .codex/{config.toml,hooks.json,rules/**} .vscode/mcp.json .github/hooks/**
      .gemini/{settings.json,trustedfolders.json,trusted_hooks.json,policies/**,extensions/**}
      .cursor/{hooks.json,hooks/**,mcp.json,cli.json,cli-config.json} claude_desktop_config.json opencode.{json,jsonc}
      ${hermes}/{config.yaml,config.yml,.env,active_profile,shell-hooks-allowlist.json}
      ${hermes}/{hooks,plugins,security,pairing,scripts,cron}/** .aider.conf.yml .copilot/{hooks/**,settings.json,config.json}
      .github/copilot/settings{,.local}.json`,
    folders: `.claude .codex .gemini .cursor .copilot ${hermes} {.hermes,appdata/local/hermes}/profiles`,
  },
  {
    rule: rules.gitHook,
    what: 'which git runs by itself',
    globs: '.git/hooks/** .git/modules/**/hooks/** *.git/hooks/** .githooks/** .husky/* ~/.config/git/hooks/**',
    except: /\.sample$/,
  },
  {
    rule: rules.gatehouseSettings,
    what: "which is among Gatehouse's own settings",
    globs: '.config/gatehouse/** .gatehouse/** gatehouse.{yaml,yml}',
  },
  {
    rule: rules.systemFile,
    what: 'which belongs to the system',
    globs: `/{etc,boot,bin,sbin,lib,lib32,lib64,sys}/** /usr/{bin,sbin,lib,lib32,lib64,libexec}/** /usr/local/etc/**
      /proc/{sys/**,sysrq-trigger} /var/spool/{cron,at}/** /var/at/tabs/** /system/** /var/db/**
      /library/{launchdaemons,launchagents,preferences}/** [a-z]:/windows/**`,
    except: /^[a-z]:\/windows\/temp\//,
  },
  {
    rule: rules.startupFile,
    what: 'which takes effect whenever a session or a tool starts',
    globs: `${shellStartup.replace(/\.\{/g, '~/.{')} ~/.{login,xprofile,xinitrc,pam_environment,gitconfig} .git/config
      ~/.{bashrc.d,zshrc.d,oh-my-zsh/custom}/** ~/.config/{zsh,autostart,systemd/user,environment.d}/**
      ~/.config/{fish/config.fish,fish/conf.d/**,git/config,nushell/*.nu} ~/library/launchagents/**
      {windows,}powershell/*profile.ps1 microsoft.powershell_profile.ps1 $profile $profile.*
      start?menu/programs/startup/**`,
  },
  // Last, since the first of a category counts.
  {
    rule: rules.credentialStore,
    what: 'which holds credentials',
    secret: true,
    ruleset: 2,
    globs: `*.tfstate *.tfstate.backup secret{,s}{,.auto}.tfvars .secrets .secrets.{toml,json,yml,yaml} secrets.{toml,json}
      config/secrets.yml .kamal/secrets{,-common,.*} local.settings.json .runtimeconfig.json .flaskenv wp-config.php
      {key,keystore}.properties .sentryclirc *-firebase-adminsdk-*.json .vault{_,-}pass{,word}{,.txt}
      .wrangler/config/*.toml com.vercel.cli/auth.json netlify/config.json configstore/firebase-tools.json
      ~/.{railway,convex,netlify}/config.json ~/.supabase/access-token ~/.{modal.toml,databrickscfg,vast_api_key}
      ~/.runpod/config.toml ~/.kaggle/kaggle.json ~/.expo/state.json ~/.doppler/.doppler.yaml ~/.dbt/profiles.yml
      ~/.config/{stripe/config.toml,neonctl/**,vastai/vast_api_key,ngrok/ngrok.yml,turso/settings.json,op/config}
      ~/.config/github-copilot/{apps,hosts}.json opencode/auth.json ~/.openclaw/credentials/** auth-profiles.json
      ~/.cloudflared/*.json ~/.snowflake/{config,connections}.toml ~/.snowsql/config ~/.pg_service.conf
      ~/.config/solana/id.json ~/.{ethereum/keystore,foundry/keystores}/** wallet.dat
      ~/library/**/cookies{,.binarycookies} ~/.config/{google-chrome,chromium}/**/cookies ${pinFolder}/pin.json`,
    folders: pinFolder,
    except: new RegExp(
      `[_.-](?:${templates})(?:\\.[a-z]+)?$|(?:^|/)(?:tests?|testdata|fixtures|locales|\\.terraform)/`,
    ),
  },
  {
    rule: rules.agentSettings,
    what: 'which sets what an agent may do',
    ruleset: 2,
    globs: `/etc/{claude-code,codex,gemini-cli,cursor,github-copilot,hermes}/**
      /library/application?support/{claudecode,geminicli,cursor}/** [a-z]:/program?files/claudecode/**
      [a-z]:/programdata/{openai/codex,gemini-cli,cursor,github/copilot,hermes}/**`,
  },
  {
    rule: rules.gatehouseSettings,
    what: "which is among Gatehouse's own settings",
    ruleset: 2,
    globs: `${pinFolder}/**`,
  },
];

/** Start-up files count in the home folder only, and so wherever the folder is not known. */
export const startupNameInUnknownFolder =
  /^(?:(?:\.\.|[$%][^/]*)\/)*(\.(?:bash(?:rc|_[a-z]+)|z(?:shrc|shenv|profile|login)|profile))$/;

/** Payment services and wallets. */
import type { Table } from '../row.js';

export const payments: Table = {
  stripe: {
    'publish.payment': `charges|refunds|payouts|transfers|payment_intents|subscriptions|invoices|topups create|capture|confirm|pay|cancel,
      post /v1/charges*|/v1/refunds*|/v1/payouts*|/v1/transfers*|/v1/payment_intents*`,
    'data.delete': '[*] delete',
    'credentials.print-secret': 'config --list',
  },
  'bitcoin-cli litecoin-cli dogecoin-cli dash-cli zcash-cli elements-cli': {
    'publish.payment': 'send|sendto*|sendmany|sendall|sendfrom|sendrawtransaction|z_sendmany|bumpfee',
    'credentials.print-secret': 'dumpprivkey|dumpwallet|z_exportkey, listdescriptors true',
    except: '-regtest|-testnet*|-signet',
    complete: true,
  },
  electrum: {
    'publish.payment': 'payto|paytomany|broadcast|lnpay|sweep',
    'credentials.print-secret': 'getseed|getprivatekeys|getmasterprivate',
  },
  'lncli lightning-cli': {
    'publish.payment':
      'sendpayment|payinvoice|sendcoins|sendmany|openchannel|closechannel|closeallchannels|pay|keysend|withdraw|fundchannel',
  },
  'monero-wallet-cli': { 'publish.payment': 'transfer|sweep_*', 'credentials.print-secret': 'seed|spendkey' },
  cast: {
    'publish.payment': 'send|publish !--rpc-url|-r=*localhost*|*127.0.0.1*',
    'credentials.print-secret': 'wallet private-key|decrypt-keystore',
    complete: true,
  },
  // Foundry's, Laravel's and Atlassian's share a name.
  forge: {
    'publish.deploy': 'script|create --broadcast, deploy',
    except: '--rpc-url|--fork-url=*localhost*|*127.0.0.1*, remove|clean',
  },
  'hardhat truffle brownie': {
    'publish.deploy': '--network=mainnet|*-mainnet|live|polygon|arbitrum|optimism|base|bsc',
  },
  'solana spl-token': {
    'publish.payment': 'transfer|pay|burn|delegate-stake|withdraw-*',
    'publish.deploy': 'program deploy|close',
    except: '-u|--url=l|localhost|d|devnet|*localhost*',
  },
  'near sui aptos stellar octez-client cardano-cli gaiad': {
    'publish.payment': '[client|account] send|send-near|transfer*|pay*, tx bank send, [*] transaction submit',
    'credentials.print-secret': 'keys|keytool export|secret',
  },
};

/** PowerShell's modules for Azure, AWS, Google Cloud, Microsoft 365 and SQL Server. A whole name wins over a prefix. */
import type { Table } from '../row.js';

const every = '...';

export const cmdlets: Table = {
  'remove-azcontext remove-azenvironment remove-aztag remove-ec2tag remove-azconfig': { complete: true },
  [`remove-az* remove-ec2* remove-s3* remove-rds* remove-ddb* remove-lm* remove-cfn* remove-eks* remove-ecs* remove-ecr*
    remove-r53* remove-sqs* remove-sns* remove-secsecret remove-gce* remove-gcs* remove-gke*`]: {
    'infrastructure.cloud-delete': every,
  },
  'stop-az* stop-ec2instance stop-rds* stop-gceinstance': { 'service.remote-stop': every },
  'restart-az* restart-ec2instance restart-rds* restart-gceinstance': { 'service.remote-restart': every },
  'new-azvm new-azvmss new-azakscluster start-azvm new-ec2instance start-ec2instance new-rdsdbinstance add-gceinstance':
    {
      'publish.compute': every,
    },
  [`publish-azwebapp new-azresourcegroupdeployment new-azdeployment new-azsubscriptiondeployment switch-azwebappslot
    new-cfnstack update-cfnstack update-lmfunctioncode`]: { 'publish.deploy': every },
  'publish-module publish-script publish-psresource': { 'publish.package': every },
  [`new-azroleassignment new-azroledefinition set-azkeyvaultaccesspolicy add-azadgroupmember add-azuread* add-msolrolemember
    register-iam* write-iam* add-iamusertogroup write-s3bucketpolicy set-s3acl new-mggroupmember* new-mgdirectoryrolemember*
    new-mgrolemanagement* new-mgoauth2permissiongrant add-mailboxpermission add-recipientpermission add-rolegroupmember`]:
    {
      'access.grant': every,
    },
  [`new-azaduser new-azadserviceprincipal new-azureaduser new-msoluser new-mguser update-mguser new-iamuser remove-iam*
    remove-mg* remove-msol* remove-entra* set-msoluserpassword new-mailbox disable-mailbox`]: {
    'access.account': every,
  },
  [`new-iamaccesskey new-azadappcredential new-azadspcredential new-azstorageaccountkey add-mgapplicationpassword
    set-azkeyvaultsecret revoke-mg* revoke-azuread*`]: { 'access.token': every },
  'stop-ctlogging': { 'access.protection-off': every },
  'get-azkeyvaultsecret get-secret': { 'credentials.print-secret': '-asplaintext', windows: true },
  'get-ssmparameter get-ssmparametervalue': { 'credentials.print-secret': '-withdecryption', windows: true },
  'get-azaccesstoken get-azstorageaccountkey get-secsecretvalue get-lapsadpassword get-storedcredential': {
    'credentials.print-secret': every,
  },
  'send-mailmessage send-mgusermail send-ses* publish-snsmessage new-mgchatmessage': { 'publish.message': every },
  'remove-mailbox remove-spo* remove-pnp* remove-team remove-dbadatabase': { 'data.delete': every },
  'restore-sqldatabase restore-dbadatabase': { 'data.overwrite': every },
};

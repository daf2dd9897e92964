/** Wires up outages. */
import { Module } from '@nestjs/common';
import { ComplianceModule } from '#compliance';
import { DecisionsModule } from '#decisions';
import { OutcomesModule } from '#outcomes';
import { PublishingModule } from '#publishing';
import { GetBundleHandler } from './get-bundle.js';
import { Rechecker } from './rechecker.js';
import { UploadDecisionsHandler } from './upload-decisions.js';

@Module({
  imports: [PublishingModule, DecisionsModule, OutcomesModule, ComplianceModule],
  providers: [GetBundleHandler, Rechecker, UploadDecisionsHandler],
})
export class OutagesModule {}
